const zlib = require('node:zlib');

const packed = zlib.gzipSync('some text '.repeat(100));
const attempts = [
  () => zlib.gunzipSync('plain text'),
  () => zlib.gunzipSync(packed.subarray(0, -10)),
  () => zlib.gunzipSync(Buffer.concat([packed.subarray(0, -8), Buffer.alloc(8)])),
  () => zlib.gunzipSync(packed, { maxOutputLength: 10 }),
  () => zlib.inflateSync(zlib.deflateSync('text', { dictionary: Buffer.from('text') })),
  () => zlib.brotliDecompressSync(zlib.brotliCompressSync('text').subarray(0, 3)),
  () => zlib.gzipSync(1),
  () => zlib.gzipSync('', { level: 10 }),
];
for (const attempt of attempts) {
  try {
    attempt();
  } catch (error) {
    console.log(error.name, error.code, error.errno, error.message);
  }
}
