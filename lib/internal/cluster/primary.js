const { allow, release, share } = require('internal/cluster/addresses');
const { WORKER_VARIABLE, Worker, obey, tell } = require('internal/cluster/worker');
const { nextTick } = require('internal/loop/callbacks');

/** @typedef {InstanceType<typeof Worker>} Member */

const SCHED_NONE = 1;
const SCHED_RR = 2;

/** Makes `emitter` the `cluster` module of a primary. @param {import('internal/cluster/worker').Emitter} emitter */
function lead(emitter) {
  let lastId = 0;
  /** @type {(() => void)[]} */
  const awaitingLastWorker = [];

  /** @param {Record<string, unknown>} [options] */
  function setupPrimary(options) {
    const defaults = { args: process.argv.slice(2), exec: process.argv[1], execArgv: process.execArgv, silent: false };
    cluster.settings = { ...defaults, ...cluster.settings, ...options };
    nextTick(() => emitter.emit('setup', cluster.settings));
  }

  /** @param {Member} worker @param {string} event @param {string} state @param {...unknown} args */
  function announce(worker, event, state, ...args) {
    worker.state = state;
    worker.emit(event, ...args);
    emitter.emit(event, worker, ...args);
  }

  /** A worker is listed until it has both exited and disconnected. @param {Member} worker */
  function noteParting(worker) {
    worker.exitedAfterDisconnect = Boolean(worker.exitedAfterDisconnect);
    if (!worker.isConnected()) release(worker.process);
    if (worker.isConnected() || !worker.isDead()) return;
    delete cluster.workers[worker.id];
    if (Object.keys(cluster.workers).length === 0)
      for (const callback of awaitingLastWorker.splice(0)) nextTick(callback);
  }

  /** @param {Record<string, string>} [env] */
  function fork(env) {
    if (cluster.settings.exec === undefined) setupPrimary();
    const id = ++lastId;
    const { exec, args, ...options } = cluster.settings;
    const child = /** @type {import('internal/cluster/worker').Peer & { kill(signal: string): void }} */ (
      /** @type {Emitter} */ (
        require('internal/child_process/spawn').fork(exec, args, {
          ...options,
          env: { ...process.env, ...env, [WORKER_VARIABLE]: `${id}` },
        })
      )
    );
    const side = {
      disconnect() {
        tell(child, { act: 'disconnect' });
        release(child);
      },
      kill: (/** @type {string} */ signal) => child.kill(signal),
    };
    const worker = new Worker({ id, process: child }, side);
    worker.on('message', (/** @type {unknown[]} */ ...args) => emitter.emit('message', worker, ...args));
    child.once('exit', (/** @type {unknown} */ code, /** @type {unknown} */ signal) => {
      noteParting(worker);
      announce(worker, 'exit', 'dead', code, signal);
    });
    child.once('disconnect', () => {
      noteParting(worker);
      announce(worker, 'disconnect', worker.isDead() ? 'dead' : 'disconnected');
    });
    obey(child, {
      online: () => announce(worker, 'online', 'online'),
      share: (note) => worker.exitedAfterDisconnect || share(child, note),
      listening: ({ address }) => announce(worker, 'listening', 'listening', { ...Object(address), fd: undefined }),
      quota: (note) => allow(child, note),
      release: ({ key }) => release(child, key),
      leaving() {
        worker.exitedAfterDisconnect = true;
      },
    });
    cluster.workers[id] = worker;
    nextTick(() => emitter.emit('fork', worker));
    return worker;
  }

  /** @param {() => void} [callback] */
  function disconnect(callback) {
    const workers = Object.values(cluster.workers);
    if (typeof callback === 'function') workers.length === 0 ? nextTick(callback) : awaitingLastWorker.push(callback);
    for (const worker of workers) if (worker.isConnected()) worker.disconnect();
  }

  const cluster = Object.assign(emitter, {
    workers: /** @type {Record<number, Member>} */ ({}),
    settings: /** @type {Record<string, unknown>} */ ({}),
    SCHED_NONE,
    SCHED_RR,
    schedulingPolicy:
      (process.env.NODE_CLUSTER_SCHED_POLICY ?? (process.platform === 'win32' ? 'none' : 'rr')) === 'none'
        ? SCHED_NONE
        : SCHED_RR,
    setupPrimary,
    setupMaster: setupPrimary,
    fork,
    disconnect,
  });
}

module.exports = { lead };
