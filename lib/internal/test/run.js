// `run()` of `node:test`, which finds files of tests and runs them.

const path = require('path');
const { invalidArgType, invalidArgValue, unsupported } = require('internal/errors');
const { openEventStream } = require('internal/test/events');
const { CONTEXT_VARIABLE } = require('internal/test/reporting');
const { toPattern } = require('internal/test/selection');
const validators = require('internal/validators');
const { isRegExp } = require('util/types');

/** @typedef {import('internal/test/events').Emit} Emit */
/** @typedef {import('internal/test/processes').Job} Job */
/**
 * @typedef {object} Options
 * @property {string[]} [files]
 * @property {string[]} [globPatterns]
 * @property {string} [cwd]
 * @property {number | boolean | null} [concurrency]
 * @property {number} [timeout]
 * @property {Job['signal']} [signal]
 * @property {boolean} [only]
 * @property {boolean} [forceExit]
 * @property {boolean} [watch]
 * @property {string} [isolation]
 * @property {{ index: number, total: number }} [shard]
 * @property {unknown} [testNamePatterns]
 * @property {unknown} [testSkipPatterns]
 * @property {string[]} [execArgv]
 * @property {string[]} [argv]
 * @property {Job['env']} [env]
 * @property {string} [globalSetupPath]
 * @property {(stream: unknown) => unknown} [setup]
 */

const SCRIPT = '{js,mjs,cjs,ts,mts,cts}';
const USUAL_NAMES = [`**/{test,test-*,*[._-]test}.${SCRIPT}`, `**/test/**/*.${SCRIPT}`];
const LACKED = ['coverage', 'inspectPort', 'rerunFailuresFilePath', 'randomize', 'randomSeed'];

/** @param {string[] | undefined} patterns @param {string} cwd @returns {string[]} */
function findFiles(patterns, cwd) {
  const exclude = (/** @type {string} */ name) => path.basename(name) === 'node_modules';
  const found = require('fs').globSync(patterns?.length ? patterns : USUAL_NAMES, { cwd, exclude });
  return [.../** @type {Set<string>} */ (new Set(found))].sort();
}

/** @param {unknown} given @param {string} name */
function patternsOf(given, name) {
  if (given === undefined || given === null) return undefined;
  return [given].flat().map((each, index) => {
    if (typeof each === 'string') return toPattern(each, `${name}[${index}]`);
    if (!isRegExp(each)) throw invalidArgType(`${name}[${index}]`, ['string', 'RegExp'], each);
    return /** @type {RegExp} */ (each);
  });
}

/** @param {Options} options */
function validate(options) {
  const { validateBoolean, validateInteger, validateObject, validateString, validateStringArray } = validators;
  void validateObject(options, 'options');
  /** @type {[(value: unknown, name: string) => void, string][]} */
  const checks = [
    [validateStringArray, 'files globPatterns execArgv argv'],
    [validateBoolean, 'watch forceExit only'],
    [validateString, 'cwd globalSetupPath'],
    [validateObject, 'shard env'],
    [validators.validateFunction, 'setup'],
    [validators.validateAbortSignal, 'signal'],
    [(value, name) => validators.validateOneOf(value, name, ['process', 'none']), 'isolation'],
    [(value, name) => value === Infinity || validators.validateNumber(value, name, 0, 2 ** 31 - 1), 'timeout'],
    [(value, name) => typeof value === 'boolean' || validators.validateUint32(value, name, true), 'concurrency'],
  ];
  for (const [check, names] of checks)
    for (const name of names.split(' ')) {
      const value = Reflect.get(options, name);
      if (value !== undefined && value !== null) check(value, `options.${name}`);
    }
  const { files, globPatterns, watch, forceExit, shard, isolation, env } = options;
  if (files && globPatterns?.length)
    throw invalidArgValue('options.globPatterns', globPatterns, "is not supported when specifying 'options.files'");
  if (watch && forceExit) throw invalidArgValue('options.forceExit', watch, 'is not supported with watch mode');
  if (env && isolation === 'none') throw invalidArgValue('options.env', env, "is not supported with isolation='none'");
  if (shard) {
    void validateInteger(shard.total, 'options.shard.total', 1);
    void validateInteger(shard.index, 'options.shard.index', 1, shard.total);
    if (watch) throw invalidArgValue('options.shard', watch, 'shards not supported with watch mode');
  }
  if (watch && isolation === 'none') throw unsupported('Watching tests that have no isolation');
  for (const name of LACKED)
    if (Reflect.get(options, name)) throw unsupported(`The ${name} option of node:test's run()`);
}

/** @param {Options} options @returns {Job} */
function jobFor(options) {
  const { concurrency, only, timeout, forceExit, signal } = options;
  return {
    names: patternsOf(options.testNamePatterns, 'options.testNamePatterns'),
    skips: patternsOf(options.testSkipPatterns, 'options.testSkipPatterns'),
    only,
    timeout,
    forceExit,
    signal,
    concurrency: concurrency === true ? Math.max(require('os').availableParallelism() - 1, 1) : concurrency || 1,
    cwd: path.resolve(options.cwd ?? ''),
    execArgv: options.execArgv ?? [],
    argv: options.argv ?? [],
    env: options.env ?? process.env,
  };
}

/** @param {string} file */
const importFile = async (file) =>
  (await require('internal/modules/esm/loader').importModule(require('url').pathToFileURL(file).href)).namespace;

/** @param {string[]} files @param {Job} job @param {Emit} emit @param {() => unknown} preload */
async function runHere(files, job, emit, preload) {
  const { Harness, declaringTo } = require('internal/test/root');
  const { promise, resolve } = Promise.withResolvers();
  const harness = new Harness(job, emit, resolve);
  const { root } = harness;
  harness.isHeld = true;
  job.signal?.addEventListener('abort', () => root.cancelChildren());
  await declaringTo(harness, async () => {
    await preload();
    for (const name of files) {
      const [file, before] = [path.resolve(job.cwd, name), root.children.length];
      root.entryFile = file;
      const loading = importFile(file);
      const isLoaded = await loading.then(
        () => true,
        () => false,
      );
      if (isLoaded && root.children.length > before) continue;
      require('internal/test/context').addTask('test', root, name, {}, () => loading, { line: 1, column: 1, file });
    }
    harness.isHeld = false;
    if (job.signal?.aborted) root.cancelChildren();
    await harness.finishWhenDone();
  });
  await promise;
}

/** @param {Options} options @param {Job} job @param {Emit} emit @param {() => unknown} preload */
async function runAll({ files, globPatterns, shard, isolation, watch, globalSetupPath }, job, emit, preload) {
  const list = () =>
    (files ?? findFiles(globPatterns, job.cwd)).filter((_, index) => !shard || index % shard.total === shard.index - 1);
  const hooks = /** @type {Record<string, Callback | undefined>} */ (
    globalSetupPath ? await importFile(path.resolve(job.cwd, globalSetupPath)) : {}
  );
  await hooks.globalSetup?.();
  if (isolation === 'none') await runHere(list(), job, emit, preload);
  else if (watch) await require('internal/watch/tests').watchTests(list, job, emit);
  else await require('internal/test/processes').runInProcesses(list(), job, emit);
  await hooks.globalTeardown?.();
}

/** @param {Options} options @param {Emit} emit @param {() => unknown} preload for tests that run in this process */
function runTests(options, emit, preload) {
  validate(options);
  return runAll(options, jobFor(options), emit, preload);
}

/** @param {Options} [options] */
function run(options = {}) {
  validate(options);
  const job = jobFor(options);
  const { stream, emit } = openEventStream();
  async function start() {
    await options.setup?.(stream);
    // Otherwise a file that runs all files would start itself for ever.
    if (process.env[CONTEXT_VARIABLE] && options.isolation !== 'none')
      process.emitWarning('node:test run() is being called recursively within a test file. skipping running files.');
    else await runAll(options, job, emit, () => {});
    stream.push(null);
  }
  start().catch((error) => stream.destroy(error));
  return stream;
}

module.exports = { findFiles, run, runTests };
