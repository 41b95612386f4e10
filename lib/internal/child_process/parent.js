// The forked child's end of its channel.

const { attachChannel } = require('internal/child_process/channel');
const { getFlag } = require('internal/process/start');

/** The channel keeps the child alive only while something listens to it. */
function connectToParent() {
  const channel = attachChannel(process, internalBinding('children').openParentChannel(), getFlag('channel'), () => {});
  /** @param {unknown} name */
  const isOfChannel = (name) => name === 'message' || name === 'disconnect';
  process.on('newListener', (/** @type {unknown} */ name) => isOfChannel(name) && channel.refCounted());
  process.on('removeListener', (/** @type {unknown} */ name) => isOfChannel(name) && channel.unrefCounted());
  require('internal/watch/loaded').reportModulesIfWatched();
  if (process.env[require('internal/cluster/worker').WORKER_VARIABLE] !== undefined) require('cluster');
}

module.exports = { connectToParent };
