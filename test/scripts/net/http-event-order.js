const { once } = require('node:events');
const http = require('node:http');
const { listen } = require('./fixtures/network.js');

function watch(log, name, emitter) {
  for (const event of ['socket', 'response', 'finish', 'aborted', 'end', 'error', 'close']) {
    emitter.on(event, (detail) => log.push(`${name} ${event}${event === 'error' ? ` ${detail.code}` : ''}`));
  }
  return new Promise((resolve) => emitter.on('close', resolve));
}

async function exchange(answer, read) {
  const [serverLog, clientLog] = [[], []];
  const server = http.createServer();
  const request = http.get({ ...(await listen(server)), agent: false }, (response) => {
    watch(clientLog, 'response', response);
    read(request, response);
  });
  const closed = watch(clientLog, 'request', request);
  server.on('request', (incoming, outgoing) => {
    const ends = [closed, watch(serverLog, 'request', incoming), watch(serverLog, 'response', outgoing)];
    answer(outgoing);
    Promise.all(ends).then(() => server.close());
  });
  await once(server, 'close');
  await new Promise(setImmediate);
  console.log(`server: ${serverLog.join(', ')}\nclient: ${clientLog.join(', ')}`);
}

(async () => {
  await exchange(
    (response) => response.end('all'),
    (_, response) => response.resume(),
  );
  await exchange(
    (response) => response.write('part'),
    (request) => request.destroy(),
  );
  await exchange((response) => response.destroy());
})();
