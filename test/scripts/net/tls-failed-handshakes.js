const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');
const { failureOf, identity, listen } = require('./fixtures/network.js');

async function connectTo(onConnection) {
  const server = net.createServer((socket) => socket.once('data', () => onConnection(socket)));
  console.log((await failureOf(tls.connect(await listen(server)))).code);
  server.close();
}

(async () => {
  await connectTo((socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
  await connectTo((socket) => socket.end());
  await connectTo((socket) => socket.resetAndDestroy());

  const server = tls.createServer({ ...identity(), handshakeTimeout: 500 });
  const target = await listen(server);
  for (const act of [(socket) => socket.write('GET / HTTP/1.1\r\n\r\n'), (socket) => socket.end(), () => {}]) {
    const socket = net.connect(target).on('error', () => {});
    act(socket);
    console.log((await once(server, 'tlsClientError'))[0].code);
    socket.destroy();
  }
  await once(server.close(), 'close');
  console.log((await failureOf(tls.connect(target))).code);
  for (const options of [{ key: 'nonsense' }, { cert: 7 }, { minVersion: 'TLSv9' }, { ciphers: 'none such' }]) {
    try {
      tls.createSecureContext(options);
    } catch (error) {
      console.log(error.code);
    }
  }
})();
