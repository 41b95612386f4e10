// A web stream that is transferred to another guest stays behind, and is piped through a port one chunk at a time.

const { MessageChannel, receiveMessageOnPort } = require('internal/messaging');
const { ReadableStream, TransformStream, WritableStream } = require('internal/webstreams/core');

/** @typedef {InstanceType<typeof MessageChannel>['port1']} Port */
/** @typedef {[type: 'chunk' | 'pull' | 'close' | 'error', value?: unknown]} Signal */

/** @param {Port} port @param {Signal} signal */
function sendLast(port, signal) {
  port.postMessage(signal);
  port.close();
}

/** @param {Port} port */
const readableOver = (port) =>
  new ReadableStream(
    {
      start(controller) {
        port.on('message', (/** @type {Signal} */ [type, value]) => {
          port.unref();
          if (type === 'chunk') controller.enqueue(value);
          else if (type === 'close') controller.close();
          else controller.error(value);
        });
        port.unref();
      },
      pull() {
        port.ref();
        port.postMessage(['pull']);
      },
      cancel: (reason) => sendLast(port, ['error', reason]),
    },
    { highWaterMark: 0 },
  );

/** @param {Port} port */
function writableOver(port) {
  let wanted = Promise.withResolvers();
  return new WritableStream({
    start(controller) {
      port.on('message', (/** @type {Signal} */ [type, reason]) => {
        if (type === 'error') controller.error(reason);
        wanted.resolve(undefined);
      });
      port.unref();
    },
    async write(chunk) {
      port.ref();
      await wanted.promise;
      wanted = Promise.withResolvers();
      port.unref();
      try {
        port.postMessage(['chunk', chunk]);
      } catch (error) {
        sendLast(port, ['error', error]);
        throw error;
      }
    },
    close: () => sendLast(port, ['close']),
    abort: (reason) => sendLast(port, ['error', reason]),
  });
}

/** The port from which `streamOver` makes the other guest's stream. @param {object} stream @returns {Port} */
function portFor(stream) {
  const { port1, port2 } = new MessageChannel();
  if (stream instanceof ReadableStream) stream.pipeTo(writableOver(port1)).catch(() => {});
  else if (stream instanceof WritableStream)
    readableOver(port1)
      .pipeTo(stream)
      .catch(() => {});
  else {
    const { readable, writable } = /** @type {InstanceType<typeof TransformStream>} */ (stream);
    const ends = [portFor(readable), portFor(writable)];
    port1.postMessage(ends, ends);
  }
  return port2;
}

/** @param {string} tag @param {object} over */
function streamOver(tag, over) {
  const port = /** @type {Port} */ (over);
  if (tag !== 'TransformStream') return tag === 'ReadableStream' ? readableOver(port) : writableOver(port);
  const [readable, writable] = /** @type {{ message: Port[] }} */ (receiveMessageOnPort(port)).message;
  port.close();
  return Object.defineProperties(new TransformStream(), {
    readable: { value: readableOver(readable) },
    writable: { value: writableOver(writable) },
  });
}

module.exports = { portFor, streamOver };
