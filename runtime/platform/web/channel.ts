import { needsMachine } from './machine.ts';

export type { Channel, OnChannelEvent, PassedHandle } from '../node/channel.ts';

export const openChannel = needsMachine('A channel between processes');
