const { normalizeArgs } = require('internal/http/client_options');
const { defineLazy } = require('internal/lazy');

/** @param {...any} args */
function request(...args) {
  const [options, callback] = normalizeArgs(args);
  options._defaultAgent = module.exports.globalAgent;
  return new (require('internal/http/client_request').ClientRequest)(options, callback);
}

/** @param {any} [url] @param {any} [options] @param {any} [callback] */
function get(url, options, callback) {
  return request(url, options, callback).end();
}

/** @param {any} [options] @param {any} [listener] */
function createServer(options, listener) {
  return new (require('internal/http/secure_server').Server)(options, listener);
}

/** @type {Record<string, any>} */
module.exports = { createServer, get, request };
defineLazy(module.exports, 'Agent', () => require('internal/http/secure_agent').Agent);
defineLazy(module.exports, 'globalAgent', () => require('internal/http/secure_agent').globalAgent);
defineLazy(module.exports, 'Server', () => require('internal/http/secure_server').Server);
