import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import got from 'got';

let attempts = 0;
const server = createServer(async (request, response) => {
  response.statusCode = ++attempts === 1 ? 503 : 200;
  response.end(JSON.stringify({ attempts, url: request.url, body: await text(request) }));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = got.extend({
  prefixUrl: `http://127.0.0.1:${server.address().port}`,
  retry: { backoffLimit: 1, noise: 0 },
});
console.log(await client.put('items', { json: { a: 1 }, searchParams: { q: 'é' } }).json());
console.log(await text(client.stream('feed')));
server.close().closeAllConnections();
