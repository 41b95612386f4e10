// The addresses that a primary holds for its workers. It accepts each connection, and passes it to the next in turn.

const { tell } = require('internal/cluster/worker');

/** @typedef {import('internal/cluster/worker').Peer} Peer */
/** @typedef {InstanceType<typeof import('internal/net/socket').Socket>} Socket */

/** @type {Map<string, SharedAddress>} */
const held = new Map();

class SharedAddress {
  /** The next to be served is first. @type {Peer[]} */
  users = [];
  #key;

  /** @param {string} key @param {Record<string, unknown>} options of `listen`, or with a `type`, of a UDP socket */
  constructor(key, options) {
    const { promise, resolve, reject } = Promise.withResolvers();
    this.#key = key;
    this.ready = promise;
    this.isDatagrams = options.type !== undefined;
    const exclusive = { ...options, exclusive: true };
    this.holder = this.isDatagrams
      ? require('dgram').createSocket(options).bind(exclusive)
      : require('net')
          .createServer({ pauseOnConnect: true }, (/** @type {Socket} */ socket) => this.#pass(socket))
          .listen(exclusive);
    // The host reads from every socket that it holds, so some datagrams arrive here.
    this.holder.on(
      'message',
      (/** @type {{ toString(encoding: string): string }} */ bytes, /** @type {object} */ address) => {
        const next = this.#next();
        if (next) tell(next, { act: 'datagram', key, bytes: bytes.toString('base64'), address });
      },
    );
    this.holder.once('listening', resolve).on('error', reject);
  }

  #next() {
    this.users.push(...this.users.splice(0, 1));
    return this.users.at(-1);
  }

  /** @param {Socket} socket */
  #pass(socket) {
    const next = this.#next();
    if (next === undefined) return socket.destroy();
    tell(next, { act: 'connection', key: this.#key }, socket, (error) => error && socket.destroy());
  }

  /** @param {Peer} user */
  release(user) {
    this.users = this.users.filter((each) => each !== user);
    if (this.users.length > 0 || held.get(this.#key) !== this) return;
    held.delete(this.#key);
    this.holder.close();
  }
}

/** @param {Peer} user @param {import('internal/cluster/worker').Note} note */
async function share(user, { key = '', options = {}, ticket }) {
  const shared = held.get(key) ?? new SharedAddress(key, options);
  held.set(key, shared);
  shared.users.push(user);
  try {
    await shared.ready;
    const address = shared.holder.address();
    tell(user, { act: 'shared', ticket, address }, shared.isDatagrams ? shared.holder : undefined);
  } catch (error) {
    shared.release(user);
    tell(user, { act: 'shared', ticket, error: { ...Object(error), message: Object(error).message } });
  }
}

/** @param {Peer} user @param {string} [key] all of them, if left out */
function release(user, key) {
  for (const [each, shared] of [...held]) if (each === (key ?? each)) shared.release(user);
}

module.exports = { release, share };
