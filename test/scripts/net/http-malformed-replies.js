const http = require('node:http');
const net = require('node:net');
const { listen, text } = require('./fixtures/network.js');

const OK = 'HTTP/1.1 200 OK\r\n';
const REPLIES = [
  '',
  'SSH-2.0-OpenSSH\r\n',
  'HTTP/3.1 200 OK\r\n\r\n',
  'HTTP/1.1 2x0 OK\r\n\r\n',
  'HTTP/1.1 200 OK\n\n',
  `${OK}Bad Name: a\r\n\r\n`,
  `${OK}A: \0\r\n\r\n`,
  `${OK}A: b\r\n folded\r\n\r\n`,
  `${OK}A: ${'b'.repeat(20_000)}\r\n\r\n`,
  `${OK}Content-Length: x\r\n\r\n`,
  `${OK}Content-Length: 1\r\nContent-Length: 2\r\n\r\n`,
  `${OK}Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n`,
  `${OK}Transfer-Encoding: chunked\r\n\r\nzz\r\n`,
  `${OK}Content-Length: 10\r\n\r\ncut`,
  `${OK}\r\nread until the end`,
];
let reply;
const server = net.createServer((socket) => socket.on('error', () => {}).once('data', () => socket.end(reply)));
listen(server).then(async (target) => {
  for (reply of REPLIES) {
    const body = new Promise((resolve, reject) => {
      http.get(target, (response) => text(response).then(resolve, reject)).on('error', reject);
    });
    console.log(await body.catch((error) => `${error.code}: ${error.message}`));
  }
  server.close();
});
