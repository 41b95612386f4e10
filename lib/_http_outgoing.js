const { validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { OutgoingMessage } = require('internal/http/outgoing');

module.exports = { OutgoingMessage, validateHeaderName, validateHeaderValue };
require('internal/refusals').addRefusals(module.exports, '_http_outgoing', 'parseUniqueHeadersOption');
