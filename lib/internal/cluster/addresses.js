// The addresses that a primary holds for its workers. It accepts each connection, and passes it to the next with room.

const { tell } = require('internal/cluster/worker');
const { Queue } = require('internal/queue');

/** @typedef {import('internal/cluster/worker').Peer} Peer */
/** @typedef {InstanceType<typeof import('internal/net/socket').Socket>} Socket */

/** @type {Map<string, SharedAddress>} */
const held = new Map();

class SharedAddress {
  /** The next to be served is first. @type {Peer[]} */
  users = [];
  #key;
  /** How many connections each user has been passed, and may be in all. @type {Map<Peer, { passed: number, quota: number }>} */
  #accounts = new Map();
  /** The connections that no user has room for. @type {InstanceType<typeof Queue<Socket>>} */
  #waiting = new Queue();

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
          .createServer({ pauseOnConnect: true }, (/** @type {Socket} */ socket) => {
            this.#waiting.put(socket);
            this.#passWaiting();
          })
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

  #passWaiting() {
    for (let full = 0; this.#waiting.length > 0 && full < this.users.length; full++) {
      const next = /** @type {Peer} */ (this.#next());
      const account = this.#accounts.get(next);
      if (account === undefined || account.passed >= account.quota) continue;
      const socket = this.#waiting.take();
      account.passed++;
      full = -1;
      tell(next, { act: 'connection', key: this.#key }, socket, (error) => error && socket.destroy());
    }
  }

  /** @param {Peer} user @param {number} quota */
  allow(user, quota) {
    if (!this.users.includes(user)) return;
    this.#accounts.set(user, { passed: this.#accounts.get(user)?.passed ?? 0, quota });
    this.#passWaiting();
  }

  /** @param {Peer} user */
  release(user) {
    this.users = this.users.filter((each) => each !== user);
    this.#accounts.delete(user);
    if (this.users.length > 0 || held.get(this.#key) !== this) return;
    held.delete(this.#key);
    this.holder.close();
    while (this.#waiting.length > 0) this.#waiting.take().destroy();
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

/** @param {Peer} user @param {import('internal/cluster/worker').Note} note */
const allow = (user, { key = '', quota = Infinity }) => held.get(key)?.allow(user, quota);

module.exports = { allow, release, share };
