// Many packages ask only whether this is the main thread, so the rest loads on first use.

const { defineLazy } = require('internal/lazy');
const { SHARE_ENV, environmentData, thread } = require('internal/worker/state');

module.exports = {
  ...thread,
  SHARE_ENV,
  /** @param {unknown} key */
  getEnvironmentData: (key) => environmentData.get(key),
  /** @param {unknown} key @param {unknown} value */
  setEnvironmentData(key, value) {
    if (value === undefined) environmentData.delete(key);
    else environmentData.set(key, value);
  },
};
defineLazy(module.exports, 'locks', () => require('internal/locks').locks);
defineLazy(module.exports, 'postMessageToThread', () => require('internal/worker/relay').postMessageToThread);
defineLazy(module.exports, 'Worker', () => require('internal/worker/worker').Worker);

const MESSAGING = `BroadcastChannel MessageChannel MessagePort isMarkedAsUntransferable markAsUncloneable
  markAsUntransferable moveMessagePortToContext receiveMessageOnPort`.split(/\s+/);
for (const name of MESSAGING) defineLazy(module.exports, name, () => Reflect.get(require('internal/messaging'), name));
