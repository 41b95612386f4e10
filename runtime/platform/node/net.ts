import type { Server, Socket, SocketConstructorOpts } from 'node:net';
import { relative } from 'node:path';
import type { Duplex, Readable, Writable } from 'node:stream';
import { builtin } from './builtin.ts';

export type HostSocket = Socket;
export type HostServer = Server;
export type HostStream = Duplex | Readable | Writable;

/**
 * The guest decides when each half closes, and does its own buffering. A smaller buffer here would cost every message
 * two system calls, to stop reading and start again.
 */
export const UNMANAGED = { allowHalfOpen: true, highWaterMark: 16 * 1024 };

/** The kernel takes about 100 bytes of path, so a deep one may fit only in its relative form. */
function shortest(path: string): string {
  const near = path.startsWith('/') && path.length > 100 ? `./${relative(process.cwd(), path)}` : path;
  const chosen = near.length < path.length ? near : path;
  // Older hosts would cut a longer one short, and so reach a different socket.
  if (process.platform !== 'win32' && Buffer.byteLength(chosen) > (process.platform === 'linux' ? 108 : 104)) {
    throw Object.assign(new Error('EINVAL: the socket path is too long'), { code: 'EINVAL', errno: -22 });
  }
  return chosen;
}

export function requireAddress(address: string | undefined): void {
  // The host would look up anything else by itself.
  if (address === undefined || builtin('net').isIP(address) !== 0) return;
  throw Object.assign(new Error('EINVAL: not an IP address'), { code: 'EINVAL', errno: -22 });
}

/** Paused, so that it reads nothing before the guest asks. */
const newSocket = () => new (builtin('net').Socket)(UNMANAGED).pause();

export function connectTcp(host: string, port: number, localAddress?: string, localPort?: number): Socket {
  requireAddress(host);
  return newSocket().connect({ host, port, localAddress, localPort });
}

export const connectPath = (path: string): Socket => newSocket().connect({ path: shortest(path) });

export const socketOn = (fd: number): Socket =>
  new (builtin('net').Socket)({ ...UNMANAGED, fd, pauseOnCreate: true } as SocketConstructorOpts).pause();

export interface ListenOptions {
  fd?: number;
  host?: string | undefined;
  port?: number;
  path?: string;
  backlog?: number;
  ipv6Only?: boolean;
  reusePort?: boolean;
  readableAll?: boolean;
  writableAll?: boolean;
}

/** An older host would ignore the option. */
export function requirePortReuse(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 23 || (major === 23 && minor >= 1) || (major === 22 && minor >= 12)) return;
  throw Object.assign(new Error('ENOTSUP: reusePort needs a later Node'), { code: 'ENOTSUP', errno: -95 });
}

export function listen(options: ListenOptions): Server {
  if (options.reusePort) requirePortReuse();
  requireAddress(options.host);
  const path = options.path === undefined ? {} : { path: shortest(options.path) };
  const server = builtin('net').createServer({ ...UNMANAGED, pauseOnConnect: true });
  return server.listen({ ...options, ...path, exclusive: true });
}

export const http2Constants = (): object => ({ ...builtin('http2').constants });
