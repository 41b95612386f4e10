// The classes come from the `readable-stream` package. This file puts them together, and adds what Node 24 has besides.

const { Buffer } = require('buffer');
const { AbortError, illegalConstructor } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const parts = require('vendor/readable_stream');

const kPromisified = Symbol.for('nodejs.util.promisify.custom');

const Stream = parts.legacy().Stream;
const Readable = parts.readable();
const Writable = parts.writable();
const finished = parts.endOfStream();
const { isDestroyed, isDisturbed, isErrored, isReadable, isWritable } = parts.utils();
const { getDefaultHighWaterMark, setDefaultHighWaterMark } = parts.state();

/** @param {Function} target @param {'finished' | 'pipeline'} name */
const withPromiseForm = (target, name) =>
  Object.defineProperty(target, kPromisified, { enumerable: true, get: () => require('stream/promises')[name] });

Object.assign(Stream, {
  isDestroyed,
  isDisturbed,
  isErrored,
  isReadable,
  isWritable,
  Readable,
  Writable,
  Duplex: parts.duplex(),
  Transform: parts.transform(),
  PassThrough: parts.passThrough(),
  addAbortSignal: parts.abortSignal().addAbortSignal,
  finished: withPromiseForm(finished, 'finished'),
  destroy: parts.destroy().destroyer,
  setDefaultHighWaterMark,
  getDefaultHighWaterMark,
  Stream,
  _isArrayBufferView: ArrayBuffer.isView,
  _isUint8Array: (/** @type {unknown} */ value) => value instanceof Uint8Array,
  _uint8ArrayToBuffer: (/** @type {ArrayBufferView} */ view) =>
    Buffer.from(view.buffer, view.byteOffset, view.byteLength),
});
defineLazy(Stream, 'pipeline', () => withPromiseForm(parts.pipeline().pipeline, 'pipeline'));
defineLazy(Stream, 'compose', parts.compose);
defineLazy(Stream, 'duplexPair', () => require('internal/streams/duplex_pair').duplexPair);
defineLazy(Stream, 'promises', () => require('stream/promises'));

/** @param {string} name @param {(stream: unknown, args: unknown[]) => unknown} apply */
function defineOperator(name, apply) {
  /** @this {unknown} @param {...unknown} args */
  function operator(...args) {
    if (new.target !== undefined) throw illegalConstructor();
    return apply(this, args);
  }
  Object.defineProperties(operator, { name: { value: name }, length: { value: name === 'toArray' ? 0 : 1 } });
  Object.defineProperty(Readable.prototype, name, { value: operator, writable: true, configurable: true });
}

for (const name of ['drop', 'filter', 'flatMap', 'map', 'take', 'compose']) {
  defineOperator(name, (stream, args) => {
    const result = Reflect.apply(parts.operators().streamReturningOperators[name], stream, args);
    return name === 'compose' ? result : Readable.from(result);
  });
}
for (const name of ['every', 'forEach', 'reduce', 'toArray', 'some', 'find']) {
  defineOperator(name, (stream, args) =>
    Reflect.apply(parts.operators().promiseReturningOperators[name], stream, args),
  );
}

/** @param {StreamClass} Class @param {string} doneFlag */
function defineDisposal(Class, doneFlag) {
  /** @type {Stream & Fields} */ (Class.prototype)[Symbol.asyncDispose] =
    /** @this {Stream & Fields} */ async function () {
      const reason = this.destroyed || this[doneFlag] ? null : new AbortError();
      if (!this.destroyed) this.destroy(reason);
      const error = await new Promise((resolve) => finished(this, resolve));
      if (error && error !== reason && !(Class === Writable && error.name === 'AbortError')) throw error;
    };
}
defineDisposal(Readable, 'readableEnded');
defineDisposal(Writable, 'writableFinished');

/** Node's streams have a place for each of their own events from the start, so those are listed first. */
const OWN_EVENTS = ['close', 'error', 'prefinish', 'finish', 'drain', 'data', 'end', 'readable'];
/** @this {InstanceType<typeof import('events')>} */
Stream.prototype.eventNames = function eventNames() {
  const names = require('events').prototype.eventNames.call(this);
  if (!('_readableState' in this || '_writableState' in this)) return names;
  return [...new Set([...OWN_EVENTS.filter((name) => names.includes(name)), ...names])];
};

// A duplex that is destroyed must fail the writes it still holds.
Stream.Duplex.prototype.destroy = Writable.prototype.destroy;

/**
 * @typedef {'Stream' | 'Readable' | 'Writable' | 'Duplex' | 'Transform' | 'PassThrough'} ClassName
 * @typedef {object} Functions
 * @property {<Target>(signal: unknown, stream: Target) => Target} addAbortSignal
 * @property {(stream: unknown, error?: unknown) => void} destroy
 * @property {(stream: unknown, optionsOrCallback: unknown, callback?: Callable) => () => void} finished
 * @property {(isObjectMode?: boolean) => number} getDefaultHighWaterMark
 * @property {(...stages: unknown[]) => Stream} pipeline
 */

/**
 * @type {Record<ClassName, StreamClass> & Functions &
 *   Record<`is${'Destroyed' | 'Readable' | 'Writable'}`, (stream: unknown) => boolean | null>}
 */
const members = Stream;

module.exports = members;
