const { channel } = require('internal/diagnostics/channel');

module.exports = {
  clientSocket: channel('net.client.socket'),
  serverSocket: channel('net.server.socket'),
  listenStart: channel('tracing:net.server.listen:asyncStart'),
  listenEnd: channel('tracing:net.server.listen:asyncEnd'),
  listenError: channel('tracing:net.server.listen:error'),
};
