/** Wraps the embedder's `fetch` and `lookup` so that they behave alike on the guest's thread and from another. */
import { codedError } from '../core/errors.ts';
import { hopsOver, type OpenHop } from '../http/hop.ts';
import type { Lookup } from '../policy/network.ts';
import type { SandboxOptions } from './types.ts';

export interface NetworkHooks {
  fetch?: OpenHop | undefined;
  lookup?: Lookup | undefined;
}

/** Always asynchronous, so that a guest's thread never stands waiting for it. */
const checkedLookup =
  (lookup: Lookup): Lookup =>
  async (hostname) => {
    const addresses = await lookup(hostname);
    if (Array.isArray(addresses) && addresses.every((address) => typeof address === 'string')) return [...addresses];
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', 'The `lookup` option must give an array of IP addresses');
  };

/** `close` aborts the requests still under way. */
export function networkHooksOf({ fetch, lookup }: SandboxOptions): { hooks: NetworkHooks; close(): void } {
  const hops = fetch && hopsOver(fetch);
  return { hooks: { fetch: hops?.open, lookup: lookup && checkedLookup(lookup) }, close: () => hops?.close() };
}
