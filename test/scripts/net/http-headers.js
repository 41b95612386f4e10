const http = require('node:http');
const net = require('node:net');
const { listen } = require('./fixtures/network.js');

const server = http.createServer((request, response) => {
  console.log(request.trailers);
  request.resume().on('end', () => {
    console.log(request.headers, request.headersDistinct, request.rawHeaders.length, request.trailers);
    response
      .setHeaders(new Map([['A', '1']]))
      .appendHeader('a', ['2', '3'])
      .setHeader('B', 4)
      .removeHeader('b');
    console.log(response.getHeaders(), response.getRawHeaderNames(), response.headersSent, response.end().headersSent);
    try {
      response.setHeader('late', '1');
    } catch (error) {
      console.log(error.code);
    }
    server.close();
  });
});
listen(server).then((target) => {
  const repeats = ['Host', 'Cookie', 'Set-Cookie', 'Accept', 'constructor'].map(
    (name) => `${name}: 1\r\n${name}:  2 \r\n`,
  );
  net
    .connect(target)
    .end(`POST / HTTP/1.1\r\n${repeats.join('')}Transfer-Encoding: chunked\r\n\r\n0\r\nSum: 0\r\n\r\n`)
    .resume();
});
