/** Addresses and ports, for TCP and UDP alike. */
import { t } from '../runtime/core/codecs.ts';
import { checkConnect } from '../runtime/policy/network.ts';
import { hasResolved } from './dns.ts';
import type { Env } from './env.ts';

export interface Endpoint {
  address: string;
  family: string;
  port: number;
}

/** `name` is what `address` was looked up from. It counts only if the host gave that answer. */
export const checkedPeer = (env: Env, address: string, port: number, name: string): string =>
  checkConnect(env, address, port, hasResolved(env, name, address) ? name : address);

export const port = {
  wire: 'data',
  parse: (value: unknown) => Math.min(t.uint32.parse(value), 65_536),
} as typeof t.uint32;
