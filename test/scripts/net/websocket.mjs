import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { constants, deflateRawSync } from 'node:zlib';

function frame(first, content = '') {
  const payload = Buffer.from(content);
  const head = Buffer.alloc(payload.length < 126 ? 2 : payload.length < 65536 ? 4 : 10);
  head[0] = first;
  head[1] = { 2: payload.length, 4: 126, 10: 127 }[head.length];
  if (head.length === 4) head.writeUInt16BE(payload.length, 2);
  if (head.length === 10) head.writeUInt32BE(payload.length, 6);
  return Buffer.concat([head, payload]);
}

async function* framesOf(socket) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of socket) {
    bytes = Buffer.concat([bytes, chunk]);
    while (bytes.length >= 6) {
      const short = bytes[1] & 127;
      const maskAt = short === 127 ? 10 : short === 126 ? 4 : 2;
      const length = short === 127 ? bytes.readUInt32BE(6) : short === 126 ? bytes.readUInt16BE(2) : short;
      if (bytes.length < maskAt + 4 + length) break;
      const masked = bytes.subarray(maskAt + 4, maskAt + 4 + length);
      yield [bytes[0], masked.map((byte, index) => byte ^ bytes[maskAt + (index & 3)])];
      bytes = bytes.subarray(maskAt + 4 + length);
    }
  }
}

const squeezed = (text, dictionary) =>
  deflateRawSync(text, { dictionary, finishFlush: constants.Z_SYNC_FLUSH }).subarray(0, -4);
const bye = frame(0x88, [3, 232, 98, 121, 101]);
const phrase = 'the same words again';
const PLANS = {
  echo: { headers: 'sec-websocket-protocol: b\r\n' },
  pieces: {
    frames: [frame(1, [0xe2, 0x82]), frame(0x89, 'ping'), frame(0, [0xac]), frame(0x80, '!'), frame(0x81), bye],
  },
  compressed: {
    headers: 'sec-websocket-extensions: permessage-deflate\r\n',
    frames: [frame(0xc1, squeezed(phrase)), frame(0xc1, squeezed(phrase, Buffer.from(phrase))), bye],
  },
  noCode: { frames: [frame(0x88)] },
  badText: { frames: [frame(0x81, [0xff])] },
  badOpcode: { frames: [frame(0x83)] },
  strayContinuation: { frames: [frame(0x80, 'a')] },
  notAgreed: { frames: [frame(0xc1, squeezed('a'))] },
  longPing: { frames: [frame(0x89, 'x'.repeat(126))] },
  wrongKey: { key: 'other' },
  dropped: { drops: true },
};

const pongs = [];
const server = createServer((_, response) => response.end());
server.on('upgrade', async ({ url, headers }, socket) => {
  const plan = PLANS[url.slice(1)];
  socket.on('error', () => {});
  if (plan === undefined) return socket.end('HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n');
  if (url === '/echo')
    console.log(headers['sec-websocket-protocol'], headers['sec-websocket-version'], headers['x-token']);
  const key = plan.key ?? headers['sec-websocket-key'];
  const accept = createHash('sha1').update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest('base64');
  const head = `HTTP/1.1 101 OK\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n`;
  socket.write(Buffer.concat([Buffer.from(`${head}${plan.headers ?? ''}\r\n`), ...(plan.frames ?? [])]));
  if (plan.drops) return socket.end();
  try {
    for await (const [first, payload] of framesOf(socket)) {
      if (first === 0x8a) pongs.push(`${payload}`);
      else if (first === 0x88) socket.end(plan.frames ? '' : frame(first, payload));
      else socket.write(frame(first, payload));
    }
  } catch {}
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const base = `http://127.0.0.1:${server.address().port}`;

const ending = (socket) =>
  new Promise((resolve) => {
    const seen = [];
    socket.addEventListener('message', ({ data }) => seen.push(data));
    socket.addEventListener('error', ({ error }) => seen.push(error.name));
    socket.onclose = ({ code, reason, wasClean }) => resolve([seen, code, reason, wasClean, socket.readyState]);
  });

const echo = new WebSocket(`${base}/echo`, { protocols: ['a', 'b'], headers: { 'x-token': 't' } });
await once(echo, 'open');
console.log(echo.url.startsWith('ws://'), echo.protocol, echo.extensions, echo.readyState, echo.binaryType);
echo.send(Uint16Array.of(1, 2, 3).subarray(1));
console.log(echo.bufferedAmount, await (await once(echo, 'message'))[0].data.bytes());
echo.binaryType = 'arraybuffer';
for (const length of [0, 125, 126, 65535, 65536, 300001]) {
  const text = 'abcdefg'.repeat(length).slice(0, length);
  echo.send(text);
  console.log(length, (await once(echo, 'message'))[0].data === text);
}
const order = [];
echo.onmessage = ({ data }) => order.push(data) === 3 && echo.close(4000, 'done');
for (const data of [new Blob(['first']), 'é', 3]) echo.send(data);
console.log((await ending(echo)).slice(1), order);

for (const name of [...Object.keys(PLANS).slice(1), 'missing']) {
  console.log(name, await ending(new WebSocket(`${base}/${name}`)));
}
console.log(pongs);

const early = new WebSocket(`${base}/noCode`);
for (const step of [
  () => early.send('a'),
  () => early.close(1001),
  () => early.close(1000, 'x'.repeat(124)),
  () => new WebSocket('ftp://127.0.0.1'),
  () => new WebSocket(`${base}/#`),
  () => new WebSocket(base, ['a', 'A']),
]) {
  try {
    step();
  } catch (error) {
    console.log(error.name, error.message);
  }
}
await ending(early);
server.close();
