import { unsupported } from '../../core/errors.ts';
import { builtin } from './builtin.ts';

type Address = { address: string; family: 4 | 6 };

/** The guest has Linux's numbers for these flags on every host. */
const HINTS = { V4MAPPED: 8, ALL: 16, ADDRCONFIG: 32 } as const;

export function systemLookup(name: string, { family = 0, hints: wanted = 0 }): Promise<Address[]> {
  const dns = builtin('dns');
  let hints = 0;
  for (const [flag, bit] of Object.entries(HINTS)) if (wanted & bit) hints |= dns[flag as keyof typeof HINTS];
  return dns.promises.lookup(name, { family, hints, all: true, verbatim: true }) as Promise<Address[]>;
}

export const systemLookupService = (address: string, port: number) =>
  builtin('dns').promises.lookupService(address, port);

export const systemNameServers = (): string[] => builtin('dns').getServers();

export interface Question {
  /** A method of Node's resolver. */
  method: string;
  name: string;
  ttl: boolean;
  timeout: number;
  tries: number;
  maxTimeout?: number;
  /** The system's, if left out. */
  servers?: string[];
  localAddresses?: string[];
}

export function askNameServers({ method, name, ttl, servers, localAddresses, ...limits }: Question) {
  const resolver = new (builtin('dns').promises.Resolver)(limits);
  const ask = Reflect.get(resolver, method);
  if (ask === undefined) throw unsupported(`On this Node, dns.${method}()`);
  if (servers) resolver.setServers(servers);
  if (localAddresses) resolver.setLocalAddress(...localAddresses);
  return { answer: ask.call(resolver, name, { ttl }) as Promise<unknown>, cancel: () => resolver.cancel() };
}
