const { once } = require('node:events');
const http = require('node:http');
const { listen, text } = require('./fixtures/network.js');

(async () => {
  const server = http.createServer();
  const switchWith = (head) => (request, socket) => {
    socket.write(`${head}\r\n\r\n${request.url} `);
    socket.pipe(socket);
  };
  server.on('upgrade', switchWith('HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: echo'));
  server.on('connect', switchWith('HTTP/1.1 200 Tunnel'));
  const target = await listen(server);
  const asks = {
    upgrade: { headers: { Connection: 'Upgrade', Upgrade: 'echo' } },
    connect: { method: 'CONNECT', path: 'example.test:443' },
  };
  for (const [event, options] of Object.entries(asks)) {
    const [response, socket, head] = await once(http.request({ ...target, ...options }).end(), event);
    console.log(event, response.statusCode, head + (await text(socket.end('not HTTP'))));
  }
  server.close();
})();
