import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';

const server = createServer((_request, response) => {
  response.write('never ends');
  response.on('close', () => server.close(() => console.log('the connection was closed')));
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const [response] = await once(get(`http://127.0.0.1:${server.address().port}/`), 'response');
const failing = new Writable({ write: (_chunk, _encoding, done) => done(new Error('disk full')) });
const [error] = await Promise.all([pipeline(response, failing).catch((reason) => reason), once(server, 'close')]);
console.log(error.message);
