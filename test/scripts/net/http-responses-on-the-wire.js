const http = require('node:http');
const net = require('node:net');
const { listen, text } = require('./fixtures/network.js');

const ROUTES = {
  '/late': (response) => setTimeout(() => response.end('slow, but first'), 20),
  '/sized': (response) => response.setHeader('Set-Cookie', ['a', 'b']).end('é'),
  '/empty': (response) => response.writeHead(204).end('dropped'),
  '/chunks'(response) {
    response.writeHead(201, 'Made', { Trailer: 'Sum' }).write(Buffer.from('one'));
    response.addTrailers({ Sum: 2 });
    response.end('two');
  },
};
const server = http.createServer((request, response) => {
  response.sendDate = false;
  ROUTES[request.url](response);
});
listen(server).then(async (target) => {
  const socket = net.connect(target);
  for (const path of Object.keys(ROUTES)) socket.write(`GET ${path} HTTP/1.1\r\nHost: a\r\n\r\n`);
  socket.write('HEAD /sized HTTP/1.1\r\nHost: a\r\n\r\nGET /sized HTTP/1.0\r\n\r\n');
  console.log((await text(socket)).split('\r\n').join('|\n'));
  server.close();
});
