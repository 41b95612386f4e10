// HTTP/2 runs in the guest, over `net` and `tls`. Clients of HTTP/1 such as superagent load this only for its constants.

const { defineLazy } = require('internal/lazy');

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  client: ['connect'],
  headers: ['sensitiveHeaders'],
  request: ['Http2ServerRequest'],
  response: ['Http2ServerResponse'],
  server: ['createSecureServer', 'createServer', 'performServerHandshake'],
  settings: ['getDefaultSettings', 'getPackedSettings', 'getUnpackedSettings'],
};
for (const [file, names] of Object.entries(LAZY_EXPORTS)) {
  for (const name of names) defineLazy(module.exports, name, () => require(`internal/http2/${file}`)[name]);
}
defineLazy(module.exports, 'constants', internalBinding('http').http2Constants);
