const http = require('node:http');
const net = require('node:net');
const { listen, text } = require('./fixtures/network.js');

const REQUESTS = [
  'BREW / HTTP/1.1\r\n\r\n',
  'GET / HTTP/1.1\r\n\r\n',
  `GET / HTTP/1.1\r\nHost: ${'a'.repeat(2000)}\r\n\r\n`,
  'GET / HTTP/1.1\r\nHost: a\r\nExpect: nothing\r\nConnection: close\r\n\r\n',
  'POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n',
];

async function answers(options, requests) {
  const server = http.createServer(options, () => console.log('reached the handler'));
  const target = await listen(server);
  for (const request of requests) {
    const socket = net.connect(target);
    socket.write(request);
    console.log((await text(socket)).split('\r\n')[0]);
  }
  server.close();
}

answers({ maxHeaderSize: 1000 }, REQUESTS).then(() =>
  answers({ headersTimeout: 20, connectionsCheckingInterval: 10 }, ['']),
);
