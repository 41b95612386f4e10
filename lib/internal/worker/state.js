// What this thread knows of itself. `internal/main/worker` fills it in before anything else reads it.

/** @typedef {InstanceType<typeof import('internal/messaging').MessagePort>} Port */

const thread = {
  isMainThread: true,
  isInternalThread: false,
  threadId: 0,
  threadName: '',
  /** @type {Port | null} */
  parentPort: null,
  /** @type {unknown} */
  workerData: null,
  /** @type {Record<string, number>} */
  resourceLimits: {},
};

/** @type {Map<unknown, unknown>} */
const environmentData = new Map();

module.exports = { SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'), environmentData, thread };
