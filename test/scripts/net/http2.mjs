import { once } from 'node:events';
import http2 from 'node:http2';
import { get } from 'node:https';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import network from './fixtures/network.js';

const withoutDate = ({ date, ...headers }) => Object.fromEntries(Object.entries(headers));

const server = http2.createServer({ settings: { maxConcurrentStreams: 2 } });
server.on('stream', (stream, headers) => {
  stream.on('error', () => {});
  const path = headers[':path'];
  if (path === '/echo') {
    stream.respond({ 'x-seen': [headers.cookie, headers['x-list']] }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'x-status': 'done' })).pipe(stream);
  } else if (path === '/push') {
    stream.pushStream({ ':path': '/extra' }, (_, pushed) => pushed.end('pushed'));
    stream.end('main');
  } else if (path === '/file') stream.respondWithFile(fileURLToPath(import.meta.url), {}, { offset: 7, length: 8 });
  else if (path === '/refuse') stream.close(http2.constants.NGHTTP2_REFUSED_STREAM);
  else stream.end(path);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const client = http2.connect(`http://127.0.0.1:${server.address().port}`);
console.log((await once(client, 'remoteSettings'))[0].maxConcurrentStreams, client.alpnProtocol);

const body = Buffer.alloc(300_000, 'more than a window holds');
const echo = client
  .request({ ':method': 'POST', ':path': '/echo', cookie: ['a=1', 'b=2'], 'x-list': [1, 2] })
  .end(body);
echo.on('response', (headers) => console.log(withoutDate(headers)));
echo.on('trailers', (headers) => console.log(withoutDate(headers)));
console.log((await buffer(echo)).equals(body));

console.log(
  await Promise.all(['/a', '/b', '/c', '/d', '/file'].map((path) => text(client.request({ ':path': path })))),
);
const promised = once(client, 'stream');
const main = text(client.request({ ':path': '/push' }));
const [pushed, pushHeaders] = await promised;
console.log(await main, pushHeaders[':path'], await text(pushed));
const refused = client.request({ ':path': '/refuse' });
console.log((await once(refused, 'error'))[0].message, refused.rstCode);
console.log(
  await new Promise((resolve) => client.ping(Buffer.from('12345678'), (_, __, payload) => resolve(`${payload}`))),
);
for (const headers of [{ connection: 'close' }, { ':other': 200 }, { ':method': ['GET', 'PUT'] }]) {
  try {
    client.request(headers);
  } catch ({ code }) {
    console.log(code);
  }
}
await Promise.all([new Promise((resolve) => client.close(resolve)), new Promise((resolve) => server.close(resolve))]);

const secure = http2.createSecureServer({ ...network.identity(), allowHTTP1: true }, async (request, response) => {
  response
    .writeHead(201, { 'x-version': request.httpVersion })
    .end(`${request.method} ${request.url} ${await text(request)}`);
});
const target = await network.listen(secure);
const origin = `https://127.0.0.1:${target.port}`;
const trust = { ca: network.ca, servername: 'localhost' };
const session = http2.connect(origin, trust);
const put = session.request({ ':method': 'PUT', ':path': '/two' }).end('body');
console.log(withoutDate((await once(put, 'response'))[0]), await text(put), session.alpnProtocol);
const [old] = await once(get(`${origin}/one`, { ...trust, agent: false }), 'response');
console.log(old.headers['x-version'], await text(old));
session.close();
secure.close();
