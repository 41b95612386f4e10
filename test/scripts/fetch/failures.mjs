import { createServer } from 'node:net';
import { serve } from './fixtures/serve.mjs';

async function attempt(label, url, init) {
  try {
    console.log(label, await (await fetch(url, init)).text());
  } catch (error) {
    const { name, code, syscall } = error.cause;
    // Some releases of Node leave out the parser's code.
    console.log(label, `${error}`, name, name === 'HTTPParserError' || code, syscall);
  }
}
const answering = (answer) => serve(createServer((socket) => socket.once('data', () => answer(socket))));
const replying = (text) => answering((socket) => socket.end(text));

const closed = createServer();
const closedOrigin = await serve(closed);
closed.close();
await attempt('refused', closedOrigin);
await attempt('reset', await answering((socket) => socket.resetAndDestroy()));
await attempt('no reply', await replying(''));
await attempt('not HTTP', await replying('hello\r\n\r\n'));
await attempt('bad header', await replying('HTTP/1.1 200 OK\r\nbad name: 1\r\n\r\n'));
await attempt('huge header', await replying(`HTTP/1.1 200 OK\r\nname: ${'a'.repeat(70_000)}\r\n\r\n`));
await attempt('cut short', await replying('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf'));
await attempt('until close', await replying('HTTP/1.1 200 OK\r\n\r\nwhole'));
await attempt('early hints', await replying('HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\n\r\nafter'));
await attempt('bad URL', 'no scheme');
await attempt('bad scheme', 'gopher://127.0.0.1/');
const origin = await replying('HTTP/1.1 200 OK\r\n\r\nsent');
await attempt('wrong length', origin, { method: 'POST', body: 'ab', headers: { 'content-length': '5' } });
await attempt('own framing', origin, { headers: { 'transfer-encoding': 'chunked' } });
await attempt('expect', origin, { headers: { expect: '100-continue' } });
