import { codedError } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import { type Hop, type HopHead, type HopRequest, lengthMismatch } from '../runtime/http/hop.ts';
import { HttpClient } from '../runtime/platform/machine.ts';
import { resolveForConnect } from '../runtime/policy/network.ts';
import { isTimed } from './afford.ts';
import { meterBetweenTurns } from './between-turns.ts';
import type { Env } from './env.ts';

/** What the host spends on a connection or a request, besides the bodies. */
const OVERHEAD_BYTES = 32 * 1024;
const CHUNK_OVERHEAD_BYTES = 256;
/** How far the host reads ahead. A shorter body frees its connection even if the guest never reads it. */
const READ_AHEAD_BYTES = 256 * 1024;

interface BodyPart {
  chunk: Uint8Array | undefined;
  isLast: boolean;
}

const ignore = () => {};

function createClient(env: Env): HttpClient {
  const client = new HttpClient({
    resolve: (host, port) => resolveForConnect(env, host, port),
    meter: isTimed(env.budget) ? meterBetweenTurns(env) : undefined,
    reserveIdle() {
      if (!env.resources.hasFreeHandle || env.budget.availableBytes < 2 * OVERHEAD_BYTES) return undefined;
      env.resources.takeHandle();
      env.budget.charge(OVERHEAD_BYTES);
      return () => {
        env.resources.returnHandle();
        env.budget.refund(OVERHEAD_BYTES);
      };
    },
  });
  env.resources.closeAtEnd(client);
  return client;
}

function joined(chunks: Uint8Array[]): Uint8Array | undefined {
  if (chunks.length < 2) return chunks[0];
  const whole = new Uint8Array(chunks.reduce((total, chunk) => total + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

/** A hop on the guest's account. It holds a handle for as long as the host has work on it. */
export class Exchange implements Resource {
  readonly #env: Env;
  readonly #hop: Promise<Hop>;
  readonly #head: Promise<HopHead>;
  readonly #underWay = new Set<'read' | 'write'>();
  #unsentBytes: number | undefined;
  #isSending: boolean;
  #chunks: Uint8Array[] = [];
  #heldBytes = 0;
  #outcome: 'complete' | Error | undefined;
  #wakeReader = ignore;
  #wakeWriter = ignore;
  #wakePump = ignore;

  constructor(env: Env, request: HopRequest, headBytes: number) {
    const requestBytes = OVERHEAD_BYTES + headBytes + (request.body instanceof Uint8Array ? request.body.length : 0);
    if (!env.resources.hasFreeHandle && env.fetch === undefined) env.state(createClient).closeIdle();
    env.budget.require(requestBytes);
    env.resources.takeHandle();
    env.budget.charge(requestBytes);
    env.budget.tally.networkBytes += requestBytes - OVERHEAD_BYTES;
    this.#env = env;
    this.#unsentBytes = request.length;
    this.#isSending = request.body === 'streamed';
    this.#hop = env.fetch?.(request) ?? env.state(createClient).open(request);
    this.#head = this.#hop.then((hop) => hop.head());
    this.#pump()
      .catch((error) => this.#finish(error instanceof Error ? error : new Error(String(error))))
      .finally(() => {
        env.resources.returnHandle();
        env.budget.refund(requestBytes);
      });
  }

  async #pump(): Promise<void> {
    const { headers } = await this.#head;
    this.#env.budget.tally.networkBytes += headers.reduce((sum, part) => sum + part.length, 0);
    const hop = await this.#hop;
    while (this.#outcome === undefined) {
      if (this.#heldBytes >= READ_AHEAD_BYTES) {
        await new Promise<void>((resolve) => {
          this.#wakePump = resolve;
        });
        continue;
      }
      const chunk = await hop.read();
      if (chunk === undefined) this.#finish('complete');
      else if (this.#outcome === undefined) this.#env.guard(() => this.#hold(chunk));
    }
  }

  #hold(chunk: Uint8Array): void {
    this.#env.budget.charge(chunk.length + CHUNK_OVERHEAD_BYTES);
    this.#heldBytes += chunk.length + CHUNK_OVERHEAD_BYTES;
    this.#env.budget.tally.networkBytes += chunk.length;
    this.#chunks.push(chunk);
    this.#wakeReader();
  }

  #finish(outcome: 'complete' | Error): void {
    if (this.#outcome !== undefined) return;
    this.#outcome = outcome;
    // An answer that comes before the upload has ended leaves a connection that cannot be used again.
    if (outcome !== 'complete' || this.#isSending) this.#hop.then((hop) => hop.abort()).catch(ignore);
    this.#wakeReader();
    this.#wakeWriter();
    this.#wakePump();
  }

  take(): BodyPart {
    const chunk = joined(this.#chunks);
    this.#chunks = [];
    this.#env.budget.refund(this.#heldBytes);
    this.#heldBytes = 0;
    this.#wakePump();
    return { chunk, isLast: this.#outcome === 'complete' };
  }

  async #alone<T>(kind: 'read' | 'write', work: () => Promise<T>): Promise<T> {
    if (this.#underWay.has(kind)) throw codedError(Error, 'ERR_INVALID_STATE', `A ${kind} is already under way`);
    this.#underWay.add(kind);
    try {
      return await work();
    } finally {
      this.#underWay.delete(kind);
    }
  }

  #change(): Promise<void> {
    return new Promise((resolve) => {
      this.#wakeReader = resolve;
    });
  }

  head(): Promise<HopHead> {
    return this.#alone('read', async () => {
      // An embedder's `fetch` may pay no heed to its signal, and the guest must not wait for it.
      const head = await Promise.race([this.#head, this.#outcome ?? this.#change()]);
      if (this.#outcome instanceof Error && (head === undefined || head === this.#outcome)) throw this.#outcome;
      return this.#head;
    });
  }

  read(): Promise<BodyPart> {
    return this.#alone('read', async () => {
      while (this.#chunks.length === 0 && this.#outcome === undefined) await this.#change();
      if (this.#chunks.length === 0 && this.#outcome instanceof Error) throw this.#outcome;
      return this.take();
    });
  }

  /** Resolves to whether more is wanted. */
  write(chunk: Uint8Array | undefined): Promise<boolean> {
    return this.#alone('write', async () => {
      if (!this.#isSending || this.#outcome !== undefined) return false;
      if (this.#unsentBytes !== undefined) this.#unsentBytes -= chunk?.length ?? 0;
      if (chunk === undefined ? this.#unsentBytes : Number(this.#unsentBytes) < 0) {
        this.#finish(lengthMismatch());
        return false;
      }
      this.#isSending = chunk !== undefined;
      this.#env.budget.tally.networkBytes += chunk?.length ?? 0;
      const written = this.#hop.then((hop) => hop.write(chunk));
      await new Promise<void>((resolve) => {
        this.#wakeWriter = resolve;
        // A failure to send is reported with the response, which may have come in spite of it.
        written.then(resolve, () => resolve());
      });
      return this.#outcome === undefined;
    });
  }

  close(): void {
    this.#finish(codedError(Error, 'ECANCELED', 'The request was canceled'));
    this.take();
  }
}
