// Many programs want only `isIP`, so sockets and the streams under them load on first use.

const { defineLazy } = require('internal/lazy');
const defaults = require('internal/net/defaults');
const { isIP, isIPv4, isIPv6 } = require('internal/net/ip');

/** @param {...unknown} args */
function connect(...args) {
  const normalized = require('internal/net/arguments').normalizeArgs(args);
  const [options] = normalized;
  const socket = new (require('internal/net/socket').Socket)(options);
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(normalized);
}

/** @param {unknown} [options] @param {Callable} [listener] */
function createServer(options, listener) {
  return new (require('internal/net/server').Server)(/** @type {NetOptions} */ (options), listener);
}

const net = {
  _normalizeArgs: (/** @type {unknown[]} */ args) => require('internal/net/arguments').normalizeArgs(args),
  connect,
  createConnection: connect,
  createServer,
  isIP,
  isIPv4,
  isIPv6,
  getDefaultAutoSelectFamily: defaults.getDefaultAutoSelectFamily,
  setDefaultAutoSelectFamily: defaults.setDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout: defaults.getDefaultAutoSelectFamilyAttemptTimeout,
  setDefaultAutoSelectFamilyAttemptTimeout: defaults.setDefaultAutoSelectFamilyAttemptTimeout,
};
defineLazy(net, 'BlockList', () => require('internal/net/block_list').BlockList);
defineLazy(net, 'SocketAddress', () => require('internal/net/socket_address').SocketAddress);
defineLazy(net, 'Server', () => require('internal/net/server').Server);
defineLazy(net, 'Socket', () => require('internal/net/socket').Socket);
defineLazy(net, 'Stream', () => require('internal/net/socket').Socket);

module.exports = /** @type {typeof net & { Server: typeof import('internal/net/server').Server }} */ (net);
