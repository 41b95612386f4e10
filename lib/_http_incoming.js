const { IncomingMessage } = require('internal/http/incoming');

module.exports = { IncomingMessage };
require('internal/refusals').addRefusals(module.exports, '_http_incoming', 'readStart readStop');
