import { needsMachine } from './machine.ts';

export type { Channel, OnChannelEvent } from '../node/channel.ts';

const channel = needsMachine('A channel between processes');

export { channel as deserialize, channel as openChannel, channel as serialize };
