import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Agent, fetch, request } from 'undici';

const server = createServer(async (incoming, response) => {
  response.write(`${incoming.method} ${incoming.url} `);
  response.end(await text(incoming));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
const dispatcher = new Agent();

const { statusCode, headers, body } = await request(`${origin}/first`, { method: 'PUT', body: 'déjà', dispatcher });
console.log(statusCode, headers['transfer-encoding'], await body.text());
const response = await fetch(`${origin}/second`, { method: 'POST', body: 'x'.repeat(200_000), dispatcher });
console.log(response.status, (await response.text()).length);
await dispatcher.close();
server.close();
