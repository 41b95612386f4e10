const { validateHeaderName, validateHeaderValue } = require('internal/http/fields');
const { OutgoingMessage } = require('internal/http/outgoing');

module.exports = { OutgoingMessage, validateHeaderName, validateHeaderValue };
