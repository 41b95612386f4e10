const { WORKER_VARIABLE, Worker, obey, tell } = require('internal/cluster/worker');
const { clearInterval, setInterval } = require('internal/loop/timers');
const { sharing } = require('internal/net/sharing');

/** @typedef {import('internal/cluster/worker').Note} Note */
/** @typedef {import('internal/net/sharing').Listener} Listener */
/** @typedef {Listener & { received: number }} SharedListener */
/** @typedef {import('internal/net/sharing').Owner} Owner */

const LONGEST_DELAY = 2 ** 31 - 1;

const primary = /** @type {import('internal/cluster/worker').Peer} */ (/** @type {unknown} */ (process));

/** By ticket. @type {Map<number, (note: Note, handle: number) => void>} */
const asked = new Map();
/** By key. @type {Map<string, { listener?: SharedListener, owner: Owner }>} */
const listening = new Map();
/** The same request of each worker gets the same address, even with port 0. A second one here gets another. @type {Set<string>} */
const keysInUse = new Set();
let lastTicket = 0;

/** @param {Record<string, unknown>} options @param {(error: Error | undefined, key: string, address: unknown, handle: number) => void} done */
function ask(options, done) {
  const base = [options.type, options.host ?? options.address ?? options.path, options.port].join(' ');
  let count = 0;
  while (keysInUse.has(`${base} ${count}`)) count++;
  const key = `${base} ${count}`;
  keysInUse.add(key);
  asked.set(++lastTicket, ({ error, address }, handle) => {
    if (error) keysInUse.delete(key);
    done(error && Object.assign(new Error(error.message), error), key, address, handle);
    if (error) return;
    const { port = -1, family } = Object(address);
    const addressType = options.type ?? (options.path ? -1 : family === 'IPv6' && options.host ? 6 : 4);
    const named = options.host ?? options.address ?? options.path ?? null;
    tell(primary, { act: 'listening', address: { addressType, address: named, port } });
  });
  tell(primary, { act: 'share', key, options, ticket: lastTicket });
}

/** @param {string} key */
function release(key) {
  listening.delete(key);
  keysInUse.delete(key);
  tell(primary, { act: 'release', key });
}

/** @type {NonNullable<typeof sharing.bind>} */
function bind(options, owner, done) {
  ask({ ...options }, (error, key, _address, handle) => {
    if (error === undefined) listening.set(key, { owner });
    done(error, handle, () => release(key));
  });
}

/** @type {NonNullable<typeof sharing.listen>} */
function listen(options, owner, done) {
  ask({ ...options }, (error, key, address) => {
    // The host holds nothing for this listener, so a timer keeps the loop alive in its stead.
    const presence = error ? undefined : setInterval(() => {}, LONGEST_DELAY);
    let quota = 0;
    /** @type {SharedListener} */
    const listener = {
      received: 0,
      setRoom(room) {
        if (quota === listener.received + room) return;
        quota = listener.received + room;
        tell(primary, { act: 'quota', key, ...(quota < Infinity && { quota }) });
      },
      address: () => address,
      setRef: (hasRef) => presence?.[hasRef ? 'ref' : 'unref'](),
      close() {
        clearInterval(presence);
        release(key);
      },
    };
    if (error === undefined) listening.set(key, { listener, owner });
    done(error, listener);
  });
}

/** Makes `cluster` the module of a worker. @param {import('internal/cluster/worker').Emitter} cluster */
function join(cluster) {
  async function leave() {
    if (worker.state === 'disconnecting') return;
    worker.state = 'disconnecting';
    worker.exitedAfterDisconnect = true;
    tell(primary, { act: 'leaving' });
    await Promise.all(
      [...listening.values()].map(({ owner }) => new Promise((resolve) => owner.close(() => resolve(0)))),
    );
    if (primary.connected) primary.disconnect();
  }

  function kill() {
    worker.exitedAfterDisconnect = true;
    if (primary.connected) tell(primary, { act: 'leaving' }, undefined, () => process.exit(0));
    else process.exit(0);
  }

  const id = Number(process.env[WORKER_VARIABLE]);
  const worker = new Worker({ id, process: primary, state: 'online' }, { disconnect: leave, kill });
  delete process.env[WORKER_VARIABLE];
  Object.assign(cluster, { worker });
  Object.assign(sharing, { bind, listen });
  primary.once('disconnect', () => {
    worker.emit('disconnect');
    if (!worker.exitedAfterDisconnect) process.exit(0);
  });
  obey(primary, {
    disconnect: leave,
    datagram: ({ key = '', bytes, address }) =>
      listening.get(key)?.owner.emit('message', require('buffer').Buffer.from(bytes, 'base64'), address),
    shared(note, handle) {
      asked.get(Number(note.ticket))?.(note, handle);
      asked.delete(Number(note.ticket));
    },
    /** @param {Note} note @param {Parameters<NonNullable<Listener['onconnection']>>[1] | undefined} handle */
    connection({ key = '' }, handle) {
      const listener = listening.get(key)?.listener;
      if (listener) listener.received++;
      if (listener?.onconnection && handle) listener.onconnection(0, handle);
      else handle?.close();
    },
  });
  tell(primary, { act: 'online' });
}

module.exports = { join };
