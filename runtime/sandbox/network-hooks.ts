/** Both ends of the embedder's `fetch` and `lookup`, which the guest's thread uses through messages. */
import { codedError, type ErrorData } from '../core/errors.ts';
import { type Hop, type HopHead, type HopRequest, hopsOver, type OpenHop } from '../http/hop.ts';
import type { Lookup } from '../policy/network.ts';
import type { FromGuest, NetworkRequest } from './protocol.ts';
import type { SandboxOptions } from './types.ts';

/** The embedder's end. A hop is known by the number of the request that opened it. */
export class NetworkHooks {
  readonly #lookup: SandboxOptions['lookup'];
  readonly #opener: ReturnType<typeof hopsOver> | undefined;
  readonly #hops = new Map<number, Hop>();

  constructor({ fetch, lookup }: SandboxOptions) {
    this.#lookup = lookup;
    this.#opener = fetch && hopsOver(fetch);
  }

  async answer(request: number, what: NetworkRequest, [subject, chunk]: unknown[]): Promise<unknown> {
    if (what === 'lookup') return this.#lookUp(subject as string);
    if (what === 'open')
      return void this.#hops.set(request, await (this.#opener?.open(subject as HopRequest) as Promise<Hop>));
    const hop = this.#hops.get(subject as number);
    if (what === 'abort') this.#hops.delete(subject as number);
    const result = await hop?.[what](chunk as Uint8Array);
    if (what === 'read' && result === undefined) this.#hops.delete(subject as number);
    return result;
  }

  /** Aborts the requests still under way. */
  close(): void {
    this.#opener?.close();
    this.#hops.clear();
  }

  async #lookUp(hostname: string): Promise<string[]> {
    const lookup = this.#lookup;
    const addresses = await lookup?.(hostname);
    if (Array.isArray(addresses) && addresses.every((address) => typeof address === 'string')) return [...addresses];
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'The `lookup` option must give an array of IP addresses');
  }
}

/** The guest's end. */
export class NetworkClient {
  readonly #post: (message: FromGuest) => void;
  readonly #owner: () => number;
  readonly #waiting = new Map<number, [resolve: (value: never) => void, reject: (error: Error) => void]>();
  #lastRequest = 0;

  constructor(post: (message: FromGuest) => void, owner: () => number) {
    this.#post = post;
    this.#owner = owner;
  }

  get isIdle(): boolean {
    return this.#waiting.size === 0;
  }

  readonly lookup: Lookup = (hostname) => this.#ask(this.#owner(), 'lookup', hostname);

  readonly fetch: OpenHop = async (request) => {
    const owner = this.#owner();
    const hop = this.#lastRequest + 1;
    await this.#ask(owner, 'open', request);
    return {
      head: () => this.#ask<HopHead>(owner, 'head', hop),
      read: () => this.#ask<Uint8Array | undefined>(owner, 'read', hop),
      write: (chunk) => this.#ask(owner, 'write', hop, chunk),
      abort: () => this.#ask(owner, 'abort', hop),
    };
  };

  settle(request: number, succeeded: boolean, value: unknown): void {
    const [resolve, reject] = this.#waiting.get(request) ?? [];
    this.#waiting.delete(request);
    if (succeeded) resolve?.(value as never);
    else reject?.(Object.assign(new Error(), value as ErrorData));
  }

  #ask<T>(owner: number, what: NetworkRequest, ...args: unknown[]): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastRequest, [resolve, reject]);
      this.#post(['network', owner, this.#lastRequest, what, args]);
    });
  }
}
