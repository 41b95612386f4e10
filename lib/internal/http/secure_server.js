const { defineServer } = require('internal/http/server');
const { Server: TlsServer } = require('internal/tls/server');

/** @this {Emitter} @param {Error} error @param {unknown} socket */
function reportAsClientError(error, socket) {
  this.emit('clientError', error, socket);
}

const Server = defineServer(
  TlsServer,
  (options) => ({ ALPNProtocols: ['http/1.1'], ...options }),
  (listener) => ({ secureConnection: listener, tlsClientError: reportAsClientError }),
);

module.exports = { Server };
