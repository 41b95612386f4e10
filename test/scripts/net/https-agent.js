const { once } = require('node:events');
const https = require('node:https');
const { ca, failureOf, identity, listen, text } = require('./fixtures/network.js');

(async () => {
  const server = https.createServer(identity(), async (request, response) => {
    response.end(`${request.method} ${request.url} ${request.socket.encrypted} ${await text(request)}`);
  });
  const { port } = await listen(server);
  const url = `https://127.0.0.1:${port}/path?q`;
  for (const agent of [new https.Agent({ ca, keepAlive: true }), new https.Agent({ ca })]) {
    for (const body of ['first', 'second']) {
      const request = https.request(url, { agent, method: 'POST' }).end(body);
      const [response] = await once(request, 'response');
      console.log(request.reusedSocket, response.socket.isSessionReused(), await text(response));
      await new Promise(setImmediate);
    }
  }
  console.log((await failureOf(https.get(url))).code);
  try {
    https.get('http://127.0.0.1/');
  } catch (error) {
    console.log(error.code);
  }
  server.close();
})();
