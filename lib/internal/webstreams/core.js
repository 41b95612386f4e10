// The classes of `web-streams-polyfill`, with what Node adds to them: inspection, transfer, and the members by which
// `stream.finished` and its kin read a stream's state. Only this file knows the package's private fields.

const { defineHidden, defineInspect, kInspect, kTransfer } = require('internal/webidl');

/** @typedef {typeof import('../../../node_modules/web-streams-polyfill/types/ponyfill.d.ts')} Classes */
/** @typedef {import('../../../node_modules/web-streams-polyfill/types/ponyfill.d.ts').ReadableStream<unknown>} Readable */
/** @typedef {import('../../../node_modules/web-streams-polyfill/types/ponyfill.d.ts').WritableStream<unknown>} Writable */

/**
 * The private fields of the package's objects. Each has those of its class.
 * @typedef {object} Private
 * @property {'readable' | 'writable' | 'erroring' | 'errored' | 'closed'} _state
 * @property {unknown} _storedError
 * @property {boolean} _disturbed
 * @property {boolean} _backpressure
 * @property {(value: undefined) => void} _onSettled
 * @property {{ error(reason: unknown): void }} _readableStreamController
 * @property {{ error(reason: unknown): void }} _writableStreamController
 * @property {{ length: number }} _readRequests
 * @property {{ length: number }} _readIntoRequests
 * @property {Readable} _readable
 * @property {Writable} _writable
 * @property {Readable | undefined} _ownerReadableStream
 * @property {Writable | undefined} _ownerWritableStream
 * @property {Writable} _controlledWritableStream
 * @property {object} _controlledTransformStream
 */

// The keys are symbols, which the checker could not tell apart, so it knows each by its name.
const { fields, ...streams } = /** @type {Classes & { fields: { [Name in keyof Private]: Name } }} */ (
  /** @type {unknown} */ (require('vendor/web_streams'))
);
const { ReadableByteStreamController, ReadableStream, TransformStream, WritableStream } = streams;

/** @param {Private} stream */
const isByteStream = (stream) => stream[fields._readableStreamController] instanceof ReadableByteStreamController;

/** @type {Record<string, (self: Private & Fields) => object>} */
const SHOWN = {
  ReadableStream: (self) => ({ locked: self.locked, state: self[fields._state], supportsBYOB: isByteStream(self) }),
  WritableStream: (self) => ({ locked: self.locked, state: self[fields._state] }),
  TransformStream: (self) => ({
    readable: self.readable,
    writable: self.writable,
    backpressure: self[fields._backpressure],
  }),
  ReadableStreamDefaultReader: (self) => ({
    stream: self[fields._ownerReadableStream],
    readRequests: self[fields._readRequests].length,
    close: self.closed,
  }),
  ReadableStreamBYOBReader: (self) => ({
    stream: self[fields._ownerReadableStream],
    readIntoRequests: self[fields._readIntoRequests].length,
    close: self.closed,
  }),
  ReadableStreamBYOBRequest: (self) => ({ view: self.view }),
  ReadableStreamDefaultController: () => ({}),
  ReadableByteStreamController: () => ({}),
  WritableStreamDefaultWriter: (self) => ({
    stream: self[fields._ownerWritableStream],
    close: self.closed,
    ready: self.ready,
    desiredSize: self[fields._ownerWritableStream] ? self.desiredSize : null,
  }),
  WritableStreamDefaultController: (self) => ({ stream: self[fields._controlledWritableStream] }),
  TransformStreamDefaultController: (self) => ({ stream: self[fields._controlledTransformStream] }),
  ByteLengthQueuingStrategy: (self) => ({ highWaterMark: self.highWaterMark }),
  CountQueuingStrategy: (self) => ({ highWaterMark: self.highWaterMark }),
};
for (const name of Object.keys(SHOWN))
  defineInspect(/** @type {Function} */ (streams[/** @type {keyof Classes} */ (name)]), SHOWN[name]);
const iteratorPrototype = Object.getPrototypeOf(new ReadableStream().values());
defineHidden(iteratorPrototype, kInspect, () => ({ next: iteratorPrototype.next, return: iteratorPrototype.return }));

/** @type {WeakMap<object, Promise<void>>} */
const endings = new WeakMap();

/** Settles when the stream closes or fails. @param {Private} stream */
function endingOf(stream) {
  if (!endings.has(stream)) {
    const settled = new Promise((resolve) => {
      if (stream[fields._state] === 'closed' || stream[fields._state] === 'errored') resolve(undefined);
      else stream[fields._onSettled] = resolve;
    });
    endings.set(
      stream,
      settled.then(() =>
        stream[fields._state] === 'errored' ? Promise.reject(stream[fields._storedError]) : undefined,
      ),
    );
  }
  return endings.get(stream);
}

/** @param {Function} Class @param {Record<string, (self: Private) => unknown>} getters by the name of a shared symbol */
function defineShared(Class, getters) {
  for (const name of Object.keys(getters)) {
    Object.defineProperty(Class.prototype, Symbol.for(`nodejs.${name}`), {
      configurable: true,
      get() {
        return getters[name](this);
      },
    });
  }
}

/** @param {object} stream */
const isDisturbed = (stream) => /** @type {Private} */ (stream)[fields._disturbed] === true;

for (const Class of [ReadableStream, WritableStream]) {
  defineShared(Class, {
    'stream.errored': (self) => self[fields._state] === 'errored',
    'webstream.isClosedPromise': (self) => ({ promise: endingOf(self) }),
    'webstream.controllerErrorFunction': (self) => (/** @type {unknown} */ error) =>
      (self[fields._readableStreamController] ?? self[fields._writableStreamController]).error(error),
  });
}
defineShared(ReadableStream, {
  'stream.disturbed': isDisturbed,
  'stream.readable': (self) => self[fields._state] === 'readable',
});
defineShared(WritableStream, { 'stream.writable': (self) => self[fields._state] === 'writable' });

const cloning = () => require('internal/structured_clone');

/** Pipes `stream` to or from a new one, and copies the chunks. @param {Readable | Writable} stream */
function prepareMove(stream) {
  if (stream.locked)
    throw cloning().dataCloneError(
      `Cannot transfer a locked ${/** @type {{ [Symbol.toStringTag]?: string }} */ (stream)[Symbol.toStringTag]}`,
    );
  return () => {
    const bridge = new TransformStream({
      transform: (/** @type {unknown} */ chunk, controller) => controller.enqueue(cloning().structuredClone(chunk)),
    });
    const isReadable = stream instanceof ReadableStream;
    const [from, to] = isReadable ? [stream, bridge.writable] : [bridge.readable, stream];
    // Closed only afterwards, so that whoever sees the end finds the source unlocked.
    from
      .pipeTo(to, { preventClose: true })
      .then(() => to.close())
      .catch(() => {});
    return isReadable ? bridge.readable : bridge.writable;
  };
}

/** @this {Readable | Writable} */
function transferStream() {
  return prepareMove(this);
}

/** @this {{ readable: Readable, writable: Writable }} */
function transferPair() {
  const moves = [this.readable, this.writable].map(prepareMove);
  return () => Object.assign(new TransformStream(), { [fields._readable]: moves[0](), [fields._writable]: moves[1]() });
}

defineHidden(ReadableStream.prototype, kTransfer, transferStream);
defineHidden(WritableStream.prototype, kTransfer, transferStream);
defineHidden(TransformStream.prototype, kTransfer, transferPair);

module.exports = { ...streams, isDisturbed };
