const { once } = require('node:events');
const http = require('node:http');
const { failureOf, listen } = require('./fixtures/network.js');

(async () => {
  const server = http.createServer();
  const target = await listen(server);
  const impatient = http.get({ ...target, timeout: 20 }).on('timeout', () => impatient.destroy(new Error('gave up')));
  console.log((await failureOf(impatient)).message);
  const aborted = await failureOf(http.get({ ...target, signal: AbortSignal.timeout(20) }));
  console.log(aborted.code, aborted.cause.name);
  server.on('request', (request, response) => {
    if (request.url === '/late') response.setTimeout(20, () => response.writeHead(503).end());
  });
  console.log((await once(http.get({ ...target, path: '/late' }), 'response'))[0].resume().statusCode);
  server.close().closeAllConnections();
})();
