const http = require('node:http');
const { listen, text } = require('./fixtures/network.js');

const server = http.createServer().on('checkContinue', async (request, response) => {
  response.writeEarlyHints({ link: '</a.css>; rel=preload' });
  response.writeContinue();
  response.end(await text(request));
});
listen(server).then((target) => {
  const request = http.request({ ...target, method: 'POST', headers: { Expect: '100-continue' } });
  request.on('information', ({ statusCode, headers }) => console.log(statusCode, headers));
  request.on('continue', () => request.end('sent when asked for'));
  request.on('response', async (response) => {
    console.log(await text(response));
    server.close();
  });
});
