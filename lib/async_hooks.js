const { AsyncResource } = require('internal/async_hooks/resource');
const { createHook, runningScope } = require('internal/async_hooks/scopes');
const { AsyncLocalStorage } = require('internal/async_hooks/storage');

module.exports = {
  AsyncLocalStorage,
  createHook,
  executionAsyncId: () => runningScope().id,
  triggerAsyncId: () => runningScope().triggerId,
  executionAsyncResource: () => runningScope().resource,
  asyncWrapProviders: Object.freeze({ __proto__: null, NONE: 0, PROMISE: 27 }),
  AsyncResource,
};
