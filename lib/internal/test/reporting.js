// Sends events to the reporters and destinations that the flags name.

const { codedError, invalidArgValue, unsupported } = require('internal/errors');
const { nextTick } = require('internal/loop/callbacks');
const { getFlag } = require('internal/process/start');
const { openEventStream } = require('internal/test/events');

/** @typedef {{ emit: import('internal/test/events').Emit, close(): Promise<unknown> | void }} Reporter */
/** @typedef {(text: string | Uint8Array) => unknown} Write */

/** Set for a file that `--test` or `run()` has started. */
const CONTEXT_VARIABLE = 'NODE_TEST_CONTEXT';

/** @type {Map<string, () => import('internal/test/events').Format>} */
const FORMATS = new Map([
  ['spec', () => require('internal/test/formats/spec').spec()],
  ['dot', () => require('internal/test/formats/spec').dot()],
  ['tap', () => require('internal/test/formats/tap').tap()],
  ['junit', () => require('internal/test/formats/junit').junit()],
]);

/** @param {string} destination @returns {Write} */
function writerFor(destination) {
  // Bound now, because tests often replace it.
  if (destination === 'stdout' || destination === 'stderr')
    return process[destination].write.bind(process[destination]);
  const fs = require('fs');
  const descriptor = fs.openSync(destination, 'w');
  return (text) => fs.writeFileSync(descriptor, text);
}

/** It writes after the tests that are ready have run, as Node's do, and nothing is lost to `process.exit`. @param {import('internal/test/events').Format} format @param {Write} write @returns {Reporter} */
function builtInReporter({ start, format, end }, write) {
  let pending = '';
  const flush = () => {
    if (pending !== '') write(pending);
    pending = '';
  };
  /** @param {string} [text] */
  const print = (text = '') => {
    if (pending === '' && text !== '') Promise.resolve().then(() => nextTick(flush));
    pending += text;
  };
  process.on('exit', flush);
  print(start);
  return {
    emit: (type, data) => print(format(/** @type {import('internal/test/events').TestEvent} */ ({ type, data }))),
    close: () => print(end()),
  };
}

/** @param {string} specifier @param {Write} write @returns {Reporter} */
function customReporter(specifier, write) {
  const { stream, emit } = openEventStream();
  async function serve() {
    const url = require('path').isAbsolute(specifier) ? require('url').pathToFileURL(specifier).href : specifier;
    const { namespace } = await require('internal/modules/esm/loader').importModule(url);
    const given = /** @type {new () => unknown} */ (namespace.default);
    const isConstructor = given?.prototype && Object.hasOwn(given.prototype, 'constructor');
    const reporter = isConstructor ? new given() : given;
    if (!reporter) throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', `${specifier} is not a valid reporter`);
    for await (const text of stream.compose(reporter)) write(/** @type {string} */ (text));
  }
  const served = serve().catch((error) => {
    // As an uncaught error it would go to the tests, and so to this same reporter.
    internalBinding('stdio').write(2, require('internal/process/fatal_report').fatalReport(error));
    process.exit(7);
  });
  return {
    emit,
    close() {
      stream.push(null);
      return served;
    },
  };
}

/** @returns {Reporter} */
function openReporters() {
  if (process.env[CONTEXT_VARIABLE]) {
    const write = writerFor('stdout');
    return { emit: (type, data) => write(require('internal/test/wire').encodeEvent(type, data)), close() {} };
  }
  /** @type {string[]} */
  const names = getFlag('test-reporter') ?? (getFlag('test-reporter-destination') ? [] : ['spec']);
  /** @type {string[]} */
  const destinations = getFlag('test-reporter-destination') ?? ['stdout'];
  if (names.length !== destinations.length)
    throw invalidArgValue('--test-reporter', names, "must match the number of specified '--test-reporter-destination'");
  if (names.includes('lcov')) throw unsupported('--test-reporter=lcov');
  const reporters = names.map((name, index) => {
    const [format, write] = [FORMATS.get(name), writerFor(destinations[index])];
    return format ? builtInReporter(format(), write) : customReporter(name, write);
  });
  return {
    emit(type, data) {
      for (const reporter of reporters) reporter.emit(type, data);
    },
    close: () => Promise.all(reporters.map((reporter) => reporter.close())),
  };
}

module.exports = { CONTEXT_VARIABLE, openReporters };
