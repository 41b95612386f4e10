const { codedError } = require('internal/errors');
const { forgetRejections } = require('internal/loop/callbacks');
const { validateBoolean, validateObject, validateString, validateUint32 } = require('internal/validators');
const { annotate, cachedDataFor, describeCache, readOrigin } = require('internal/vm/compile');

const compiler = internalBinding('compiler');
const { runInterruptibly, runJobs } = internalBinding('engine');

const contexts = () => require('internal/vm/context');

/**
 * @typedef {import('internal/vm/context').Context} Context
 * @typedef {import('internal/vm/compile').Origin} Origin
 * @typedef {{ code: unknown, declared?: { variables: string[], functions: string[] } }} Compiled
 */

/** @param {string} source @param {Origin} origin @param {Context} [context] @returns {Compiled} */
function compileFor(source, origin, context) {
  try {
    const code = compiler.compile(source, origin, context?.realm);
    return { code, declared: context?.interceptor && compiler.undeclareGlobals(code) };
  } catch (error) {
    throw annotate(error, source, origin);
  }
}

/** The signal is for the script alone, so the program's listeners step aside until the result is called. */
function takeOverSigint() {
  const stopCatching = require('internal/process/interrupts').catchInterrupts();
  const listeners = process.rawListeners('SIGINT');
  process.removeAllListeners('SIGINT');
  return () => {
    for (const listener of listeners) process.on('SIGINT', listener);
    stopCatching();
  };
}

/** @param {() => unknown} work @param {number | undefined} timeout @param {boolean} breakOnSigint */
function runWithin(work, timeout, breakOnSigint) {
  if (timeout === undefined && !breakOnSigint) return work();
  const stopCatching = breakOnSigint ? takeOverSigint() : undefined;
  try {
    return runInterruptibly(work, timeout ?? Infinity, breakOnSigint);
  } catch (error) {
    if (!/^ERR_SCRIPT_EXECUTION_/.test(/** @type {{ code: string }} */ (error)?.code)) throw error;
    // What stops the script also rejects the promise of any async function or executor that it passes through.
    forgetRejections(
      (reason) =>
        /** @type {Error} */ (reason)?.name === 'InternalError' &&
        /** @type {Error} */ (reason).message === 'interrupted',
    );
    if (
      /** @type {Failure} */ (error).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT' ||
      /** @type {Failure} */ (error).message.endsWith('ms')
    )
      throw error;
    throw codedError(
      Error,
      /** @type {{ code: string }} */ (error).code,
      `Script execution timed out after ${timeout}ms`,
    );
  } finally {
    stopCatching?.();
  }
}

/** @param {Compiled} compiled @param {string} source @param {Origin} origin @param {Context | undefined} context @param {unknown} options */
function run({ code, declared }, source, origin, context, options = {}) {
  validateObject(options, 'options');
  const { timeout, displayErrors = true, breakOnSigint = false } = options;
  if (timeout !== undefined) validateUint32(timeout, 'options.timeout', true);
  validateBoolean(displayErrors, 'options.displayErrors');
  validateBoolean(breakOnSigint, 'options.breakOnSigint');
  const evaluate = () => compiler.evaluate(code, context?.realm, context?.global);
  const evaluateWithJobs = () => {
    try {
      return evaluate();
    } finally {
      runJobs();
    }
  };
  if (declared) context?.interceptor?.declare(declared, source);
  try {
    return runWithin(
      context?.hasOwnJobs ? () => compiler.withOwnJobs(evaluateWithJobs) : evaluate,
      timeout,
      breakOnSigint,
    );
  } catch (error) {
    throw displayErrors ? annotate(error, source, origin) : error;
  } finally {
    context?.interceptor?.settle();
  }
}

/** @param {unknown} options */
function asOptions(options = {}) {
  if (typeof options === 'string') return { filename: options };
  validateObject(options, 'options');
  return options;
}

/** The `runInNewContext` functions name a context's options differently. @param {unknown} object @param {object} options */
function newContext(object, options = {}) {
  const {
    contextName: name,
    contextOrigin: origin,
    contextCodeGeneration: codeGeneration,
    microtaskMode,
  } = /** @type {Fields} */ (options ?? {});
  if (name !== undefined) validateString(name, 'options.contextName');
  if (origin !== undefined) validateString(origin, 'options.contextOrigin');
  if (codeGeneration !== undefined) validateObject(codeGeneration, 'options.contextCodeGeneration');
  return contexts().createContext(object, { name, origin, codeGeneration, microtaskMode });
}

class Script {
  #source;
  #origin;
  #compiled;

  /** @param {unknown} code @param {unknown} [options] */
  constructor(code, options) {
    const settings = asOptions(options);
    this.#source = `${code}`;
    this.#origin = readOrigin(settings, 'evalmachine.<anonymous>');
    this.#compiled = compileFor(this.#source, this.#origin);
    describeCache(this, this.#source, settings);
    this.sourceMapURL = this.#source.includes('sourceMappingURL=')
      ? require('internal/source_map/cache').sourceMapUrlOf(this.#source)
      : undefined;
  }

  /** @param {object} [options] */
  runInThisContext(options) {
    if (!(#source in Object(this))) throw new TypeError('Illegal invocation');
    return run(this.#compiled, this.#source, this.#origin, undefined, options);
  }

  /** @param {object} object @param {object} [options] */
  runInContext(object, options) {
    const context = contexts().contextOf(object);
    const compiled =
      /** @type {ReturnType<typeof compileFor> | undefined} */ (context.compiled.get(this)) ??
      compileFor(this.#source, this.#origin, context);
    context.compiled.set(this, compiled);
    return run(compiled, this.#source, this.#origin, context, options);
  }

  /** @param {object} [object] @param {object} [options] */
  runInNewContext(object, options) {
    return this.runInContext(newContext(object, options), options);
  }

  createCachedData() {
    return cachedDataFor(this.#source);
  }
}

/** Compiles for one context only, where a `Script` would compile for the main one first. @param {unknown} code @param {Context | undefined} context @param {unknown} options */
function runOnce(code, context, options) {
  const settings = asOptions(options);
  const source = `${code}`;
  const origin = readOrigin(settings, 'evalmachine.<anonymous>');
  return run(compileFor(source, origin, context), source, origin, context, settings);
}

/** For the REPL, which may ask for top-level `await`. @param {string} source @param {Omit<Origin, 'tag'> & { kind?: string }} origin @param {object} object */
function prepareInput(source, origin, object) {
  const context = object === globalThis ? undefined : contexts().contextOf(object);
  const compiled = compileFor(source, /** @type {Origin} */ (origin), context);
  return () => run(compiled, source, /** @type {Origin} */ (origin), context, { displayErrors: false });
}

module.exports = { Script, newContext, prepareInput, runOnce };
