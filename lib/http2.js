// HTTP/2 is not supported. HTTP/1 clients such as superagent read its constants as they load.

const { defineLazy } = require('internal/lazy');

module.exports = require('internal/modules/missing').missingModule('http2');
defineLazy(module.exports, 'constants', internalBinding('http').http2Constants, false);
