import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';

const MEMORY = 'ERR_MINIRT_MEMORY_LIMIT';
const TIME = 'ERR_MINIRT_TIME_LIMIT';
const { BROTLI_PARAM_LARGE_WINDOW, BROTLI_PARAM_LGWIN, BROTLI_PARAM_QUALITY } = zlib.constants;
const LARGE_WINDOW = { [BROTLI_PARAM_QUALITY]: 4, [BROTLI_PARAM_LARGE_WINDOW]: 1, [BROTLI_PARAM_LGWIN]: 30 };

const zeros = Buffer.alloc(2 ** 24);
/** Sixteen gigabytes. */
const gzipBomb = Buffer.concat(new Array(1024).fill(zlib.gzipSync(zeros)));
const brotliBomb = zlib.brotliCompressSync(Buffer.concat([zeros, zeros, zeros]), {
  params: { [BROTLI_PARAM_QUALITY]: 2 },
});
const PRELUDE = `const zlib = require('zlib'); const text = (bytes) => require('crypto').randomBytes(bytes / 2).toString('hex');`;

inBothModes('the limits of zlib', ({ failureOf, resultOf }) => {
  const codeOf = async (code, input, limits) =>
    (await failureOf(PRELUDE + code, { globals: { input }, limits: { memoryMb: 40, timeMs: 60_000, ...limits } })).code;

  test.each([
    ['gunzipSync', 'zlib.gunzipSync(input)', gzipBomb],
    ['gunzip', 'zlib.gunzip(input, () => {})', gzipBomb],
    ['brotliDecompressSync', 'zlib.brotliDecompressSync(input)', brotliBomb],
    [
      'a DecompressionStream',
      `await new Response(new Response(input).body.pipeThrough(new DecompressionStream('gzip'))).bytes()`,
      gzipBomb.subarray(0, 2 ** 18),
    ],
  ])('a bomb in %s stops at the memory limit', async (_name, code, input) => {
    expect(await codeOf(code, input)).toBe(MEMORY);
  });

  test('a bomb whose output is dropped stops at the time limit', async () => {
    expect(await codeOf('void zlib.createGunzip().resume().end(input)', gzipBomb, { timeMs: 200 })).toBe(TIME);
  });

  test('maxOutputLength refuses a bomb and the guest goes on', async () => {
    const code = 'try { zlib.gunzipSync(input, { maxOutputLength: 1e6 }) } catch (error) { error.code }';
    expect(await resultOf(PRELUDE + code, { globals: { input: gzipBomb } })).toBe('ERR_BUFFER_TOO_LARGE');
  });

  // Whole, each call would take many times as long as the test is allowed.
  test.each([
    ['brotli at its highest quality', 'zlib.brotliCompressSync(text(4e7))'],
    [
      'deflate on input that defeats its search',
      `zlib.deflateSync(Buffer.alloc(1e8, text(4e4).replace(/[0-7]/g, 'x').replace(/[^x]/g, 'y')), { level: 9 })`,
    ],
  ])('%s stops at the time limit', async (_name, code) => {
    expect(await codeOf(code, undefined, { timeMs: 500, memoryMb: 512 })).toBe(TIME);
  });

  test.each([
    ['a large brotli window', `zlib.brotliCompressSync('a', { params: input })`, LARGE_WINDOW],
    [
      'the window that a brotli stream asks for',
      'zlib.brotliDecompressSync(input, { params: { 1: 1 } })',
      zlib.brotliCompressSync('a', { params: LARGE_WINDOW }),
    ],
    ['every open compressor', 'globalThis.kept = Array.from({ length: 200 }, () => zlib.createGzip())'],
  ])('%s counts as memory', async (_name, code, input) => {
    expect(await codeOf(code, input)).toBe(MEMORY);
  });

  test.runIf(zlib.zstdCompress)("zstd's tables count as memory", async () => {
    expect(await codeOf('zlib.createZstdCompress({ params: { [zlib.constants.ZSTD_c_compressionLevel]: 22 } })')).toBe(
      MEMORY,
    );
  });

  test('compressors that are dropped unfinished give their memory back', async () => {
    const code = `let count = 0; for (; count < 400; count++) await new Promise((done) => zlib.createGzip().write('a', done)); count`;
    expect(await resultOf(PRELUDE + code, { limits: { memoryMb: 40, timeMs: 60_000 } })).toBe(400);
  });
});
