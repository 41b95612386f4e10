const { once } = require('node:events');
const net = require('node:net');
const { failureOf, listen } = require('./fixtures/network.js');

(async () => {
  const server = net.createServer((socket) => socket.once('data', () => socket.resetAndDestroy()));
  const target = await listen(server);
  const show = (error) =>
    console.log(error.code, error.syscall, error.address, error.message.replace(target.port, 'PORT'));
  const reset = net.connect(target);
  reset.write('x');
  show(await failureOf(reset));
  show(await failureOf(net.createServer().listen(target)));
  show(await failureOf(net.connect({ ...target, signal: AbortSignal.abort() })));
  await once(server.close(), 'close');
  show(await failureOf(net.connect(target)));
  show(await failureOf(net.connect('./no-such-socket')));
  for (const port of [-1, 65536, {}]) {
    try {
      net.connect({ ...target, port });
    } catch (error) {
      show(error);
    }
  }
})();
