const { Server, kConnectionsCheckingInterval } = require('internal/http/server');
const { connectionListener: _connectionListener } = require('internal/http/server_connection');
const { ServerResponse } = require('internal/http/server_response');
const { STATUS_CODES } = require('internal/http/status_codes');

module.exports = { STATUS_CODES, Server, ServerResponse, _connectionListener, kConnectionsCheckingInterval };
require('internal/refusals').addRefusals(
  module.exports,
  '_http_server',
  'httpServerPreClose setupConnectionsTracking storeHTTPOptions',
);
