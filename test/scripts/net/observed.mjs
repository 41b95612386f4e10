import { once } from 'node:events';
import http from 'node:http';
import http2 from 'node:http2';
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';

const entries = [];
const observer = new PerformanceObserver((list) => entries.push(...list.getEntries()));
observer.observe({ entryTypes: ['http', 'net', 'dns'] });

const server = http.createServer((_, response) => response.setHeader('x-answer', 'b').end('hello'));
await once(server.listen(0, '127.0.0.1'), 'listening');
const { port } = server.address();
const request = http.get({ host: 'localhost', family: 4, port, path: '/a?b', agent: false, headers: { host: 'h' } });
const [response] = await once(request, 'response');
await text(response);
await once(server.close(), 'close');
await setImmediate();
observer.disconnect();
for (const { name, entryType, duration, detail } of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
  const { req, res } = detail;
  const shown = req
    ? [req.method, req.url, req.headers.host, res.statusCode, res.headers['x-answer']]
    : Object.keys(detail);
  console.log(name, entryType, duration >= 0, shown);
}

process.removeAllListeners('warning').on('warning', ({ name, message }) => console.log(name, message));
const second = http2.createServer((_, response) => {
  response.statusMessage = response.statusMessage;
  response.writeHead(200, 'Fine').end('once');
});
await once(second.listen(0, '127.0.0.1'), 'listening');
const connect = promisify(http2.connect);
const session = await connect(`http://127.0.0.1:${second.address().port}`);
console.log(connect.name, await text(session.request()));
session.close();
second.close();
