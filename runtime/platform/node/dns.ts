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
