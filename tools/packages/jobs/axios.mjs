import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import axios from 'axios';

const server = createServer(async (request, response) => {
  if (request.url === '/old') response.writeHead(302, { location: '/new?from=old' }).end();
  else if (request.url === '/missing') response.writeHead(404).end('no such page');
  else if (request.url !== '/never') {
    const echo = JSON.stringify({ method: request.method, url: request.url, body: await text(request) });
    response.writeHead(200, { 'content-type': 'application/json', 'content-encoding': 'gzip' }).end(gzipSync(echo));
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = axios.create({ baseURL: `http://127.0.0.1:${server.address().port}`, proxy: false });
console.log((await client.get('/old')).data);
console.log((await client.post('/items', { name: 'é' }, { params: { tags: [1, 2] } })).data);
console.log((await client.put('/form', new URLSearchParams({ a: 'b c' }), { adapter: 'fetch' })).data);
await client.get('/missing').catch((error) => console.log(error.code, error.response.status, error.response.data));
await client.get('/never', { timeout: 50 }).catch((error) => console.log(error.code));
server.close().closeAllConnections();
