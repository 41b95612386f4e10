const { AbortError, invalidArgType } = require('internal/errors');
const { sequences } = require('internal/readline/cursor');
const { Interface: Base, kAsk, kComplete } = require('internal/readline/interface');
const { validateAbortSignal, validateBoolean, validateInteger } = require('internal/validators');

class Interface extends Base {
  /** @param {string} query @param {{ signal?: unknown }} [options] @returns {Promise<string>} */
  question(query, options) {
    return new Promise((onAnswer, onAbort) => {
      const signal = options?.signal || undefined;
      validateAbortSignal(signal, 'options.signal');
      if (signal?.aborted) throw new AbortError(undefined, { cause: signal.reason });
      this[kAsk](query, signal, { onAnswer, onAbort });
    });
  }

  /** @param {string} line @param {(error: unknown, completion?: unknown) => void} callback */
  [kComplete](line, callback) {
    new Promise((resolve) => resolve(/** @type {Callback} */ (this.completer)(line))).then(
      (completion) => callback(null, completion),
      callback,
    );
  }
}

/** Gathers cursor movements, to be written at once. */
class Readline {
  #stream;
  #autoCommit;
  #pending = '';

  /** @param {Stream} stream @param {{ autoCommit?: boolean }} [options] */
  constructor(stream, options) {
    if (!require('stream').isWritable(stream)) throw invalidArgType('stream', 'Writable', stream);
    this.#stream = stream;
    this.#autoCommit = options?.autoCommit ?? false;
    validateBoolean(this.#autoCommit, 'options.autoCommit');
  }

  /** @param {string} sequence */
  #add(sequence) {
    if (this.#autoCommit) process.nextTick(() => this.#stream.write(sequence));
    else this.#pending += sequence;
    return this;
  }

  /** @param {number} x @param {number | null} [y] */
  cursorTo(x, y) {
    validateInteger(x, 'x');
    if (y !== undefined && y !== null) validateInteger(y, 'y');
    return this.#add(sequences.cursorTo(x, y ?? undefined));
  }

  /** @param {number} dx @param {number} dy */
  moveCursor(dx, dy) {
    if (!dx && !dy) return this;
    validateInteger(dx, 'dx');
    validateInteger(dy, 'dy');
    return this.#add(sequences.moveCursor(dx, dy));
  }

  /** @param {number} dir */
  clearLine(dir) {
    validateInteger(dir, 'dir', -1, 1);
    return this.#add(sequences.clearLine(dir));
  }

  clearScreenDown() {
    return this.#add(sequences.clearScreenDown());
  }

  commit() {
    const text = this.#pending;
    this.#pending = '';
    return new Promise((resolve) => this.#stream.write(text, resolve));
  }

  rollback() {
    this.#pending = '';
    return this;
  }
}

module.exports = { Interface, Readline, createInterface: (/** @type {unknown[]} */ ...args) => new Interface(...args) };
