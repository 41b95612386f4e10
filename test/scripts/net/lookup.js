const dns = require('node:dns');
const { once } = require('node:events');
const net = require('node:net');
const { listen } = require('./fixtures/network.js');

(async () => {
  console.log(await dns.promises.lookup('127.0.0.1', { all: true }), await dns.promises.lookup('::1'));
  try {
    dns.lookup('127.0.0.1', { family: 5 }, () => {});
  } catch (error) {
    console.log(error.code, error.message);
  }
  const server = net.createServer((socket) => socket.end());
  const { port } = await listen(server);
  const found = ['127.0.0.2', '127.0.0.1'].map((address) => ({ address, family: 4 }));
  const lookup = (_name, _options, answer) => setImmediate(answer, null, found);
  const socket = net.connect({ host: 'own.test', port, lookup });
  socket.on('lookup', console.log).on('connectionAttempt', (address) => console.log('trying', address));
  await once(socket.resume(), 'close');
  await once(server.close(), 'close');
  const [error] = await once(net.connect({ host: 'own.test', port, lookup }), 'error');
  console.log(
    error.name,
    error.code,
    error.errors.map(({ address }) => address),
  );
})();
