/**
 * `fetch` in a durable guest. A request is a question and its response is a series of events, so `lib`'s reads are
 * served from what those have brought. A body is taken in full whether or not the guest reads it, as it may do so only
 * after a pause. An upload is sent once it is whole, so that a replay can check all of it.
 */
import type { Env } from '../../../builtins/env.ts';
import { type GivenRequest, openExchange } from '../../../builtins/fetch.ts';
import type { Exchange } from '../../../builtins/fetch-exchange.ts';
import { asHalt, codedError, errorData } from '../../core/errors.ts';
import { type Resource, ResourceTable } from '../../core/resources.ts';
import type { Guest } from '../../guest/guest.ts';
import type { HopHead } from '../../http/hop.ts';
import type { Answer } from './arrivals.ts';
import { joined, NO_BYTES } from './bytes.ts';
import { type Entry, Event } from './format.ts';
import type { Questions } from './questions.ts';
import { fingerprintOf, load, store } from './values.ts';

export interface FetchOwner {
  readonly questions: Pick<Questions, 'fetch' | 'fetching'>;
  readonly pacer: { arrive(answer: Answer): void };
}

type Complete = (error: unknown, result?: unknown) => void;

const CHUNK_OVERHEAD_BYTES = 128;
const CANCELED = errorData(codedError(Error, 'ECANCELED', 'The request was canceled'));

/** Headers are left out, since `lib` adds its own. So is a body with a boundary, which `lib` makes up. */
function fingerprintOfRequest({ method, url, headers }: GivenRequest, body = NO_BYTES): Uint8Array {
  const isForm = headers.some(([name = '', value = '']) => /^content-type:multipart\//i.test(`${name}:${value}`));
  return fingerprintOf([method, url, new Uint8Array(isForm ? NO_BYTES : body).buffer]);
}

/** A replay has no connections, so the guest must not be able to tell from its files' limit that there are any. */
function withOwnHandles(env: Env): Env {
  const { budget, fetch, grants, lookup } = env;
  const resources = new ResourceTable(budget.limits.handles, () => {});
  const states = new Map<unknown, unknown>();
  const own = { budget, fetch, grants, lookup, resources, guard: (work) => env.guard(work) } as Env;
  own.state = <T>(create: (env: Env) => T) =>
    (states.has(create) ? states : states.set(create, create(own))).get(create) as T;
  env.resources.closeAtEnd({ close: () => resources.closeAll() });
  return own;
}

export class Fetch implements Resource {
  readonly #guest: Guest;
  readonly #owner: FetchOwner;
  readonly #open: Map<number, Fetch>;
  #unsent: GivenRequest | undefined;
  #promise = 0;
  #exchange: Exchange | undefined;
  #head: HopHead | undefined;
  /** Of the upload until it is sent, and then of the response. */
  #chunks: Uint8Array[] = [];
  #heldBytes = 0;
  /** Null once the body is whole. */
  #failure: unknown;
  #waiting: (() => boolean) | undefined;

  /** `open` has those that have been sent and not closed, by the numbers of their promises. */
  constructor(guest: Guest, owner: FetchOwner, open: Map<number, Fetch>, request: GivenRequest) {
    this.#guest = guest;
    this.#owner = owner;
    this.#open = open;
    if (request.isStreamed) this.#unsent = request;
    else this.#send(request, request.body);
  }

  /** Gives whether more is wanted. */
  write(chunk: Uint8Array | undefined): boolean {
    const request = this.#unsent;
    if (request === undefined) return false;
    if (chunk !== undefined) this.#hold(chunk);
    else {
      this.#unsent = undefined;
      this.#send({ ...request, isStreamed: false }, this.#takeChunks() ?? NO_BYTES);
    }
    return true;
  }

  head(complete: Complete): void {
    this.#when(complete, () => this.#head);
  }

  read(complete: Complete): void {
    const hasPart = () => this.#head !== undefined && (this.#chunks.length > 0 || this.#failure === null);
    this.#when(complete, () => (hasPart() ? this.take() : undefined));
  }

  take(): { chunk: Uint8Array | undefined; isLast: boolean } {
    return { chunk: this.#head && this.#takeChunks(), isLast: this.#failure === null };
  }

  hear({ kind, data }: Entry): void {
    if (kind === Event.chunk) this.#hold(data);
    else if (kind === Event.response) {
      const [status, statusText, headers, isEncoded] = load<[number, string, string[], boolean]>(data);
      this.#head = { status, statusText, headers, isEncoded };
    } else this.#failure = kind === Event.rejected ? load(data) : null;
    if (this.#waiting?.()) this.#waiting = undefined;
  }

  close(): void {
    this.#open.delete(this.#promise);
    this.#owner.questions.fetching.delete(this.#promise);
    this.#exchange?.close();
    this.#exchange = undefined;
    this.#unsent = undefined;
    this.#takeChunks();
    this.#failure = CANCELED;
    if (this.#guest.ending === undefined) this.#waiting?.();
  }

  #when(complete: Complete, result: () => unknown): void {
    if (this.#waiting !== undefined) {
      complete(errorData(codedError(Error, 'ERR_INVALID_STATE', 'A read is already under way')));
      return;
    }
    const attempt = () => {
      const found = this.#failure === CANCELED ? undefined : result();
      if (found !== undefined) complete(null, found);
      else if (this.#failure) complete(this.#failure);
      else return false;
      return true;
    };
    if (!attempt()) this.#waiting = attempt;
  }

  #hold(chunk: Uint8Array): void {
    this.#guest.budget.charge(chunk.length + CHUNK_OVERHEAD_BYTES);
    this.#heldBytes += chunk.length + CHUNK_OVERHEAD_BYTES;
    this.#chunks.push(chunk);
  }

  #takeChunks(): Uint8Array | undefined {
    const chunks = this.#chunks;
    this.#guest.budget.refund(this.#heldBytes);
    this.#heldBytes = 0;
    this.#chunks = [];
    return chunks.length < 2 ? chunks[0] : joined(chunks);
  }

  #send(request: GivenRequest, body: Uint8Array | undefined): void {
    const description = `${request.method} ${request.url.slice(0, 200)}`;
    const [promise, isNew] = this.#owner.questions.fetch(fingerprintOfRequest(request, body), description);
    this.#promise = promise;
    this.#open.set(promise, this);
    if (!isNew) return;
    // A refusal is part of the answer too, so a replay does not depend on the grants that it is given.
    const fail = (error: unknown) => this.#arrive(Event.rejected, store(errorData(error)));
    try {
      this.#exchange = openExchange(this.#guest.state(withOwnHandles), { ...request, body });
      this.#receive(this.#exchange).catch(fail);
    } catch (error) {
      if (asHalt(error)) throw error;
      fail(error);
    }
  }

  #arrive(kind: number, data: Uint8Array): void {
    if (this.#failure === CANCELED) return;
    if (kind === Event.fulfilled || kind === Event.rejected) this.#owner.questions.fetching.delete(this.#promise);
    this.#owner.pacer.arrive({ kind, promise: this.#promise, data });
  }

  async #receive(exchange: Exchange): Promise<void> {
    const { status, statusText, headers, isEncoded } = await exchange.head();
    this.#arrive(Event.response, store([status, statusText, headers, isEncoded]));
    for (let isLast = false; !isLast; ) {
      const part = await exchange.read();
      if (part.chunk !== undefined) this.#arrive(Event.chunk, part.chunk);
      isLast = part.isLast;
    }
    this.#arrive(Event.fulfilled, store(undefined));
  }
}
