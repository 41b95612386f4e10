// The host's streams and iterators, as the guest gets them.

const { ignore, ownBytes } = require('internal/embed/live/ports');

/** @typedef {import('./ports').Port} Port */

const webStreams = () => require('internal/webstreams/core');

/** @param {Port} port @param {string} operation @param {unknown} reason which may be something that cannot cross */
async function stop(port, operation, reason) {
  try {
    await port(operation, reason);
  } catch (error) {
    if (/** @type {{ code?: string }} */ (error).code !== 'ERR_MINIRT_NOT_CLONEABLE') throw error;
    await port(operation);
  }
}

/** @param {Port} port */
function readableOver(port) {
  let isCancelled = false;
  return new (webStreams().ReadableStream)(
    {
      async pull(controller) {
        const [isDone, chunk] = await port('next');
        if (isCancelled) return;
        if (isDone) controller.close();
        else controller.enqueue(chunk);
      },
      cancel(reason) {
        isCancelled = true;
        return stop(port, 'return', reason);
      },
    },
    { highWaterMark: 0 },
  );
}

/** @param {Port} port */
const writableOver = (port) =>
  new (webStreams().WritableStream)({
    write: async (chunk) => void (await port('write', ownBytes(chunk))),
    close: async () => void (await port('close')),
    abort: (reason) => stop(port, 'abort', reason),
  });

/** @param {(operation: string, argument: unknown) => Promise<unknown[]>} port */
function iteratorOver(port) {
  /** @param {string} operation */
  const method = (operation) => async (/** @type {unknown} */ argument) => {
    const [done, value] = await port(operation, argument);
    return { value, done };
  };
  return Object.create({
    next: method('next'),
    return: method('return'),
    throw: method('throw'),
    [Symbol.asyncIterator]() {
      return this;
    },
  });
}

/** @param {Port} port */
function iterableOver(port) {
  function iterate() {
    /** @type {Promise<Record<string, (argument: unknown) => Promise<IteratorResult<unknown>>>>} */
    const opening = port('open');
    opening.catch(ignore);
    return iteratorOver(async (operation, argument) => {
      const { done, value } = await (await opening)[operation](argument);
      return [done, value];
    });
  }
  return Object.create({ [Symbol.asyncIterator]: iterate });
}

module.exports = { iterableOver, iteratorOver, readableOver, stop, writableOver };
