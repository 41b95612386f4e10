const { callable } = require('internal/callable_class');
const { AbortError } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { clearLine, clearScreenDown, cursorTo, moveCursor } = require('internal/readline/cursor');
const { Interface: Base, kAsk, kComplete } = require('internal/readline/interface');
const { emitKeypressEvents } = require('internal/readline/keypress');
const { validateAbortSignal } = require('internal/validators');

const Interface = callable(
  class Interface extends Base {
    /** @param {string} query @param {unknown} options @param {unknown} [callback] */
    question(query, options, callback) {
      const onAnswer = typeof options === 'function' ? options : callback;
      const signal = /** @type {Options} */ (options)?.signal || undefined;
      validateAbortSignal(signal, 'options.signal');
      if (!signal?.aborted && typeof onAnswer === 'function')
        this[kAsk](query, signal, /** @type {import('internal/readline/interface').Asker} */ ({ onAnswer }));
    }

    /** A completer of two parameters takes a callback. @param {string} line @param {Function} callback */
    [kComplete](line, callback) {
      if (/** @type {Callback} */ (this.completer).length === 2)
        /** @type {Callback} */ (this.completer)(line, callback);
      else callback(null, /** @type {Callback} */ (this.completer)(line));
    }
  },
);

Object.defineProperty(Interface.prototype.question, Symbol.for('nodejs.util.promisify.custom'), {
  /** @this {InstanceType<typeof Interface>} @param {string} query @param {{ signal?: Signal }} [options] */
  value: function question(query, options) {
    const signal = options?.signal;
    if (signal?.aborted) return Promise.reject(new AbortError(undefined, { cause: signal.reason }));
    return new Promise((onAnswer, onAbort) => this[kAsk](query, signal, { onAnswer, onAbort }));
  },
});

module.exports = {
  Interface,
  clearLine,
  clearScreenDown,
  createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args),
  cursorTo,
  emitKeypressEvents,
  moveCursor,
};
defineLazy(module.exports, 'promises', () => require('readline/promises'));
