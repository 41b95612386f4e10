// Running a client's code, and answering with what came of it.

const { classOf } = require('internal/class_of');
const { wrap } = require('internal/inspector/objects');
const { forgetRejection } = require('internal/loop/callbacks');

const compiler = internalBinding('compiler');
const engine = internalBinding('engine');

/**
 * @typedef {import('./client').Peer} Client
 * @typedef {import('./objects').Wrapping & { awaitPromise?: boolean, timeout?: number, silent?: boolean,
 *   disableBreaks?: boolean, throwOnSideEffect?: boolean }} Evaluation
 */

const STRINGS = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const MAY_HAVE_EFFECT =
  /[\w$)\].]\s*\(|[`/]|(?<![=!<>])=(?!=)|<<=|>>=|\+\+|--|\.\.\.|\b(delete|new|await|yield|var|let|const|class|function|for|while|debugger)\b/;

let lastException = 0;
/** Of the evaluation that is under way. @type {Evaluation} */
let running = {};

/** DevTools evaluates behind the user's back, to complete a name or show a watch, and that must not pause. */
const isMuted = (/** @type {boolean} */ isException) =>
  running.disableBreaks || running.throwOnSideEffect || (isException && running.silent);

/** DevTools evaluates what is being typed, if that is harmless. Only reading and operators are known to be. @param {string} code */
function refuseEffects(code) {
  if (MAY_HAVE_EFFECT.test(code.replace(STRINGS, '0'))) throw new EvalError('Possible side-effect in debug-evaluate');
}

/** @param {string} code @param {'script' | 'async'} [kind] */
const runScript = (code, kind, filename = '<input>') => compiler.evaluate(compiler.compile(code, { filename, kind }));

/** @param {Client} client @param {unknown} error @param {Evaluation} options */
const exceptionDetails = (client, error, { objectGroup }, text = 'Uncaught') => ({
  exceptionId: ++lastException,
  text,
  lineNumber: 0,
  columnNumber: 0,
  exception: wrap(client, error, { objectGroup, generatePreview: true }),
});

/**
 * @param {Client} client
 * @param {Evaluation} options
 * @param {() => unknown} run
 * @param {boolean} [isAsyncScript] which gives a promise of `{ value }`
 * @returns {object}
 */
function answer(client, options, run, isAsyncScript = false) {
  const failed = (/** @type {unknown} */ error, text = 'Uncaught') => ({
    result: wrap(client, error, { objectGroup: options.objectGroup }),
    exceptionDetails: exceptionDetails(client, error, options, text),
  });
  /** @type {unknown} */
  let value;
  const outer = running;
  running = options;
  try {
    value = options.timeout === undefined ? run() : engine.runInterruptibly(run, options.timeout, false);
  } catch (error) {
    if (options.timeout !== undefined && Object(error).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
      throw new Error('Execution was terminated');
    return failed(error);
  } finally {
    running = outer;
  }
  if (!isAsyncScript && !(options.awaitPromise && classOf(value) === 'Promise'))
    return { result: wrap(client, value, options) };
  const fulfilled = (/** @type {unknown} */ result) =>
    isAsyncScript ? answer(client, options, () => Object(result).value) : { result: wrap(client, result, options) };
  const rejected = (/** @type {unknown} */ error) =>
    failed(error, isAsyncScript ? 'Uncaught' : 'Uncaught (in promise)');
  // No job runs during a pause, so a promise that has settled is not waited for.
  const { state, result } = engine.promiseDetails(value);
  if (state === 'pending') return Promise.prototype.then.call(value, fulfilled, rejected);
  if (state === 'fulfilled') return fulfilled(result);
  forgetRejection(result);
  return rejected(result);
}

/** Runs `work` with `require` and the console's helpers as globals, where the program has none of their names. */
function withCommandLineApi(/** @type {() => unknown} */ work, /** @type {unknown} */ lastResult) {
  const { makeRequire, moduleAt } = require('internal/modules/cjs');
  const load = makeRequire(moduleAt('<inspector console>', require('path').join(process.cwd(), '<inspector console>')));
  const api = { require: load, $_: lastResult, keys: Object.keys, values: Object.values };
  const added = Object.entries(api).filter((entry) => !(entry[0] in globalThis));
  for (const [name, value] of added)
    Reflect.defineProperty(globalThis, name, { value, configurable: true, writable: true });
  try {
    return work();
  } finally {
    for (const [name, value] of added)
      if (Reflect.get(globalThis, name) === value) Reflect.deleteProperty(globalThis, name);
  }
}

/** @type {unknown} */
let lastResult;

/**
 * What `Runtime.evaluate` and `Debugger.evaluateOnCallFrame` share.
 * @param {Client} client
 * @param {Evaluation & { expression: string, includeCommandLineAPI?: boolean }} params
 * @param {(code: string) => unknown} run
 */
function evaluate(client, params, run, isAsyncScript = false) {
  const { expression } = params;
  if (typeof expression !== 'string') throw new Error('Invalid parameters');
  const attempt = () => {
    if (params.throwOnSideEffect) refuseEffects(expression);
    if (!params.includeCommandLineAPI) return run(expression);
    const result = withCommandLineApi(() => run(expression), lastResult);
    if (params.objectGroup === 'console' && !params.throwOnSideEffect)
      lastResult = isAsyncScript ? engine.promiseDetails(result).result?.value : result;
    return result;
  };
  return answer(client, params, attempt, isAsyncScript);
}

module.exports = { answer, evaluate, exceptionDetails, isMuted, runScript };
