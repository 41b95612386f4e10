import type * as node from '../node/datagrams.ts';
import { needsMachine } from './machine.ts';

export type { HostDatagrams } from '../node/datagrams.ts';

export const openDatagrams: typeof node.openDatagrams = needsMachine('A UDP socket');
