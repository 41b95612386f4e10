// A guest has one thread, so this module answers as Node's does on the main thread.

const EventEmitter = require('events');
const { unsupported } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { addRefusals } = require('internal/refusals');

class Worker extends EventEmitter {
  constructor() {
    super();
    throw unsupported('new Worker()');
  }
}

/** @type {Map<unknown, unknown>} */
const environmentData = new Map();

module.exports = {
  isMainThread: true,
  isInternalThread: false,
  threadId: 0,
  threadName: '',
  parentPort: null,
  workerData: null,
  resourceLimits: {},
  SHARE_ENV: Symbol.for('nodejs.worker_threads.SHARE_ENV'),
  Worker,
  /** @param {unknown} key */
  getEnvironmentData: (key) => environmentData.get(key),
  /** @param {unknown} key @param {unknown} value */
  setEnvironmentData(key, value) {
    if (value === undefined) environmentData.delete(key);
    else environmentData.set(key, value);
  },
  async postMessageToThread() {
    throw unsupported('worker_threads.postMessageToThread()');
  },
};
addRefusals(module.exports, 'worker_threads', 'moveMessagePortToContext');
defineLazy(module.exports, 'locks', () => require('internal/locks').locks);

const MESSAGING = `BroadcastChannel MessageChannel MessagePort isMarkedAsUntransferable markAsUncloneable
  markAsUntransferable receiveMessageOnPort`.split(/\s+/);
for (const name of MESSAGING) defineLazy(module.exports, name, () => Reflect.get(require('internal/messaging'), name));
