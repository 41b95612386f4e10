const { validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { METHODS, defaultMaxHeaderSize } = require('internal/http/parser');
const { STATUS_CODES } = require('internal/http/status_codes');
const { defineLazy } = require('internal/lazy');
const { addRefusals } = require('internal/refusals');
const { validateInteger } = require('internal/validators');

/** @param {unknown} [url] @param {unknown} [options] @param {unknown} [callback] */
function request(url, options, callback) {
  return new (require('internal/http/client_request').ClientRequest)(url, options, callback);
}

/** @param {unknown} [url] @param {unknown} [options] @param {unknown} [callback] */
function get(url, options, callback) {
  return request(url, options, callback).end();
}

/** @param {unknown} [options] @param {Callable} [listener] */
function createServer(options, listener) {
  return new (require('internal/http/server').Server)(options, listener);
}

module.exports = {
  METHODS,
  STATUS_CODES,
  createServer,
  validateHeaderName,
  validateHeaderValue,
  get,
  request,
  /** No parser is ever kept idle, so every limit is met. @param {number} max */
  setMaxIdleHTTPParsers: (max) => validateInteger(max, 'max', 1),
  get maxHeaderSize() {
    return defaultMaxHeaderSize();
  },
  get globalAgent() {
    return require('internal/http/agent').globalAgent;
  },
  set globalAgent(agent) {
    require('internal/http/agent').globalAgent = agent;
  },
};

addRefusals(module.exports, 'http', 'setGlobalProxyFromEnv');
defineLazy(module.exports, 'WebSocket', () => require('internal/websocket/websocket').WebSocket);
defineLazy(module.exports, 'CloseEvent', () => require('internal/websocket/events').CloseEvent);
defineLazy(module.exports, 'MessageEvent', () => require('internal/events/message_event').MessageEvent);

const CLASS_FILES = {
  Agent: 'agent',
  ClientRequest: 'client_request',
  IncomingMessage: 'incoming',
  OutgoingMessage: 'outgoing',
  Server: 'server',
  ServerResponse: 'server_response',
};
for (const [name, file] of Object.entries(CLASS_FILES)) {
  defineLazy(module.exports, name, () => require(`internal/http/${file}`)[name]);
}
defineLazy(module.exports, '_connectionListener', () => require('internal/http/server_connection').connectionListener);
