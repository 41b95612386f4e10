const { classOf } = require('internal/class_of');

/**
 * Reactive state and mocks wrap a signal or an event target in a proxy. Node's still work then, since their state is in
 * properties. Private fields are only on the object itself.
 * @param {unknown} value @returns {unknown}
 */
const behindProxy = (value) =>
  classOf(value) === 'Proxy' ? behindProxy(internalBinding('engine').proxyDetails(value).target) : value;

module.exports = { behindProxy };
