const net = require('node:net');

const server = net.createServer().listen(0, '127.0.0.1', async () => {
  const sockets = ['first', 'second', 'third'].map((name) =>
    net.connect(server.address().port, '127.0.0.1').on('close', () => console.log(name)),
  );
  await Promise.all(sockets.map((socket) => require('node:events').once(socket, 'connect')));
  for (const socket of sockets) socket.destroy();
  server.close();
});
