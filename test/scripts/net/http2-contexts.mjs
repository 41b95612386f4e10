import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import http2 from 'node:http2';

async function serve(options) {
  const server = http2.createServer(options).on('stream', (stream, _headers, _flags, raw) => {
    stream.on('error', () => {});
    if (!stream.closed)
      stream.respond([':status', '200', 'Date', 'then', 'seen', raw.slice(8).join()], { endStream: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server;
}

const server = await serve({});
const storage = new AsyncLocalStorage();
const session = storage.run('opener', () => http2.connect(`http://127.0.0.1:${server.address().port}`));
const ask = (headers) =>
  new Promise((resolve) => {
    const stream = session.request(headers).on('error', ({ message }) => resolve(message));
    stream.on('response', ({ date, seen }) => resolve([storage.getStore(), date, seen])).resume();
  });
console.log(await storage.run('asker', ask, ['a', '1', 'b', '2', 'a', '3']));
session.close();
server.close();
