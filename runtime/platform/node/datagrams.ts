import type { Socket } from 'node:dgram';
import { builtin } from './builtin.ts';
import { requireAddress, requirePortReuse } from './net.ts';

export type HostDatagrams = Socket;

export interface DatagramOptions {
  type: 'udp4' | 'udp6';
  reuseAddr?: boolean;
  reusePort?: boolean;
  ipv6Only?: boolean;
}

/** It takes addresses only, and so has bound, connected or failed by the time that such a call returns. */
export function openDatagrams(options: DatagramOptions): Socket {
  if (options.reusePort) requirePortReuse();
  return builtin('dgram').createSocket({
    ...options,
    lookup(address, _family, answer) {
      requireAddress(address);
      answer(null, address, options.type === 'udp4' ? 4 : 6);
    },
  });
}
