import { createServer } from 'node:http';
import zlib from 'node:zlib';
import { serve } from './fixtures/serve.mjs';

const text = 'compressible '.repeat(20_000);
const replies = [
  ['gzip', zlib.gzipSync(text)],
  ['deflate', zlib.deflateSync(text)],
  ['deflate', zlib.deflateRawSync(text)],
  ['gzip, br', zlib.brotliCompressSync(zlib.gzipSync(text))],
  ['unknown', text],
  ['gzip', ''],
  ['gzip', 'not gzip'],
];
const origin = await serve(
  createServer((request, response) => {
    const [encoding, body] = replies[request.url.slice(1)];
    response.setHeader('content-encoding', encoding).end(body);
  }),
);
for (const index of replies.keys()) {
  const response = await fetch(`${origin}/${index}`);
  const outcome = await response.text().catch((error) => `${error} ${error.cause.code}`);
  console.log(response.headers.get('content-encoding'), outcome === text || outcome);
}
