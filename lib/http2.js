// HTTP/2 is not supported. HTTP/1 clients such as superagent read its constants as they load.

const { defineLazy } = require('internal/lazy');

const http2 = /** @type {object} */ (require('internal/modules/missing').missingModule('http2'));
defineLazy(http2, 'constants', internalBinding('http').http2Constants, false);

module.exports = http2;
