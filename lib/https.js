const { normalizeArgs } = require('internal/http/client_options');
const { defineLazy } = require('internal/lazy');

/** @param {...unknown} args */
function request(...args) {
  const [options, callback] = normalizeArgs(args);
  options._defaultAgent = /** @type {HttpAgent} */ (module.exports.globalAgent);
  return new (require('internal/http/client_request').ClientRequest)(options, callback);
}

/** @param {unknown} [url] @param {unknown} [options] @param {unknown} [callback] */
function get(url, options, callback) {
  return request(url, options, callback).end();
}

/** @param {unknown} [options] @param {Callable} [listener] */
function createServer(options, listener) {
  return new (require('internal/http/secure_server').Server)(options, listener);
}

/** @type {Fields} */
module.exports = { createServer, get, request };
defineLazy(module.exports, 'Agent', () => require('internal/http/secure_agent').Agent);
defineLazy(module.exports, 'globalAgent', () => require('internal/http/secure_agent').globalAgent);
defineLazy(module.exports, 'Server', () => require('internal/http/secure_server').Server);
