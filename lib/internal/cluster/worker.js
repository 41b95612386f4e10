// One process of a cluster, as its primary or it itself sees it, and the notes that the two exchange.

const EventEmitter = require('events');

/** Node's own variable would make the host under a worker join a cluster too. */
const WORKER_VARIABLE = 'MINIRT_CLUSTER_WORKER';
/** A message whose `cmd` starts with `NODE_` is kept from `message` listeners. */
const COMMAND = 'NODE_MINIRT_CLUSTER';

/**
 * @typedef {InstanceType<typeof EventEmitter>} Emitter
 * @typedef {Emitter & { connected: boolean, exitCode?: number | null, signalCode?: string | null, send: Function,
 *   disconnect(): void, kill(signal?: string): void }} Peer
 * @typedef {{ cmd?: string, act: string, key?: string, ticket?: number, options?: Record<string, unknown>,
 *   quota?: number, address?: unknown, bytes?: string, error?: { message: string } }} Note
 * @typedef {{ disconnect(): void, kill(signal: string): void }} Side what differs between the primary's view and the worker's
 */

class Worker extends EventEmitter {
  #side;
  /** @type {boolean | undefined} */
  exitedAfterDisconnect;

  /** @param {{ id?: number, state?: string, process?: Peer }} [options] @param {Side} [side] */
  constructor(options, side) {
    super(undefined);
    this.#side = side;
    this.state = options?.state ?? 'none';
    this.id = options?.id ?? 0;
    this.process = /** @type {Peer} */ (options?.process);
    for (const event of ['error', 'message']) {
      this.process?.on(event, (/** @type {unknown[]} */ ...args) => this.emit(event, ...args));
    }
  }

  /** @param {...unknown} args */
  send(...args) {
    return this.process.send(...args);
  }

  isConnected() {
    return this.process.connected;
  }

  isDead() {
    return (this.process.exitCode ?? this.process.signalCode ?? undefined) !== undefined;
  }

  disconnect() {
    this.exitedAfterDisconnect = true;
    this.#side?.disconnect();
    return this;
  }

  destroy(signal = 'SIGTERM') {
    this.#side?.kill(signal);
  }

  /** @param {string} [signal] */
  kill(signal) {
    this.destroy(signal);
  }
}

/** A peer that has gone misses the note, and its `disconnect` says so. @param {Peer} peer @param {Note} note @param {unknown} [handle] @param {(error: unknown) => void} [done] */
const tell = (peer, note, handle, done = () => {}) => peer.send({ cmd: COMMAND, ...note }, handle, done);

/** @param {Peer} peer @param {Record<string, (note: Note, handle: never) => void>} acts */
const obey = (peer, acts) =>
  peer.on('internalMessage', (/** @type {Note} */ note, /** @type {never} */ handle) => {
    if (note.cmd === COMMAND) acts[note.act](note, handle);
  });

module.exports = { WORKER_VARIABLE, Worker, obey, tell };
