const { ClientRequest } = require('internal/http/client_request');

module.exports = { ClientRequest };
