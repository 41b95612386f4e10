const { once } = require('node:events');
const net = require('node:net');
const { duplexPair } = require('node:stream');
const tls = require('node:tls');
const { ca, identity, listen, text } = require('./fixtures/network.js');

const asServer = (stream) => new tls.TLSSocket(stream, { isServer: true, ...identity() });
const shout = (socket) =>
  socket.on('data', (data) => socket.write(`${data}`.toUpperCase())).on('end', () => socket.end());

async function talk(label, stream) {
  const answer = await text(tls.connect({ socket: stream, ca, servername: 'localhost' }).end(label.repeat(20_000)));
  console.log(answer.slice(0, label.length), answer.length);
}

(async () => {
  const upgrading = net.createServer((socket) => {
    socket.once('data', () => socket.write('go ahead', () => shout(asServer(socket))));
  });
  const plain = net.connect(await listen(upgrading));
  plain.write('STARTTLS');
  await once(plain, 'data');
  await talk('after plain text', plain);
  upgrading.close();

  const [near, far] = duplexPair();
  shout(asServer(far));
  await talk('in memory', near);

  const nested = tls.createServer(identity(), (socket) => shout(asServer(socket)));
  const outer = tls.connect({ ...(await listen(nested)), ca });
  await once(outer, 'secureConnect');
  await talk('inside another', outer);
  nested.close();
})();
