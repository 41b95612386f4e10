const { AsyncResource } = require('internal/async_hooks/resource');
const { runningScope } = require('internal/async_hooks/scopes');
const { AsyncLocalStorage } = require('internal/async_hooks/storage');

module.exports = {
  AsyncLocalStorage,
  createHook: (/** @type {Record<string, unknown>} */ callbacks) =>
    new (require('internal/async_hooks/hook').AsyncHook)(callbacks),
  executionAsyncId: () => runningScope().id,
  triggerAsyncId: () => runningScope().triggerId,
  executionAsyncResource: () => runningScope().resource,
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0, PROMISE: 27 }),
  AsyncResource,
};
