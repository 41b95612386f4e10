/** A guest's streams and iterators, as the embedder gets them. */
import { ignore, type Port, type Step } from './ports.ts';
import { ownBytes } from './sources.ts';

async function step(port: Port, operation: string, argument?: unknown): Promise<Step> {
  const answer: unknown = await port.use(operation, argument);
  if (!Array.isArray(answer)) throw new TypeError('The guest gave no step of an iteration');
  return [answer[0] === true, answer[1]];
}

/** The guest's own failure to stop is nothing that the one who stops it can act on. */
async function stop(port: Port, operation: string, reason: unknown): Promise<void> {
  // The reason may be something that cannot cross.
  await port.use(operation, reason).catch((error) => error.origin === 'host' && port.use(operation).catch(ignore));
  port.close();
}

export function readableOver(port: Port): ReadableStream {
  let isCancelled = false;
  return new ReadableStream(
    {
      async pull(controller) {
        const [isDone, chunk] = await step(port, 'next').catch((error) => {
          stop(port, 'return', undefined);
          throw error;
        });
        if (isCancelled) return;
        if (!isDone) return controller.enqueue(chunk);
        controller.close();
        port.close();
      },
      cancel(reason) {
        isCancelled = true;
        return stop(port, 'return', reason);
      },
    },
    { highWaterMark: 0 },
  );
}

export const writableOver = (port: Port): WritableStream =>
  new WritableStream({
    write: (chunk) => port.use('write', ownBytes(chunk)),
    close: () => port.use('close').finally(port.close),
    abort: (reason) => stop(port, 'abort', reason),
  });

export function iteratorOver(port: Port): AsyncIterableIterator<unknown> {
  let isDone = false;
  let underWay = 0;
  const method = (operation: string) => async (argument?: unknown) => {
    if (isDone && operation === 'throw') throw argument;
    if (isDone) return { done: true, value: operation === 'return' ? argument : undefined };
    underWay++;
    try {
      const [done, value] = await step(port, operation, argument);
      isDone ||= done;
      return { done, value };
    } finally {
      if (--underWay === 0 && isDone) port.close();
    }
  };
  const iterator = { next: method('next'), return: method('return'), throw: method('throw') };
  const prototype = { ...iterator, [Symbol.asyncIterator]: () => mirror };
  const mirror = Object.create(prototype);
  return mirror;
}

export function iterableOver(port: Port): AsyncIterable<unknown> {
  function iterate(): AsyncIterator<unknown> {
    const opening: Promise<AsyncIterableIterator<unknown>> = port.use('open');
    opening.catch(ignore);
    return iteratorOver({
      async use(operation, argument): Promise<Step> {
        const { done, value } = await (await opening)[operation as 'next'](argument);
        return [done === true, value];
      },
      close: ignore,
    });
  }
  return Object.create({ [Symbol.asyncIterator]: iterate });
}
