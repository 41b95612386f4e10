// The classes of `web-streams-polyfill`, with what Node adds to them: inspection, transfer, and the members by which
// `stream.finished` and its kin read a stream's state. Only this file knows the package's private fields.

const { defineHidden, defineInspect, kInspect, kTransfer } = require('internal/webidl');

/** @type {any} */
const { fields, ...streams } = require('vendor/web_streams');
const { ReadableByteStreamController, ReadableStream, TransformStream, WritableStream } = streams;

/** @param {any} stream */
const isByteStream = (stream) => stream[fields._readableStreamController] instanceof ReadableByteStreamController;

/** @type {Record<string, (self: any) => object>} */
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
for (const name of Object.keys(SHOWN)) defineInspect(streams[name], SHOWN[name]);
const iteratorPrototype = Object.getPrototypeOf(new ReadableStream().values());
defineHidden(iteratorPrototype, kInspect, () => ({ next: iteratorPrototype.next, return: iteratorPrototype.return }));

/** @type {WeakMap<object, Promise<void>>} */
const endings = new WeakMap();

/** Settles when the stream closes or fails. @param {any} stream */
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

/** @param {Function} Class @param {Record<string, (self: any) => unknown>} getters by the name of a shared symbol */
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

/** @param {any} stream */
const isDisturbed = (stream) => stream[fields._disturbed] === true;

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

/** Pipes `stream` to or from a new one, and copies the chunks. @param {any} stream */
function prepareMove(stream) {
  if (stream.locked) throw cloning().dataCloneError(`Cannot transfer a locked ${stream[Symbol.toStringTag]}`);
  return () => {
    const bridge = new TransformStream({
      transform: (/** @type {unknown} */ chunk, /** @type {any} */ controller) =>
        controller.enqueue(cloning().structuredClone(chunk)),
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

/** @this {any} */
function transferStream() {
  return prepareMove(this);
}

/** @this {any} */
function transferPair() {
  const moves = [this.readable, this.writable].map(prepareMove);
  return () => Object.assign(new TransformStream(), { [fields._readable]: moves[0](), [fields._writable]: moves[1]() });
}

defineHidden(ReadableStream.prototype, kTransfer, transferStream);
defineHidden(WritableStream.prototype, kTransfer, transferStream);
defineHidden(TransformStream.prototype, kTransfer, transferPair);

/** @type {typeof import('../../../node_modules/web-streams-polyfill/types/ponyfill.d.ts') & { isDisturbed: typeof isDisturbed }} */
module.exports = { ...streams, isDisturbed };
