/** TCP and Unix sockets. Once open, each is a stream of `streams.ts`. */

import { t } from '../runtime/core/codecs.ts';
import { errorData, unsupported } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import {
  connectPath,
  connectTcp,
  type HostServer,
  type HostSocket,
  listen,
  socketOn,
} from '../runtime/platform/machine.ts';
import { checkListen, checkSocketPath } from '../runtime/policy/network.ts';
import { Descriptor } from '../runtime/vfs/descriptor.ts';
import { checkedPeer, type Endpoint, port } from './endpoints.ts';
import { type Env, op } from './env.ts';
import { addStream, streamOf } from './streams.ts';

/** Emits `listening`, `connection` with a stream's number, and `error`. */
export class Listener implements Resource {
  readonly server: HostServer;
  readonly #env: Env;
  /** Connections that the guest has yet to hear of, and so could not close. */
  readonly #unannounced = new Set<number>();

  constructor(env: Env, id: number, server: HostServer) {
    this.server = server;
    this.#env = env;
    server.on('listening', () => env.emit(id, 'listening'));
    server.on('error', (error) => {
      const { code, errno, syscall } = errorData(error);
      env.emit(id, 'error', { code, errno, syscall });
    });
    server.on('connection', (socket) => {
      let stream: number;
      try {
        stream = addStream(env, () => socket).id;
      } catch {
        // With no handle to spare, the connection is shed, as libuv does when descriptors run out.
        socket.destroy();
        return;
      }
      this.#unannounced.add(stream);
      env.loop.post(() => this.#unannounced.delete(stream));
      env.emit(id, 'connection', stream);
    });
  }

  close(): void {
    for (const stream of this.#unannounced) this.#env.resources.close(stream);
    // Some hosts go on with a `listen` that was under way.
    this.server.close().once('listening', () => this.server.close());
  }
}

export function addListener(env: Env, open: () => HostServer): number {
  const id = env.resources.addHandle((id) => new Listener(env, id, open()));
  env.resources.keepAlive(id, true);
  return id;
}

/** The stream emits `open` once it is connected. */
function addConnection(env: Env, open: () => HostSocket): number {
  const resource = addStream(env, open);
  resource.setOpening(true);
  resource.stream.once('connect', () => {
    resource.emit('open');
    resource.setOpening(false);
  });
  return resource.id;
}

/** The guest's own files have numbers of its own. Any other number is one that the process inherited. */
function inherited(env: Env, fd: number): number {
  if (env.resources.find(fd, Descriptor)) throw unsupported('A socket on a descriptor from fs.open()');
  return fd;
}

const endpoint = t.data<Endpoint | undefined>();
const flag = t.optional(t.boolean);

export const sockets = {
  connect: op.acts(
    [t.path, port, t.path, t.optional(t.path), t.optional(port)],
    t.uint32,
    (env, address, port, name, localAddress, localPort) => {
      const checked = checkedPeer(env, address, port, name);
      const local = localAddress || localPort ? checkListen(env, localAddress, localPort ?? 0) : undefined;
      return addConnection(env, () => connectTcp(checked, port, local, localPort));
    },
  ),
  connectPath: op.acts([t.string], t.uint32, (env, path) => {
    checkSocketPath(env, path);
    return addConnection(env, () => connectPath(path));
  }),
  listen: op.acts(
    [t.optional(t.path), port, t.record({ backlog: t.optional(t.int32), ipv6Only: flag, reusePort: flag })],
    t.uint32,
    (env, address, port, options) => {
      const host = checkListen(env, address, port);
      return addListener(env, () => listen({ ...options, host, port }));
    },
  ),
  listenPath: op.acts(
    [t.string, t.record({ backlog: t.optional(t.int32), readableAll: flag, writableAll: flag })],
    t.uint32,
    (env, path, options) => {
      checkSocketPath(env, path);
      return addListener(env, () => listen({ ...options, path }));
    },
  ),
  adoptDescriptor: op
    .acts([t.int32], t.uint32, (env, fd) => addStream(env, () => socketOn(inherited(env, fd))).id)
    .needs('System', (fd) => `descriptor ${fd}`),
  listenDescriptor: op
    .acts([t.int32, t.int32], t.uint32, (env, fd, backlog) =>
      addListener(env, () => listen({ fd: inherited(env, fd), backlog })),
    )
    .needs('System', (fd) => `descriptor ${fd}`),
  /** Those that have been sent to other processes count too. */
  countConnections: op.reads([t.uint32], t.uint32, undefined, (env, id) => {
    const { server } = env.resources.get(id, Listener);
    return new Promise((resolve, reject) =>
      server.getConnections((error, count) => (error ? reject(error) : resolve(count))),
    );
  }),
  /** The listener emits `drained` once its connections have closed, in other processes too. */
  stopListening: op.acts([t.uint32], t.void, (env, id) => {
    env.resources.keepAlive(id, false);
    env.resources.get(id, Listener).server.close(() => env.emit(id, 'drained'));
  }),
  /** False until the server is bound, true for a path. */
  boundTo: op.reads([t.uint32], t.data<Endpoint | boolean>(), (env, id) => {
    const { server } = env.resources.get(id, Listener);
    const address = server.listening ? server.address() : null;
    return typeof address === 'string' || (address ?? false);
  }),
  setListenerRef: op.acts([t.uint32, t.boolean], t.void, (env, id, hasRef) => {
    env.resources.get(id, Listener).server[hasRef ? 'ref' : 'unref']();
    env.resources.keepAlive(id, hasRef);
  }),
  localEndpoint: op.reads([t.uint32], endpoint, (env, id) => {
    const { localAddress: address, localFamily: family, localPort: port } = streamOf(env, id).stream;
    return address === undefined ? undefined : ({ address, family, port } as Endpoint);
  }),
  remoteEndpoint: op.reads([t.uint32], endpoint, (env, id) => {
    const { remoteAddress: address, remoteFamily: family, remotePort: port } = streamOf(env, id).stream;
    return address === undefined ? undefined : ({ address, family, port } as Endpoint);
  }),
  setNoDelay: op.acts([t.uint32, t.boolean], t.void, (env, id, enable) => {
    streamOf(env, id).stream.setNoDelay?.(enable);
  }),
  setKeepAlive: op.acts([t.uint32, t.boolean, t.int32], t.void, (env, id, enable, delaySeconds) => {
    streamOf(env, id).stream.setKeepAlive?.(enable, delaySeconds * 1000);
  }),
  /** Has the coming close send a reset. */
  reset: op.acts([t.uint32], t.void, (env, id) => {
    const { stream } = streamOf(env, id);
    // The host cannot reset a socket that is shutting down, and would leave it open.
    if (!stream.writableEnded || stream.writableFinished) stream.resetAndDestroy();
  }),
};
