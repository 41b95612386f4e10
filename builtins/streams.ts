/**
 * Any byte stream that the host holds for a guest: a socket, a child's pipe, standard input. To hand one over, call
 * `addStream` and give its number to `new StreamHandle(id)` in `lib/internal/net/stream_handle.js`.
 */

import { t } from '../runtime/core/codecs.ts';
import { errorData } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import type { HostSocket, HostStream } from '../runtime/platform/machine.ts';
import { byteLength } from '../runtime/platform/native.ts';
import { type Env, op } from './env.ts';

/** What the host spends on a queued write besides its bytes. */
const WRITE_OVERHEAD = 256;
/** How much may wait for the guest's next turn before reading stops. */
const MAX_UNDELIVERED = 256 * 1024;
const READ_SIZE = 64 * 1024;

/** The host gives short text room for the worst case, and measures long text. */
const LONG_TEXT = 64 * 1024;

type Encoding = 'utf8' | 'latin1';

function sizeOf(chunk: string | Uint8Array, encoding: Encoding): number {
  if (typeof chunk !== 'string') return chunk.length;
  return chunk.length < LONG_TEXT ? chunk.length * 3 : byteLength(chunk, encoding);
}

/** Emits `data` with bytes, `end`, `written`, `finished`, and `error` with its fields. */
export class StreamResource implements Resource {
  readonly env: Env;
  readonly id: number;
  /** The host closes such a socket itself. Destroying it too would take it off its server's count twice. */
  wasSentAway = false;
  #stream!: HostSocket;
  #hasRef = true;
  #isReading = false;
  #hasEnded = false;
  #isClosed = false;
  #keepsAlive: boolean | undefined;
  #isOpening = false;
  #isFinishing = false;
  #awaitsWrite = false;
  #undelivered = 0;
  #unreadBytes = 0;
  #queuedBytes = 0;
  #emittedBytes = 0;
  readonly #releases: (() => void)[] = [];

  constructor(env: Env, id: number, stream: HostStream) {
    this.env = env;
    this.id = id;
    this.#attach(stream);
  }

  /** Only sockets have all of this type's members. */
  get stream(): HostSocket {
    return this.#stream;
  }

  get #isSocket(): boolean {
    return 'remoteAddress' in this.#stream;
  }

  /** Whether the stream is open both ways, and the guest, having consumed so many bytes, has no more coming to it. */
  isAtRest(bytesRead: number): boolean {
    const isBusy = this.#isOpening || this.#isFinishing || this.#awaitsWrite || this.#hasEnded;
    return !isBusy && this.#stream.readable && this.#stream.writable && bytesRead === this.#emittedBytes;
  }

  /** Puts a layer such as TLS over the stream, in its place. */
  cover<Layer extends HostStream>(wrap: (stream: HostSocket) => Layer): Layer {
    const plain = this.#stream.off('readable', this.#pump).off('end', this.#onEnd);
    this.whenClosed(() => plain.destroy());
    try {
      const layer = wrap(plain);
      this.#attach(layer);
      return layer;
    } catch (error) {
      // A half-made layer would pass the stream's next error on to no listener.
      plain.destroy();
      throw error;
    }
  }

  whenClosed(release: () => void): void {
    this.#releases.push(release);
  }

  #attach(stream: HostStream): void {
    this.#stream = stream as HostSocket;
    this.#keepsAlive = undefined;
    stream.on('error', this.#onError).on('end', this.#onEnd);
    if (this.#isReading) stream.on('readable', this.#pump);
  }

  /** A connection or handshake in progress keeps the loop alive. */
  setOpening(isOpening: boolean): void {
    this.#isOpening = isOpening;
    this.#updateLiveness();
  }

  setRef(hasRef: boolean): void {
    this.#hasRef = hasRef;
    this.#updateLiveness();
  }

  setReading(isReading: boolean): void {
    this.#isReading = isReading;
    this.#updateLiveness();
    if (!isReading || !this.#stream.read) return;
    if (this.#stream.listenerCount('readable', this.#pump) === 0) this.#stream.on('readable', this.#pump);
    else this.#pump();
  }

  /** Returns how many bytes the host still holds. If there are any, `written` or `error` follows. */
  write(chunk: string | Uint8Array, encoding: Encoding, hasMore: boolean): number {
    const stream = this.#stream;
    const { budget } = this.env;
    const cost = sizeOf(chunk, encoding) + WRITE_OVERHEAD;
    budget.require(cost);
    if (hasMore && stream.writableCorked === 0) stream.cork();
    stream.write(typeof chunk === 'string' ? chunk : chunk.slice(), encoding, this.#onWritten);
    if (!hasMore) stream.uncork();
    if (this.#isSocket)
      budget.tally.networkBytes += typeof chunk === 'string' ? byteLength(chunk, encoding) : chunk.length;
    if (stream.errored) throw stream.errored;
    if (stream.destroyed || stream.writableEnded) {
      throw Object.assign(new Error('write EPIPE'), { errno: -32, code: 'EPIPE', syscall: 'write' });
    }
    const left = stream.writableLength;
    if (left === 0) {
      if (!this.#awaitsWrite) this.#releaseWrites();
      return 0;
    }
    this.#queuedBytes += cost;
    budget.refund(-cost);
    if (!hasMore) {
      this.#awaitsWrite = true;
      this.#updateLiveness();
    }
    return left;
  }

  shutdown(): void {
    if (this.#isFinishing) return;
    this.#isFinishing = true;
    this.#updateLiveness();
    this.#stream.end(() => {
      this.#isFinishing = false;
      this.emit('finished');
      this.#updateLiveness();
    });
  }

  emit(...args: unknown[]): void {
    if (!this.#isClosed) this.env.emit(this.id, ...args);
  }

  close(): void {
    this.#isClosed = true;
    this.#releaseWrites();
    this.env.budget.refund(this.#unreadBytes);
    if (!this.wasSentAway) this.#stream.destroy();
    for (const release of this.#releases) release();
  }

  #releaseWrites(): void {
    if (this.#queuedBytes === 0) return;
    this.env.budget.refund(this.#queuedBytes);
    this.#queuedBytes = 0;
  }

  /** As in libuv: reading counts only with a ref, and an unfinished request always does. */
  #updateLiveness(): void {
    const isBusy = this.#isOpening || this.#isFinishing || this.#awaitsWrite;
    const keepsAlive = isBusy || (this.#hasRef && this.#isReading && !this.#hasEnded);
    if (keepsAlive === this.#keepsAlive || this.#isClosed) return;
    this.#keepsAlive = keepsAlive;
    this.env.resources.keepAlive(this.id, keepsAlive);
    if (keepsAlive) this.#stream.ref?.();
    else this.#stream.unref?.();
  }

  readonly #pump = (): void => {
    const stream = this.#stream;
    while (this.#isReading && !this.#isClosed && this.#undelivered < MAX_UNDELIVERED) {
      const chunk: Uint8Array | null = stream.read();
      if (chunk === null) break;
      this.emit('data', chunk);
      this.#emittedBytes += chunk.length;
      if (this.#isSocket) this.env.budget.tally.networkBytes += chunk.length;
      if (this.#undelivered === 0) this.env.loop.post(this.#onDelivered);
      this.#undelivered += chunk.length;
    }
    const unread = stream.readableLength;
    // A stream that has room takes in more, and says nothing until it is read again.
    const room =
      unread > 0 && unread < stream.readableHighWaterMark ? stream.readableHighWaterMark - unread + READ_SIZE : 0;
    const growth = unread + room - this.#unreadBytes;
    if (growth === 0 || this.#isClosed) return;
    this.#unreadBytes += growth;
    this.env.budget.refund(-growth);
    this.env.guard(() => this.env.budget.require(0));
  };

  readonly #onDelivered = (): void => {
    const wasFull = this.#undelivered >= MAX_UNDELIVERED;
    this.#undelivered = 0;
    if (wasFull) this.#pump();
  };

  readonly #onWritten = (error?: Error | null): void => {
    if (!this.#awaitsWrite || error || this.#stream.writableLength > 0) return;
    this.#awaitsWrite = false;
    this.#releaseWrites();
    this.emit('written');
    this.#updateLiveness();
  };

  readonly #onEnd = (): void => {
    this.#hasEnded = true;
    this.emit('end');
    this.#updateLiveness();
  };

  readonly #onError = (error: Error): void => {
    // A socket's address may be a host path, and the guest knows its own.
    const { address: _, ...fields } = errorData(error);
    if ('syscall' in fields) fields.message = `${fields.syscall} ${fields.code}`;
    this.#hasEnded = true;
    this.#isOpening = this.#awaitsWrite = false;
    this.emit('error', fields);
    this.#updateLiveness();
  };
}

/** Makes the stream from `open` a handle of the guest. `open` runs only if the guest has room for one. */
export function addStream(env: Env, open: () => HostStream): StreamResource {
  return env.resources.get(
    env.resources.addHandle((id) => new StreamResource(env, id, open())),
    StreamResource,
  );
}

export const streamOf = (env: Env, id: number): StreamResource => env.resources.get(id, StreamResource);

const encoding = t.oneOf('utf8', 'latin1');

export const streams = {
  setReading: op.acts([t.uint32, t.boolean], t.void, (env, id, isReading) => streamOf(env, id).setReading(isReading)),
  setRef: op.acts([t.uint32, t.boolean], t.void, (env, id, hasRef) => streamOf(env, id).setRef(hasRef)),
  /** Chunks with `hasMore` wait for the first one without it, and all go out together. */
  write: op.acts([t.uint32, t.stringOrBytes, encoding, t.boolean], t.number, (env, id, chunk, encoding, hasMore) =>
    streamOf(env, id).write(chunk, encoding, hasMore),
  ),
  bytesWritten: op.reads(
    [t.uint32],
    t.number,
    (env, id) => env.resources.find(id, StreamResource)?.stream.bytesWritten ?? 0,
  ),
  shutdown: op.acts([t.uint32], t.void, (env, id) => streamOf(env, id).shutdown()),
};
