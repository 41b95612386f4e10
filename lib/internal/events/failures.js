// What an emitter does when something is amiss.

const { codedError } = require('internal/errors');

/** @param {unknown} value @param {object} [options] */
const show = (value, options) => require('internal/util/inspect').inspect(value, options);

/**
 * What to throw for an 'error' event that has no listener.
 * @param {unknown} reason
 */
function unhandledError(reason) {
  if (reason instanceof Error) return reason;
  let shown;
  try {
    shown = show(reason);
  } catch {
    shown = reason;
  }
  return codedError(Error, 'ERR_UNHANDLED_ERROR', `Unhandled error. (${shown})`, { context: reason });
}

/** @param {object} emitter @param {PropertyKey} type @param {number} count @param {number} limit */
function warnOfLeak(emitter, type, count, limit) {
  const message =
    `Possible EventEmitter memory leak detected. ${count} ${String(type)} listeners added to ` +
    `${show(emitter, { depth: -1 })}. MaxListeners is ${limit}. Use emitter.setMaxListeners() to increase limit`;
  process.emitWarning(Object.assign(new Error(message), { name: 'MaxListenersExceededWarning', emitter, type, count }));
}

/**
 * Passes the rejection of what a listener returned to the emitter.
 * @param {Emitter} emitter
 * @param {symbol} kCapture the emitter's switch for this
 * @param {unknown} result
 * @param {PropertyKey} name
 * @param {unknown[]} args
 */
function captureRejection(emitter, kCapture, result, name, args) {
  /** @param {unknown} reason */
  const report = (reason) => {
    const handler = /** @type {Emitter & Fields} */ (emitter)[Symbol.for('nodejs.rejection')];
    if (typeof handler === 'function') return handler.call(emitter, reason, name, ...args);
    // An async 'error' listener that rejects would otherwise be called for ever.
    /** @type {Emitter & Fields} */ (emitter)[kCapture] = false;
    try {
      emitter.emit('error', reason);
    } finally {
      /** @type {Emitter & Fields} */ (emitter)[kCapture] = true;
    }
  };
  try {
    const then = /** @type {Options} */ (result)?.then;
    if (typeof then !== 'function') return;
    then.call(result, undefined, (/** @type {unknown} */ reason) => process.nextTick(report, reason));
  } catch (error) {
    emitter.emit('error', error);
  }
}

module.exports = { captureRejection, unhandledError, warnOfLeak };
