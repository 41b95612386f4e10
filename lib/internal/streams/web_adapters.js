// `toWeb` and `fromWeb`. The exported names are those that the `readable-stream` package calls.

const { Buffer } = require('buffer');
const { AbortError, invalidArgType, invalidArgValue } = require('internal/errors');
const { codes } = require('internal/streams/support');
const { validateBoolean, validateObject, validateOneOf } = require('internal/validators');
const { ReadableStream, WritableStream } = require('internal/webstreams/core');
const { Duplex, Readable, Writable, destroy, finished, isDestroyed, isReadable, isWritable } = require('stream');

/** @typedef {(error?: unknown) => void} Callback */

/** @typedef {import('internal/webstreams/core').Readable} WebReadable */
/** @typedef {import('internal/webstreams/core').Writable} WebWritable */
/** @typedef {ReturnType<WebWritable['getWriter']>} Writer */

/** @param {Failure | undefined} error */
const asWebReason = (error) =>
  error?.code === 'ERR_STREAM_PREMATURE_CLOSE' ? new AbortError(undefined, { cause: error }) : error;

/** @param {Stream} stream @param {object} sides @param {Callback} callback */
function whenFinished(stream, sides, callback) {
  const cleanUp = finished(stream, sides, (/** @type {Failure | undefined} */ error) => {
    cleanUp();
    // The web stream has the outcome, so a later error has nowhere to go.
    stream.on('error', () => {});
    callback(asWebReason(error));
  });
}

/** @param {{ close(): void, byobRequest?: { respond(count: number): void } | null }} controller */
function closeSource(controller) {
  controller.close();
  controller.byobRequest?.respond(0);
}

/** @param {Stream} stream @param {unknown} [options] */
function readableToWeb(stream, options = {}) {
  if (typeof stream?._readableState !== 'object') throw invalidArgType('streamReadable', 'stream.Readable', stream);
  validateObject(options, 'options');
  const { type } = /** @type {{ type?: undefined }} */ (options);
  if (type !== undefined) validateOneOf(type, 'options.type', ['bytes', undefined]);
  if (isDestroyed(stream) || !isReadable(stream)) {
    const { errored } = stream;
    return new ReadableStream({
      type,
      start: (controller) => (errored ? controller.error(errored) : controller.close()),
    });
  }
  const { readableObjectMode: objectMode, readableHighWaterMark: highWaterMark } = stream;
  const size =
    objectMode || type
      ? undefined
      : (/** @type {unknown} */ chunk) => /** @type {string | Uint8Array} */ (chunk).length;
  let isCanceled = false;
  stream.pause();
  return new ReadableStream(
    {
      type,
      start(controller) {
        stream.on('data', (/** @type {unknown} */ chunk) => {
          if (isCanceled) return;
          controller.enqueue(!objectMode && Buffer.isBuffer(chunk) ? new Uint8Array(chunk) : chunk);
          if (Number(controller.desiredSize) <= 0) stream.pause();
        });
        whenFinished(stream, { writable: false }, (error) => {
          if (error) controller.error(error);
          else if (!isCanceled) closeSource(controller);
        });
      },
      pull: () => void stream.resume(),
      cancel(reason) {
        isCanceled = true;
        destroy(stream, reason);
      },
    },
    options.strategy ?? { highWaterMark, size },
  );
}

/** @param {Stream} stream */
function writableToWeb(stream) {
  if (typeof stream?.write !== 'function' || typeof stream.on !== 'function') {
    throw invalidArgType('streamWritable', 'stream.Writable', stream);
  }
  if (isDestroyed(stream) || !isWritable(stream)) {
    const closed = new WritableStream();
    closed.close();
    return closed;
  }
  /** A write that waits for 'drain', or the close. @type {PromiseWithResolvers<void> | undefined} */
  let waiting;
  let isClosing = false;
  const wait = () => {
    waiting = Promise.withResolvers();
    return waiting.promise;
  };
  const size = stream.writableObjectMode
    ? undefined
    : (/** @type {unknown} */ chunk) => /** @type {{ length?: number } | null} */ (chunk)?.length ?? 1;
  return new WritableStream(
    {
      start(controller) {
        stream.on('drain', () => isClosing || waiting?.resolve());
        whenFinished(stream, { readable: false }, (error) => {
          if (isClosing && !error) return waiting?.resolve();
          const reason = error ?? new AbortError();
          waiting?.reject(reason);
          controller.error(reason);
        });
      },
      write: (chunk) => (stream.write(chunk) || !stream.writableNeedDrain ? undefined : wait()),
      close() {
        isClosing = true;
        stream.end();
        return wait();
      },
      abort: (reason) => destroy(stream, reason),
    },
    { highWaterMark: stream.writableHighWaterMark, size },
  );
}

/** @param {Stream} duplex */
function duplexToWeb(duplex) {
  if (typeof duplex?._writableState !== 'object' || typeof duplex._readableState !== 'object') {
    throw invalidArgType('duplex', 'stream.Duplex', duplex);
  }
  return { writable: writableToWeb(duplex), readable: readableToWeb(duplex) };
}

/** Calls back outside the promise, so that what the callback throws is an uncaught exception.
 * @param {Promise<unknown>} promise @param {Callback} callback */
function callBack(promise, callback) {
  promise.then(
    () => process.nextTick(callback),
    (error) => process.nextTick(callback, error ?? new AbortError()),
  );
}

/**
 * @param {StreamClass} Class
 * @param {{ readable?: WebReadable, writable?: WebWritable }} pair
 * @param {unknown} options
 */
function fromWeb(Class, { readable, writable }, options) {
  validateObject(options, 'options');
  const { allowHalfOpen = false, decodeStrings = true, objectMode = false, encoding, highWaterMark, signal } = options;
  validateBoolean(objectMode, 'options.objectMode');
  validateBoolean(decodeStrings, 'options.decodeStrings');
  if (encoding !== undefined && !Buffer.isEncoding(encoding)) throw invalidArgValue('options.encoding', encoding);

  const reader = readable?.getReader();
  const writer = writable?.getWriter();
  let isReading = reader !== undefined;
  let isWriting = writer !== undefined;
  const stream = new Class({ allowHalfOpen, decodeStrings, objectMode, encoding, highWaterMark, signal });

  if (reader !== undefined) {
    stream._read = () => {
      reader.read().then(
        ({ done, value }) => stream.push(done ? null : value),
        (/** @type {unknown} */ error) => destroy(stream, error),
      );
    };
    callBack(reader.closed, (error) => {
      isReading = false;
      if (error) destroy(stream, error);
    });
  }
  if (writer !== undefined) {
    stream._write = (/** @type {unknown} */ chunk, /** @type {string} */ _, /** @type {Callback} */ callback) =>
      callBack(
        writer.ready.then(() => writer.write(chunk)),
        callback,
      );
    stream._final = (/** @type {Callback} */ callback) => (isWriting ? callBack(writer.close(), callback) : callback());
    callBack(writer.closed, (error) => {
      isWriting = false;
      if (error || !stream.writableEnded) destroy(stream, error ?? codes.ERR_STREAM_PREMATURE_CLOSE());
    });
  }
  stream._destroy = (/** @type {unknown} */ error, /** @type {Callback} */ callback) => {
    const endings = [
      isReading && /** @type {NonNullable<typeof reader>} */ (reader).cancel(error),
      isWriting && (error ? /** @type {Writer} */ (writer).abort(error) : /** @type {Writer} */ (writer).close()),
    ];
    if (!isReading && !isWriting) callback(error);
    else callBack(Promise.all(endings), () => callback(error));
  };
  return stream;
}

/** @template T @param {unknown} value @param {new () => T} Class @param {string} name @returns {T} */
function checked(value, Class, name) {
  if (!(value instanceof Class)) throw invalidArgType(name, Class.name, value);
  return value;
}

module.exports = {
  newReadableStreamFromStreamReadable: readableToWeb,
  newWritableStreamFromStreamWritable: writableToWeb,
  newReadableWritablePairFromDuplex: duplexToWeb,
  newStreamReadableFromReadableStream: (/** @type {unknown} */ stream, options = {}) =>
    fromWeb(Readable, { readable: checked(stream, ReadableStream, 'readableStream') }, options),
  newStreamWritableFromWritableStream: (/** @type {unknown} */ stream, options = {}) =>
    fromWeb(Writable, { writable: checked(stream, WritableStream, 'writableStream') }, options),
  newStreamDuplexFromReadableWritablePair(/** @type {unknown} */ pair = {}, options = {}) {
    validateObject(pair, 'pair');
    const readable = checked(pair.readable, ReadableStream, 'pair.readable');
    return fromWeb(Duplex, { readable, writable: checked(pair.writable, WritableStream, 'pair.writable') }, options);
  },
};
