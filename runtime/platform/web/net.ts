import type * as node from '../node/net.ts';
import { needsMachine } from './machine.ts';

export type { HostServer, HostSocket, HostStream } from '../node/net.ts';

export const connectTcp: typeof node.connectTcp = needsMachine('A TCP connection');
export const connectPath: typeof node.connectPath = needsMachine('A socket file');
export const socketOn: typeof node.socketOn = needsMachine('A socket on a descriptor');
export const listen: typeof node.listen = needsMachine('Listening for connections');
export const http2Constants: typeof node.http2Constants = needsMachine('http2.constants');
