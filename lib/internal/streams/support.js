// What the `readable-stream` package expects of Node's internals.

const { isLoaded } = require('internal/bootstrap/loaders');
const errors = require('internal/errors');
const { captureStackTrace } = require('internal/stack_trace');

const { codedError, describeReceived } = errors;

/** @typedef {(...args: unknown[]) => string} Describe */

/** @param {string} code @param {Describe} describe @param {ErrorConstructor} [Base] */
const coded =
  (code, describe, Base = Error) =>
  (/** @type {unknown[]} */ ...args) =>
    codedError(Base, code, describe(...args));

/** @type {Record<string, (...args: never[]) => Error>} */
const makers = {
  ERR_INVALID_ARG_TYPE: errors.invalidArgType,
  ERR_INVALID_ARG_VALUE: errors.invalidArgValue,
  ERR_MISSING_ARGS: errors.missingArgs,
  ERR_OUT_OF_RANGE: errors.outOfRange,
  ERR_UNKNOWN_ENCODING: errors.unknownEncoding,
};

/** @type {Record<string, [describe: Describe, Base?: ErrorConstructor]>} */
const MESSAGES = {
  ERR_INVALID_RETURN_VALUE: [
    (expected, name, value) =>
      `Expected ${expected} to be returned from the "${name}" function but got ${describeReceived(value)}.`,
    TypeError,
  ],
  ERR_METHOD_NOT_IMPLEMENTED: [(name) => `The ${name} method is not implemented`],
  ERR_MULTIPLE_CALLBACK: [() => 'Callback called multiple times'],
  ERR_STREAM_ALREADY_FINISHED: [(name) => `Cannot call ${name} after a stream was finished`],
  ERR_STREAM_CANNOT_PIPE: [() => 'Cannot pipe, not readable'],
  ERR_STREAM_DESTROYED: [(name) => `Cannot call ${name} after a stream was destroyed`],
  ERR_STREAM_NULL_VALUES: [() => 'May not write null values to stream', TypeError],
  ERR_STREAM_PREMATURE_CLOSE: [() => 'Premature close'],
  ERR_STREAM_PUSH_AFTER_EOF: [() => 'stream.push() after EOF'],
  ERR_STREAM_UNABLE_TO_PIPE: [() => 'Cannot pipe to a closed or destroyed stream'],
  ERR_STREAM_UNSHIFT_AFTER_END_EVENT: [() => 'stream.unshift() after end event'],
  ERR_STREAM_WRITE_AFTER_END: [() => 'write after end'],
};
for (const code of Object.keys(MESSAGES)) makers[code] = coded(code, MESSAGES[code][0], MESSAGES[code][1]);

/** The package calls these with `new`. @type {Record<string, (...args: never[]) => Error>} */
const codes = {};
for (const code of Object.keys(makers)) {
  codes[code] = function create(...args) {
    const error = makers[code](...args);
    captureStackTrace(error, create);
    return error;
  };
}

/** @param {Failure | undefined} inner @param {Failure | undefined} outer */
function aggregateTwoErrors(inner, outer) {
  if (!inner || !outer || inner === outer) return inner || outer;
  if (!Array.isArray(outer.errors)) {
    return Object.assign(new AggregateError([outer, inner], outer.message), { code: outer.code });
  }
  outer.errors.push(inner);
  return outer;
}

/** @param {Function} callback */
function once(callback) {
  let wasCalled = false;
  /** @this {unknown} @param {...unknown} args */
  return function (...args) {
    if (wasCalled) return;
    wasCalled = true;
    Reflect.apply(callback, this, args);
  };
}

/** @param {{ defaultEncoding?: string } | undefined} options */
function defaultEncodingOf(options) {
  const encoding = options?.defaultEncoding ?? 'utf8';
  if (encoding === 'utf8' || require('buffer').Buffer.isEncoding(encoding)) return encoding;
  throw errors.unknownEncoding(encoding);
}

/** @param {Partial<Stream> | undefined} stage of a pipeline, about to be fed by a stream */
function checkNextStage(stage) {
  if (stage?.closed || stage?.destroyed) throw codes.ERR_STREAM_UNABLE_TO_PIPE();
}

/** Costs nothing until a program has asked for contexts. @param {Function} callback */
const inThisContext = (callback) =>
  isLoaded('async_hooks')
    ? require('internal/async_hooks/resource').bindToNewResource(callback, 'STREAM_END_OF_STREAM')
    : callback;

module.exports = {
  AbortError: errors.AbortError,
  AbortSignalAny: (/** @type {InstanceType<typeof import('internal/abort_controller').AbortSignal>[]} */ signals) =>
    require('internal/abort_controller').AbortSignal.any(signals),
  addAbortListener: (/** @type {Signal} */ signal, /** @type {Callback} */ listener) =>
    require('events').addAbortListener(signal, listener),
  aggregateTwoErrors,
  checkNextStage,
  codes,
  createDeferredPromise: () => Promise.withResolvers(),
  // The calls to this logger are edited out, as is the one deprecated operator.
  debuglog: () => undefined,
  deprecate: () => undefined,
  defaultEncodingOf,
  inThisContext,
  inspect: (/** @type {unknown} */ value, /** @type {object | undefined} */ options) =>
    require('internal/util/inspect').inspect(value, options),
  kEmptyObject: Object.freeze({ __proto__: null }),
  once,
  process,
};
