const { once } = require('node:events');
const net = require('node:net');
const tls = require('node:tls');
const { ca, failureOf, identity, listen } = require('./fixtures/network.js');

(async () => {
  const server = tls.createServer({ ...identity(), requestCert: true, rejectUnauthorized: false }, (socket) => {
    console.log('the server learnt of', socket.getPeerCertificate().subject?.CN);
    socket.end();
  });
  const target = await listen(server);
  const cutShort = once(server, 'tlsClientError');
  console.log((await failureOf(tls.connect({ ...target, ...identity('other') }))).code, (await cutShort)[0].code);

  const secureContext = tls.createSecureContext(identity('other'));
  secureContext.context.addCACert(ca);
  const plain = net.connect(target);
  await once(plain, 'connect');
  const socket = new tls.TLSSocket(plain, { secureContext });
  socket._start();
  await once(socket, 'secure');
  const distrust = socket.ssl.verifyError();
  await once(socket.resume(), 'close');
  console.log(distrust);
  server.close();
})();
