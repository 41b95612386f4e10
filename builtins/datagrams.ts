/** UDP. Sending to an address takes the right to connect to it, and hearing from strangers the right to listen. */
import { t } from '../runtime/core/codecs.ts';
import { errorData } from '../runtime/core/errors.ts';
import type { Resource } from '../runtime/core/resources.ts';
import { type HostDatagrams, openDatagrams } from '../runtime/platform/machine.ts';
import { parseHost } from '../runtime/policy/addresses.ts';
import { checkListen } from '../runtime/policy/network.ts';
import { checkedPeer, type Endpoint, port } from './endpoints.ts';
import { type Env, op } from './env.ts';

/** Past this, what arrives before the guest's next turn is dropped, as a full buffer of the kernel's would drop it. */
const MAX_UNDELIVERED = 1024 * 1024;
const MESSAGE_OVERHEAD = 256;
const REMEMBERED_PEERS = 1024;

const peerKey = (address: string, port: number): string => `${parseHost(address)?.bits}:${port}`;

/** Emits `message` with bytes and their sender, and `error`. */
export class DatagramResource implements Resource {
  readonly socket: HostDatagrams;
  /** Undefined while it may hear anyone. Otherwise those that it last sent to. */
  peers: Set<string> | undefined;
  isBound = false;
  /** Takes the error of the call under way, which the host reports as an event. */
  #onFailure: ((error: Error) => void) | undefined;
  #undelivered = 0;

  constructor(env: Env, id: number, socket: HostDatagrams) {
    this.socket = socket;
    socket.on('error', (error) => (this.#onFailure ? this.#onFailure(error) : env.emit(id, 'error', errorData(error))));
    socket.on('message', (bytes, sender) => {
      if (this.#undelivered > MAX_UNDELIVERED || this.peers?.has(peerKey(sender.address, sender.port)) === false)
        return;
      if (this.#undelivered === 0) env.loop.post(this.#onDelivered);
      this.#undelivered += bytes.length + MESSAGE_OVERHEAD;
      env.budget.tally.networkBytes += bytes.length;
      env.emit(id, 'message', bytes, { ...sender });
    });
  }

  readonly #onDelivered = (): void => {
    this.#undelivered = 0;
  };

  bind(address: string | undefined, port: number): void {
    const failures: Error[] = [];
    this.#onFailure = (error) => failures.push(error);
    try {
      this.socket.bind({ address, port, exclusive: true });
    } finally {
      this.#onFailure = undefined;
    }
    if (failures[0] !== undefined) throw failures[0];
    this.isBound = true;
  }

  /** Checks a peer, and lets its answers in. */
  admit(env: Env, address: string, port: number, name: string): string {
    if (!this.isBound)
      throw Object.assign(new Error('EINVAL: the socket is not bound'), { code: 'EINVAL', errno: -22 });
    const checked = checkedPeer(env, address, port, name);
    const { peers } = this;
    peers?.delete(peerKey(checked, port));
    peers?.add(peerKey(checked, port));
    if (peers !== undefined && peers.size > REMEMBERED_PEERS) peers.delete(peers.values().next().value as string);
    return checked;
  }

  close(): void {
    this.socket.close();
  }
}

const resourceOf = (env: Env, id: number): DatagramResource => env.resources.get(id, DatagramResource);

const flag = t.optional(t.boolean);
const peer = t.record({ address: t.path, port, name: t.path });
const NUMBER_SETTERS = ['setTTL', 'setMulticastTTL', 'setRecvBufferSize', 'setSendBufferSize'] as const;

export const datagrams = {
  open: op.acts(
    [t.record({ type: t.oneOf('udp4', 'udp6'), reuseAddr: flag, reusePort: flag, ipv6Only: flag })],
    t.uint32,
    (env, options) => env.resources.addHandle((id) => new DatagramResource(env, id, openDatagrams(options))),
  ),
  bind: op.acts([t.uint32, t.path, port], t.void, (env, id, address, port) =>
    resourceOf(env, id).bind(checkListen(env, address, port), port),
  ),
  /** Gives a socket that only sends a port of the system's choosing. Under a policy it then hears only answers. */
  bindToSend: op.acts([t.uint32], t.void, (env, id) => {
    const resource = resourceOf(env, id);
    if (env.grants.net !== true) resource.peers = new Set();
    resource.bind(undefined, 0);
  }),
  connect: op.acts([t.uint32, peer], t.void, undefined, (env, id, { address, port, name }) => {
    const resource = resourceOf(env, id);
    const checked = resource.admit(env, address, port, name);
    return new Promise((resolve, reject) =>
      resource.socket.connect(port, checked, (error?: Error) => (error ? reject(error) : resolve())),
    );
  }),
  disconnect: op.acts([t.uint32], t.void, (env, id) => resourceOf(env, id).socket.disconnect()),
  /** With no peer, to the one that it is connected to. */
  send: op.acts([t.uint32, t.bytes, t.optional(peer)], t.uint32, undefined, (env, id, bytes, to) => {
    const resource = resourceOf(env, id);
    const { socket } = resource;
    if (to === undefined) socket.remoteAddress();
    const address = to && resource.admit(env, to.address, to.port, to.name);
    env.budget.tally.networkBytes += bytes.length;
    return new Promise((resolve, reject) => {
      const done = (error: Error | null, count: number) => (error ? reject(error) : resolve(count));
      if (to === undefined) socket.send(bytes.slice(), done);
      else socket.send(bytes.slice(), to.port, address, done);
    });
  }),
  endpoint: op.reads([t.uint32, t.oneOf('address', 'remoteAddress')], t.data<Endpoint>(), (env, id, side) => ({
    ...resourceOf(env, id).socket[side](),
  })),
  measure: op.reads(
    [t.uint32, t.oneOf('getRecvBufferSize', 'getSendBufferSize', 'getSendQueueCount', 'getSendQueueSize')],
    t.number,
    (env, id, getter) => resourceOf(env, id).socket[getter](),
  ),
  setNumber: op.acts([t.uint32, t.oneOf(...NUMBER_SETTERS), t.number], t.void, (env, id, setter, value) => {
    resourceOf(env, id).socket[setter](value);
  }),
  setFlag: op.acts(
    [t.uint32, t.oneOf('setBroadcast', 'setMulticastLoopback'), t.boolean],
    t.void,
    (env, id, setter, value) => {
      resourceOf(env, id).socket[setter](value);
    },
  ),
  /** Choosing where packets leave from is like choosing a local address. */
  setMulticastInterface: op.acts([t.uint32, t.path], t.void, (env, id, address) =>
    resourceOf(env, id).socket.setMulticastInterface(checkListen(env, address, 0) as string),
  ),
  /** Joining a group is listening at its address. */
  setMembership: op.acts(
    [t.uint32, t.oneOf('add', 'drop'), t.path, t.optional(t.path), t.optional(t.path)],
    t.void,
    (env, id, change, given, source, local) => {
      const { socket, isBound } = resourceOf(env, id);
      const group = checkListen(env, given, isBound ? socket.address().port : 0) as string;
      if (source === undefined) socket[`${change}Membership`](group, local);
      else socket[`${change}SourceSpecificMembership`](source, group, local);
    },
  ),
  setRef: op.acts([t.uint32, t.boolean], t.void, (env, id, hasRef) => {
    resourceOf(env, id).socket[hasRef ? 'ref' : 'unref']();
    env.resources.keepAlive(id, hasRef);
  }),
};
