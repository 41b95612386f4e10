const tls = require('node:tls');
const { ca, identity, listen, text } = require('./fixtures/network.js');

(async () => {
  const server = tls.createServer({ ...identity(), ca, requestCert: true, rejectUnauthorized: false }, (socket) => {
    const { servername, authorized, authorizationError } = socket;
    socket.end(`${servername} ${authorized} ${authorizationError} ${socket.getPeerCertificate().subject?.CN}`);
  });
  server.addContext('*.other.test', { ...identity('other'), ca });
  const target = { ...(await listen(server)), ca };
  console.log(await text(tls.connect(target)));
  console.log(await text(tls.connect({ ...target, servername: 'www.other.test', ...identity() })));
  console.log(await text(tls.connect({ ...target, servername: 'localhost', ...identity('expired') })));
  server.close();
})();
