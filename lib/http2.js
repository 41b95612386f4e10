// HTTP/2 runs in the guest, over `net` and `tls`. Clients of HTTP/1 such as superagent load this only for its constants.

const { defineLazy, defineLazyExports } = require('internal/lazy');

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  'internal/http2/client': ['connect'],
  'internal/http2/headers': ['sensitiveHeaders'],
  'internal/http2/request': ['Http2ServerRequest'],
  'internal/http2/response': ['Http2ServerResponse'],
  'internal/http2/server': ['createSecureServer', 'createServer', 'performServerHandshake'],
  'internal/http2/settings': ['getDefaultSettings', 'getPackedSettings', 'getUnpackedSettings'],
};
defineLazyExports(module.exports, LAZY_EXPORTS, () => true);
defineLazy(module.exports, 'constants', () => Object.freeze(internalBinding('http').http2Constants()));
