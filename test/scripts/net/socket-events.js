const { once } = require('node:events');
const net = require('node:net');
const { listen, text } = require('./fixtures/network.js');

(async () => {
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    let heard = '';
    socket.on('data', (data) => (heard += data)).on('end', () => socket.end(`after your end: ${heard}`));
  });
  const target = await listen(server);
  const socket = net.connect(target);
  for (const event of ['connectionAttempt', 'connect', 'ready', 'finish', 'end', 'close']) {
    socket.on(event, () => console.log(event, socket.readyState, socket.pending));
  }
  socket.on('connect', () => console.log(socket.remotePort === target.port, socket.localAddress, socket.remoteFamily));
  socket.write('6869', 'hex');
  socket.end(' é');
  console.log(socket.bytesWritten, await text(socket));
  await once(server.close(), 'close');
  console.log(socket.bytesRead, socket.bytesWritten, server.address(), server.listening);
})();
