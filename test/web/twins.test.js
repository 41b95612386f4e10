/** The browser's platform needs nothing that Node lacks, so here it is held to the results of Node's. */
import * as zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { ENCODINGS } from '../../runtime/bytes/encodings.ts';
import { seeded } from '../support/values.js';

const twins = (name) =>
  Promise.all(['web', 'node'].map((platform) => import(`../../runtime/platform/${platform}/${name}.ts`)));
const plain = (value) => (value instanceof Uint8Array ? Buffer.from(value).toString('hex') : value);

function outcomeOf(work) {
  try {
    return plain(work());
  } catch ({ code, message }) {
    return { code, message };
  }
}

function expectSame([web, node], label, work) {
  expect(
    outcomeOf(() => work(web)),
    label,
  ).toEqual(outcomeOf(() => work(node)));
}

const { below, pick } = seeded(8);
const length = () => pick([0, 1, 2, 3, 4, 7, 16, 70, 1500]);
const ALPHABETS = [
  '0123456789abcdefABCDEF',
  'AZaz09+/',
  'Aa0-_ \n',
  'ab\0\x7f',
  'aé\x80\x9fÿ',
  'a€\ufeff\ufffd\ud83d\ude00',
];
const textOf = (units, size = length()) => Array.from({ length: size }, () => units[below(units.length)]).join('');
const randomText = () => textOf(pick(ALPHABETS)) + pick(['', '', '=', '==']);
const randomBytes = (limit = pick([2, 128, 256])) => Uint8Array.from({ length: length() }, () => below(limit));

/** A browser's twin writes with `encodeInto`, which is faulty in some versions of Node 26. */
const HOST_STOPS_SHORT = new TextEncoder().encodeInto('é'.padEnd(40), new Uint8Array(2)).written < 2;

test('text and bytes convert alike', async () => {
  const platforms = await twins('encoding');
  for (let round = 0; round < 2000; round++) {
    const [text, encoding, start, room] = [randomText(), pick(ENCODINGS), below(3), length()];
    const bytes = below(2) ? randomBytes() : new Uint8Array(Buffer.from(text, pick(['utf8', 'utf16le'])));
    const label = `${encoding} ${JSON.stringify(text.slice(-30))} ${plain(bytes).slice(0, 30)}`;
    expectSame(platforms, label, ({ encode }) => encode(text, encoding));
    expectSame(platforms, label, ({ byteLength }) => byteLength(text, encoding));
    expectSame(platforms, label, ({ decode }) => decode(bytes, encoding, start, room));
    expectSame(platforms, label, ({ isUtf8, isAscii }) => [isUtf8(bytes), isAscii(bytes)]);
    if (encoding === 'utf8' && HOST_STOPS_SHORT) continue;
    expectSame(platforms, label, ({ write }) => {
      const target = new Uint8Array(start + room);
      return target.subarray(0, start + write(target, text, encoding, start, room));
    });
  }
});

test('bytes are searched, compared, filled and swapped alike', async () => {
  const platforms = await twins('encoding');
  for (let round = 0; round < 1000; round++) {
    const [bytes, other, bits] = [randomBytes(2), Uint8Array.of(below(2), ...randomBytes(2)), pick([16, 32, 64])];
    const changed = (change) => {
      const copy = bytes.slice();
      change(copy);
      return copy;
    };
    expectSame(platforms, 'search', ({ indexOf }) => [indexOf(bytes, other, false), indexOf(bytes, other, true)]);
    expectSame(platforms, 'compare', ({ compare }) => compare(bytes, other));
    expectSame(platforms, 'fill', ({ fill }) => changed((copy) => fill(copy, other)));
    expectSame(platforms, 'swap', ({ swap }) => changed((copy) => swap(copy, bits)));
  }
});

test('transcoding agrees', async () => {
  const platforms = await twins('encoding');
  for (const [from, to] of [
    ['utf8', 'latin1'],
    ['utf8', 'ascii'],
    ['utf8', 'utf16le'],
    ['latin1', 'utf8'],
    ['utf16le', 'utf8'],
  ]) {
    expectSame(platforms, `${from} ${to}`, ({ transcode }) => transcode(Buffer.from('aé€', from), from, to));
  }
});

test('every string survives the way into the engine and out', async () => {
  const [{ readCodeUnits, writeCodeUnits }] = await twins('text');
  for (let round = 0; round < 1000; round++) {
    const [text, start, memory] = [randomText(), below(4), new Uint8Array(4000)];
    const wide = /[^\0-\xff]/.test(text);
    writeCodeUnits(memory, start, text, wide);
    expect(readCodeUnits(memory, start, text.length, wide)).toBe(text);
  }
});

test('hashes and HMACs agree', async () => {
  const platforms = await twins('hash');
  for (const algorithm of [...platforms[0].hashNames(), 'SHA-256', 'RSA-SHA1', 'SHA-512/256', 'unknown']) {
    const isShake = algorithm.startsWith('shake');
    const [text, bytes, encoding] = [randomText(), randomBytes(), pick([undefined, 'hex', 'base64', 'base64url'])];
    for (const spec of [{}, isShake ? { outputLength: 99 } : { key: randomBytes() }]) {
      expectSame(platforms, algorithm, ({ createHasher }) => {
        const hasher = createHasher({ algorithm, outputLength: isShake ? 5 : undefined, ...spec });
        hasher.update(text);
        const rest = spec.key ? hasher : hasher.copy(spec.outputLength ?? (isShake ? 5 : undefined));
        rest.update(bytes);
        return rest.digest(encoding);
      });
    }
  }
});

/** Drives a codec as the binding does, with little room for output. */
function convert({ NativeCodec }, mode, options, input) {
  const codec = new NativeCodec(mode, options);
  const parts = [];
  for (let rest = input; parts.length === 0 || codec.outputLeft === 0; ) {
    const output = new Uint8Array(100);
    codec.write(zlib.constants.Z_FINISH, rest, output);
    parts.push(output.subarray(0, output.length - codec.outputLeft));
    rest = rest.subarray(rest.length - codec.inputLeft);
  }
  return Buffer.concat(parts);
}

test.each([
  ['Deflate', 'Inflate'],
  ['DeflateRaw', 'InflateRaw'],
  ['Gzip', 'Gunzip'],
  ['Gzip', 'Unzip'],
  ['Deflate', 'Unzip'],
])('%s and %s agree, on damaged data too', async (compress, expand) => {
  const platforms = await twins('zlib');
  for (let round = 0; round < 60; round++) {
    const data = Buffer.from(randomBytes());
    const options = {
      level: below(10),
      windowBits: 9 + below(7),
      dictionary: pick([undefined, Buffer.from('\0\x01\x01\0')]),
    };
    const packed = convert(platforms[0], compress, options, data);
    expect(convert(platforms[1], expand, options, packed)).toEqual(data);
    const flipped = packed.with(-1, ~packed.at(-1));
    for (const input of [
      packed,
      packed.subarray(0, -1),
      flipped,
      Buffer.concat([packed, packed]),
      Buffer.concat([packed, Buffer.alloc(3)]),
    ]) {
      expectSame(platforms, `round ${round}`, (platform) => convert(platform, expand, options, input));
    }
    expectSame(platforms, 'no dictionary', (platform) => convert(platform, expand, { windowBits: 15 }, packed));
  }
});

test("zlib's constants and checksum agree", async () => {
  const [web] = await twins('zlib');
  expect(zlib.constants).toMatchObject(web.constants());
  expect([web.crc32('123456789', 0), web.crc32('6789', web.crc32('12345', 0))]).toEqual([0xcbf43926, 0xcbf43926]);
});
