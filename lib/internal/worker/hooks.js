// The worker that runs the hooks of `module.register`, for `internal/modules/register`.

const { Buffer } = require('buffer');
const { codedError } = require('internal/errors');
const { checkAttributes, loadUrl } = require('internal/modules/esm/load');
const { importModule } = require('internal/modules/esm/loader');
const { resolveSpecifier } = require('internal/modules/esm/resolve');
const { conditionsFor } = require('internal/modules/package_maps');
const { compileCommonJs } = require('internal/modules/source');
const { cwdUrl } = require('internal/modules/urls');
const { describeThrown } = require('internal/worker/errors');
const { thread } = require('internal/worker/state');

/**
 * @typedef {{ parentURL?: string, conditions?: string[], format?: string, importAttributes?: Record<string, string>,
 *   data?: unknown }} Context
 * @typedef {{ url?: string, format?: string, source?: unknown, importAttributes?: object, shortCircuit?: boolean }} Result
 * @typedef {(subject: string, context: Context, next: Function) => Result | Promise<Result>} Hook
 * @typedef {{ result: Result } | { thrown: import('internal/worker/errors').Thrown } | { exitCode: number }} Answer
 */

const UNSETTLED_EXIT_CODE = 13;

/** Oldest first. @type {{ resolve: Hook[], load: Hook[] }} */
const chains = {
  resolve: [
    (specifier, { parentURL, conditions }) => ({ url: resolveSpecifier(specifier, parentURL ?? cwdUrl(), conditions) }),
  ],
  load: [
    (url, context) => {
      const { format: declared, source } = loadUrl(url, context.format ?? undefined);
      const format =
        declared === undefined || declared === 'typescript' ? detectFormat(`${source}`, url, declared) : declared;
      checkAttributes(url, format, context.importAttributes);
      return { format, source: source === undefined || format === 'commonjs' ? null : Buffer.from(source) };
    },
  ],
};

/**
 * A hook is told a format even for a file whose package declares none.
 * @param {string} source @param {string} url @param {'typescript' | undefined} dialect
 */
function detectFormat(source, url, dialect) {
  const suffix = dialect ? `-${dialect}` : '';
  try {
    compileCommonJs(dialect ? require('internal/modules/typescript').stripTypes(source, url) : source, url);
    return `commonjs${suffix}`;
  } catch {
    return `module${suffix}`;
  }
}

/** @param {'resolve' | 'load'} step @param {string} subject @param {Context} context @param {number} [index] @returns {Promise<Result>} */
async function runChain(step, subject, context, index = chains[step].length - 1) {
  let calledNext = index === 0;
  const result = await chains[step][index](
    subject,
    context,
    (/** @type {string} */ next, /** @type {Context} */ changes) => {
      calledNext = true;
      return runChain(step, next, Object.assign(context, changes), index - 1);
    },
  );
  if (Object(result) !== result)
    throw codedError(
      TypeError,
      'ERR_INVALID_RETURN_VALUE',
      `Expected an object to be returned from the "${step}" hook`,
    );
  if (calledNext || result.shortCircuit) return result;
  const message = `The "${step}" hook did not call the next hook in its chain and did not explicitly signal a short circuit.`;
  throw codedError(Error, 'ERR_LOADER_CHAIN_INCOMPLETE', message);
}

/** @param {'register' | 'resolve' | 'load'} step @param {string} subject @param {Context} context @returns {Promise<Result>} */
async function perform(step, subject, context) {
  if (step !== 'register') {
    const { url, format, source, importAttributes } = await runChain(step, subject, context);
    return { url, format, source, importAttributes };
  }
  const { url } = await runChain('resolve', subject, {
    parentURL: context.parentURL,
    conditions: conditionsFor('import'),
    importAttributes: {},
  });
  const { initialize, resolve, load } = /** @type {{ initialize?: Callback, resolve?: Hook, load?: Hook }} */ (
    (await importModule(`${url}`)).namespace
  );
  if (resolve) chains.resolve.push(resolve);
  if (load) chains.load.push(load);
  await initialize?.(context.data);
  return {};
}

function serveHooks() {
  const { port, answered } = /** @type {{ port: import('internal/worker/state').Port, answered: Int32Array }} */ (
    thread.workerData
  );
  /** @param {Answer} answer */
  const send = (answer) => {
    port.postMessage(answer);
    Atomics.store(answered, 0, 1);
    Atomics.notify(answered, 0);
    port.ref();
  };
  port.on('message', (/** @type {Parameters<typeof perform>} */ request) => {
    // So that a hook that never settles lets the loop run dry.
    port.unref();
    perform(...request)
      .then((result) => send({ result }))
      .catch((error) => send({ thrown: describeThrown(error) }));
  });
  process.on('beforeExit', () => process.exit(UNSETTLED_EXIT_CODE));
  process.on('exit', (/** @type {number} */ exitCode) => send({ exitCode }));
}

module.exports = { serveHooks };
