import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';

const [HEADERS, RESET, SETTINGS, GOAWAY] = [1, 3, 4, 7];
const CALM_DOWN = 11;
const GET = [0x82, 0x86, 0x84, 0x01, 1, 0x61];

function frame(type, flags, id, payload = []) {
  const head = Buffer.of(0, 0, payload.length, type, flags, 0, 0, 0, 0);
  head.writeUInt32BE(id, 5);
  return Buffer.concat([head, Buffer.from(payload)]);
}

test.each([
  ['invalid requests', { maxSessionInvalidFrames: 5 }, (id) => [frame(HEADERS, 5, id, [0x88])]],
  ['settings', { maxSettings: 1 }, () => [frame(SETTINGS, 0, 0, [0, 2, 0, 0, 0, 0, 0, 3, 0, 0, 0, 9])]],
  [
    'resets',
    { streamResetBurst: 5, streamResetRate: 0 },
    (id) => [frame(HEADERS, 4, id, GET), frame(RESET, 0, id, [0, 0, 0, 8])],
  ],
  [
    'refused streams',
    { maxSessionRejectedStreams: 5, settings: { maxConcurrentStreams: 1 } },
    (id) => [frame(HEADERS, 4, id, GET)],
  ],
])('an HTTP/2 server sends away a client with too many %s', async (_, options, framesFor) => {
  const box = await createSandbox({ net: ['listen:127.0.0.1'], globals: { options } });
  try {
    const port = await box.eval(`new Promise((resolve) => {
      const server = require('http2').createServer(options).on('stream', (stream) => stream.on('error', () => {}));
      server.listen(0, '127.0.0.1', () => resolve(server.address().port));
    })`);
    const chunks = [];
    const client = connect(port, '127.0.0.1').on('data', (chunk) => chunks.push(chunk));
    const frames = Array.from({ length: 20 }, (_, count) => framesFor(2 * count + 1)).flat();
    client.write(Buffer.concat([Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n'), frame(SETTINGS, 0, 0), ...frames]));
    await once(client, 'close');
    const last = Buffer.concat(chunks).subarray(-17);
    expect([last[3], last.at(-1)]).toEqual([GOAWAY, CALM_DOWN]);
  } finally {
    await box.dispose();
  }
});
