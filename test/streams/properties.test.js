import { deepStrictEqual } from 'node:assert';
import zlib from 'node:zlib';
import { afterAll, expect, test } from 'vitest';
import { createSandbox } from '../../dist/index.js';
import { randomValue, seeded } from '../support/values.js';

const box = await createSandbox({ limits: { timeMs: 60_000 } });
afterAll(() => box.dispose());

const guest = await box.eval(`
  const zlib = require('zlib');
  const { Readable } = require('stream');
  const { buffer } = require('stream/consumers');
  ({
    clone: (value) => structuredClone(value),
    convert: (name, bytes, options) => zlib[name](bytes, options),
    stream: (name, pieces, options) => buffer(Readable.from(pieces).pipe(zlib[name](options))),
    async resend(bytes, type) {
      const response = new Response(await new Response(bytes, { headers: { 'content-type': type } }).formData());
      return [await response.bytes(), response.headers.get('content-type')];
    },
  })`);

function randomBytes({ below, pick }, length) {
  const range = pick([2, 20, 256]);
  return Buffer.alloc(
    length,
    Uint8Array.from({ length: 1 + below(5000) }, () => below(range)),
  );
}

function cut({ below }, bytes) {
  const ends = [0, below(bytes.length), below(bytes.length), 1, bytes.length].sort((a, b) => a - b);
  return ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
}

test.each([
  ['Gzip', 'Gunzip'],
  ['Deflate', 'Unzip'],
  ['DeflateRaw', 'InflateRaw'],
  ['BrotliCompress', 'BrotliDecompress'],
])('%s and %s agree with the host, however the input is cut', async (packer, unpacker) => {
  const random = seeded(packer.length);
  const syncName = (name) => `${name[0].toLowerCase()}${name.slice(1)}Sync`;
  // On either side of the sizes at which the host slices its work.
  for (const length of [0, 1, 1000, 65_535, 65_536, 131_072, 131_073, 300_000, 2 ** 20 + 1]) {
    const bytes = randomBytes(random, length);
    const options = {
      level: random.below(10),
      chunkSize: random.pick([4096, 100_000]),
      params: { 1: random.below(6) },
    };
    const whole = await guest.convert(syncName(packer), bytes, options);
    const streamed = await guest.stream(`create${packer}`, cut(random, bytes), options);
    for (const packed of [whole, streamed]) expect(zlib[syncName(unpacker)](packed).equals(bytes)).toBe(true);
    expect((await guest.convert(syncName(unpacker), streamed)).equals(bytes)).toBe(true);
    expect((await guest.stream(`create${unpacker}`, cut(random, whole))).equals(bytes)).toBe(true);
  }
});

test('structuredClone copies any value as the host does', async () => {
  const random = seeded(1);
  const values = Array.from({ length: 200 }, () => randomValue(random));
  const copies = await guest.clone(values);
  expect(() => deepStrictEqual(copies, structuredClone(values))).not.toThrow();
});

test('a form that the host wrote survives being parsed and written again', async () => {
  const random = seeded(2);
  const pieces = ['a', 'é', '😀', ' ', ';', '=', '--', 'name='];
  const textOf = (choices) => Array.from({ length: 1 + random.below(5) }, () => random.pick(choices)).join('');
  const describe = (form) =>
    Promise.all(
      Array.from(form, async ([name, value]) =>
        typeof value === 'string' ? [name, value] : [name, value.name, Buffer.from(await value.arrayBuffer())],
      ),
    );
  for (let round = 0; round < 30; round++) {
    const form = new FormData();
    for (let count = 1 + random.below(4); count > 0; count--) {
      if (random.below(2)) form.append(textOf(pieces), textOf([...pieces, '\r\n', '"']));
      else form.append(textOf(pieces), new Blob([randomBytes(random, random.below(50))]), textOf(pieces));
    }
    const sent = new Response(form);
    const [bytes, type] = await guest.resend(await sent.arrayBuffer(), sent.headers.get('content-type'));
    const received = await new Response(bytes, { headers: { 'content-type': type } }).formData();
    expect(await describe(received)).toEqual(await describe(form));
  }
});
