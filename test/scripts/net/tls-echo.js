const { once } = require('node:events');
const tls = require('node:tls');
const { ca, identity, listen, text } = require('./fixtures/network.js');

(async () => {
  const server = tls.createServer({ ...identity(), ALPNProtocols: ['two', 'one'] }, (socket) => socket.pipe(socket));
  const socket = tls.connect({ ...(await listen(server)), ca, ALPNProtocols: ['one', 'two'] });
  for (const event of ['connect', 'ready', 'secureConnect', 'end', 'close']) socket.on(event, () => console.log(event));
  socket.write('written before the handshake, ');
  await once(socket, 'secureConnect');
  const { subject, issuerCertificate: issuer, subjectaltname, raw } = socket.getPeerCertificate(true);
  console.log(socket.authorized, socket.alpnProtocol, socket.getProtocol(), socket.getCipher(), socket.remoteAddress);
  console.log(subject, subjectaltname, Buffer.isBuffer(raw), issuer.subject.CN, issuer.issuerCertificate === issuer);
  const echo = await text(socket.end('é'.repeat(500_000)));
  console.log(echo.slice(0, 32), echo.length);
  server.close();
})();
