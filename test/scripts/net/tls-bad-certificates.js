const { once } = require('node:events');
const tls = require('node:tls');
const { ca, failureOf, identity, listen } = require('./fixtures/network.js');

async function attempt(name, options) {
  const server = tls.createServer(identity(name), (socket) => {
    socket.on('data', () => console.log('the secret reached the server')).on('error', () => {});
  });
  const target = { ...(await listen(server)), ...options };
  const refused = tls.connect(target);
  refused.write('secret');
  const error = await failureOf(refused);
  const lenient = tls.connect({ ...target, rejectUnauthorized: false });
  await once(lenient, 'secureConnect');
  console.log(name, error.code, error.reason, lenient.authorized, lenient.authorizationError);
  lenient.destroy();
  await once(server.close(), 'close');
}

(async () => {
  await attempt('self-signed');
  await attempt('localhost');
  await attempt('expired', { ca });
  await attempt('other', { ca });
  await attempt('other', { ca, servername: 'a.b.other.test' });
  await attempt('localhost', { ca, checkServerIdentity: () => Object.assign(new Error('pin'), { code: 'PINNED' }) });
})();
