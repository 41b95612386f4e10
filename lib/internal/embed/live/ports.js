// A port is a function that crosses by reference, through which the other side works a stream or an iterator.
// `runtime/sandbox/live/ports.ts` is the host's end.

const { runInFrame } = require('internal/async_hooks/frames');
const functions = require('internal/embed/functions');
const { invalidState } = require('internal/errors');
const context = require('internal/loop/context');

/** @typedef {import('./shapes.d.ts').Chunks} Chunks */
/** @typedef {import('./shapes.d.ts').Readable} Readable */
/** @typedef {import('./shapes.d.ts').Writable} Writable */
/** @typedef {[isDone: boolean, value: unknown]} Step */
/** @typedef {<T = Step>(operation: string, argument?: unknown) => Promise<T>} Port */
/**
 * @typedef {object} Source
 * @property {Record<string, (argument?: unknown) => Promise<unknown>>} operations
 * @property {() => unknown} [drop] the host will not ask again. A source that it never used is still the guest's
 */

const ignore = () => {};

/** Any view but a Buffer would bring the whole of its buffer, each time. @param {unknown} chunk */
const ownBytes = (chunk) =>
  chunk instanceof Uint8Array && chunk.constructor === Uint8Array && chunk.length < chunk.buffer.byteLength
    ? new Uint8Array(chunk)
    : chunk;

/** The host's use of it is the work of the call that handed it out. @param {Source} source @returns {number} */
function offer({ operations, drop = ignore }) {
  const frame = context.current;
  /** @param {string} operation @param {unknown} argument */
  const port = (operation, argument) => runInFrame(frame, operations[operation], undefined, [argument]);
  return functions.exportPort(port, () => runInFrame(frame, async () => drop(), undefined, []).catch(ignore));
}

/** @param {number} id @returns {Port} */
const open = (id) => /** @type {Port} */ (functions.fromReference(id, ''));

/** Chunks that can be read once. @typedef {{ read(): Promise<Step>, cancel(reason?: unknown): unknown }} Reading */

/** @param {() => Reading} start called once the host asks, so a value that fails to cross is left as it was */
function readingSource(start) {
  /** @type {Reading | undefined} */
  let reading;
  const begun = () => {
    reading ??= start();
    return reading;
  };
  return {
    operations: {
      async next() {
        const [isDone, chunk] = await begun().read();
        return [isDone, ownBytes(chunk)];
      },
      return: async (/** @type {unknown} */ reason) => [true, void (await begun().cancel(reason))],
    },
    drop: () => reading?.cancel(),
  };
}

/** @param {{ locked: boolean }} stream @param {string} name */
function checkUnlocked(stream, name) {
  if (stream.locked) throw invalidState(`A locked ${name} cannot cross`, TypeError);
}

/** @param {Readable} stream @returns {Source} */
function readableSource(stream) {
  checkUnlocked(stream, 'ReadableStream');
  return readingSource(() => {
    const reader = stream.getReader();
    return {
      async read() {
        const { done, value } = await reader.read();
        return [done, value];
      },
      cancel: (reason) => reader.cancel(reason),
    };
  });
}

/** @param {Writable} stream @returns {Source} */
function writableSource(stream) {
  checkUnlocked(stream, 'WritableStream');
  /** @type {ReturnType<Writable['getWriter']> | undefined} */
  let writer;
  let isClosing = false;
  const abort = async (/** @type {unknown} */ reason = undefined) => (writer ?? stream).abort(reason);
  return {
    operations: {
      async write(chunk) {
        writer ??= stream.getWriter();
        await writer.write(chunk);
      },
      async close() {
        isClosing = true;
        await (writer ?? stream).close();
      },
      abort,
    },
    drop: () => isClosing || writer?.abort(),
  };
}

/** @param {Chunks} value */
const isNodeStream = (value) => typeof value.pipe === 'function' && typeof value.destroy === 'function';

/** @param {Chunks} iterable @returns {Source} */
function iteratorSource(iterable) {
  /** @type {AsyncIterator<unknown, unknown, unknown> | undefined} */
  let iterator;
  let isDone = false;
  /** @param {'next' | 'return' | 'throw'} method @param {unknown} [argument] @returns {Promise<Step>} */
  async function step(method, argument) {
    iterator ??= iterable[Symbol.asyncIterator]();
    if (method === 'throw' && iterator.throw === undefined) {
      await step('return');
      throw argument;
    }
    const { done, value } = (await iterator[method]?.(argument)) ?? { done: true, value: argument };
    isDone ||= Boolean(done);
    return [Boolean(done), ownBytes(value)];
  }
  return {
    operations: {
      next: (argument) => step('next', argument),
      return: (argument) => step('return', argument),
      throw: (argument) => step('throw', argument),
    },
    drop: () => isDone || iterator === undefined || step('return'),
  };
}

/** Each `open` gives a new iterator. @param {Chunks} iterable @returns {Source} */
function iterableSource(iterable) {
  async function open() {
    const iterator = iterable[Symbol.asyncIterator]();
    return {
      next: (/** @type {unknown} */ argument) => iterator.next(argument),
      return(/** @type {unknown} */ value) {
        // The iterator of one of Node's streams would first wait for the chunk that it has been asked for.
        if (isNodeStream(iterable)) iterable.destroy?.();
        return iterator.return?.(value);
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }
  return { operations: { open } };
}

module.exports = {
  ignore,
  isNodeStream,
  iterableSource,
  iteratorSource,
  offer,
  open,
  ownBytes,
  readableSource,
  readingSource,
  writableSource,
};
