/** The embedder's own streams, iterators and promises, as a guest works them. None is touched until the guest asks. */
import { codedError } from '../../core/errors.ts';
import { isNodeStream } from '../../values/instances.ts';
import { isBuffer } from '../../values/objects.ts';
import { ignore, type Source, type Step } from './ports.ts';

/** A body made in memory is one chunk, however long. */
const MAX_BODY_CHUNK_BYTES = 256 * 1024;
const PATIENCE_MICROTASKS = 8;

/** A view would bring the whole of its buffer, each time. */
export const ownBytes = (chunk: unknown): unknown =>
  chunk instanceof Uint8Array && chunk.length < chunk.buffer.byteLength && !isBuffer(chunk)
    ? new Uint8Array(chunk)
    : chunk;

function checkUnlocked(stream: { locked: boolean }, name: string): void {
  if (stream.locked) throw codedError(TypeError, 'ERR_INVALID_STATE', `A locked ${name} cannot cross`);
}

export function promiseSource(promise: Promise<unknown>): Source {
  // Its rejection is now the guest's to handle.
  promise.then(undefined, ignore);
  return { operations: { wait: async () => [await promise] } };
}

export function readableSource(stream: ReadableStream): Source & { operations: { next(): Promise<Step> } } {
  checkUnlocked(stream, 'ReadableStream');
  let reader: ReadableStreamDefaultReader | undefined;
  const cancel = (reason: unknown) => (reader ?? stream).cancel(reason);
  return {
    operations: {
      async next(): Promise<Step> {
        reader ??= stream.getReader();
        const { done, value } = await reader.read();
        return [done, ownBytes(value)];
      },
      return: async (reason): Promise<Step> => [true, void (await cancel(reason))],
    },
    drop: cancel,
  };
}

/** What a promise gives if it needs nothing but a few microtasks. */
async function soonOrNever<T>(promise: Promise<T>): Promise<T | undefined> {
  let value: T | undefined;
  promise.then((settled) => (value = settled), ignore);
  for (let round = 0; round < PATIENCE_MICROTASKS && value === undefined; round++) await undefined;
  return value;
}

/** With `isBorrowed`, it is left as it is unless the guest reads it: cancelling an upload may close its connection. */
export function bodySource(body: ReadableStream, isBorrowed: boolean): Source {
  const { operations, drop } = readableSource(body);
  let ahead: Promise<Step> | undefined;
  let hasStarted = false;
  /** The last chunk may come with the end, which saves a short body a trip between threads. */
  async function next(): Promise<Step> {
    hasStarted = true;
    const reading = ahead ?? operations.next();
    ahead = undefined;
    const [isDone, chunk] = await reading;
    if (isDone) return [true, undefined];
    if (!(chunk instanceof Uint8Array)) throw new TypeError('Received non-Uint8Array chunk');
    if (chunk.length > MAX_BODY_CHUNK_BYTES) {
      ahead = Promise.resolve([false, chunk.subarray(MAX_BODY_CHUNK_BYTES)]);
      return [false, ownBytes(chunk.subarray(0, MAX_BODY_CHUNK_BYTES))];
    }
    ahead ??= operations.next();
    return [(await soonOrNever(ahead))?.[0] === true, ownBytes(chunk)];
  }
  return { operations: { ...operations, next }, drop: (reason) => (hasStarted || !isBorrowed) && drop?.(reason) };
}

export function writableSource(stream: WritableStream): Source {
  checkUnlocked(stream, 'WritableStream');
  let writer: WritableStreamDefaultWriter | undefined;
  let isClosing = false;
  const abort = (reason: unknown) => (writer ?? stream).abort(reason);
  return {
    operations: {
      write(chunk) {
        writer ??= stream.getWriter();
        return writer.write(chunk);
      },
      close() {
        isClosing = true;
        return (writer ?? stream).close();
      },
      abort,
    },
    drop: (reason) => isClosing || abort(reason),
  };
}

export function iteratorSource(iterable: AsyncIterable<unknown>): Source {
  let iterator: AsyncIterator<unknown> | undefined;
  let isDone = false;
  async function step(method: 'next' | 'return' | 'throw', argument: unknown): Promise<Step> {
    iterator ??= iterable[Symbol.asyncIterator]();
    if (method === 'throw' && iterator.throw === undefined) {
      await step('return', undefined);
      throw argument;
    }
    const { done = false, value } = (await iterator[method]?.(argument)) ?? { done: true, value: argument };
    isDone ||= done;
    return [Boolean(done), ownBytes(value)];
  }
  return {
    operations: {
      next: (argument) => step('next', argument),
      return: (argument) => step('return', argument),
      throw: (argument) => step('throw', argument),
    },
    drop: () => isDone || step('return', undefined),
  };
}

/** Each `open` gives a new iterator. */
export function iterableSource(iterable: AsyncIterable<unknown>): Source {
  const open = () => {
    const iterator = iterable[Symbol.asyncIterator]();
    return {
      next: (argument: unknown) => iterator.next(argument),
      return(value: unknown) {
        // The iterator of one of Node's streams would first wait for the chunk that it has been asked for.
        if (isNodeStream(iterable)) iterable.destroy();
        return iterator.return?.(value);
      },
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  };
  return { operations: { open } };
}
