const { once } = require('node:events');
const http = require('node:http');
const { listen, text } = require('./fixtures/network.js');

(async () => {
  let connections = 0;
  const server = http
    .createServer((request, response) => response.end(request.url))
    .on('connection', () => connections++);
  const target = await listen(server);
  const agent = new http.Agent({ keepAlive: true, maxSockets: 2 });
  const counts = () =>
    [agent.sockets, agent.requests, agent.freeSockets].map((lists) => Object.values(lists).flat().length);
  const get = async (path) => text((await once(http.get({ ...target, agent, path }), 'response'))[0]);
  const bodies = Promise.all(['/a', '/b', '/c', '/d', '/e'].map(get));
  console.log(counts(), await bodies);
  await new Promise(setImmediate);
  console.log(counts(), connections);
  const idle = Object.values(agent.freeSockets).flat();
  server.close();
  await Promise.all(idle.map((socket) => once(socket, 'close')));
  console.log(counts());
})();
