// There is no V8 under a guest, so most of this module throws the unsupported-API error.

const { defineLazy } = require('internal/lazy');

module.exports = /** @type {object} */ (require('internal/modules/missing').missingModule('v8'));
defineLazy(module.exports, 'promiseHooks', () => require('internal/async_hooks/promise_hooks'));
