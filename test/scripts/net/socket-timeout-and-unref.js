const net = require('node:net');
const { listen } = require('./fixtures/network.js');

const server = net.createServer((socket) => socket.unref());
listen(server).then((target) => {
  const socket = net.connect({ ...target, timeout: 20 }, () => {
    socket.once('timeout', () => {
      console.log('idle, and still', socket.readyState, socket.timeout);
      socket.unref();
      server.unref();
    });
    socket.setTimeout(20);
  });
});
process.on('exit', () => console.log('exits while listening:', server.listening));
