const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const { tmpdir } = require('node:os');
const { text } = require('./fixtures/network.js');

(async () => {
  const folder = fs.mkdtempSync(`${tmpdir()}/é `);
  const socketPath = `${folder}/socket`;
  const server = http.createServer((request, response) =>
    response.end(`${request.url} ${request.socket.remoteAddress}`),
  );
  await once(server.listen(socketPath), 'listening');
  console.log(server.address() === socketPath, fs.statSync(socketPath).isSocket());
  console.log(await text((await once(http.get({ socketPath, path: '/a' }), 'response'))[0]));
  await once(server.close(), 'close');
  console.log(fs.readdirSync(folder));
  fs.rmdirSync(folder);
})();
