import { needsMachine } from './machine.ts';

export const systemLookup = needsMachine('Looking up a host name');
export const systemLookupService = needsMachine('dns.lookupService');
