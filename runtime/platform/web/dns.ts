import type * as node from '../node/dns.ts';
import { needsMachine } from './machine.ts';

export const systemLookup = needsMachine('Looking up a host name');
export const systemLookupService = needsMachine('dns.lookupService');
export const systemNameServers = needsMachine('dns.getServers');
export const askNameServers: typeof node.askNameServers = needsMachine('Asking a name server');
