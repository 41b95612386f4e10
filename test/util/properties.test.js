// Seeded inputs go through the same function in a guest and in the host's Node, where Node 20 and 24 agree.
import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { seeded } from '../support/values.js';

const require = createRequire(import.meta.url);

async function expectAsOnHost(probe, inputs) {
  const code = `const probe = ${probe}; inputs.map((input) => probe(require, input))`;
  const { value } = await run(code, { globals: { inputs }, limits: { timeMs: 60_000 } });
  expect(value).toHaveLength(inputs.length);
  for (const [index, input] of inputs.entries())
    expect(value[index], JSON.stringify(input)).toEqual(probe(require, input));
}

/** Makes `count` texts, each of up to `most` of these pieces. */
function textsOf(seed, count, most, pieces) {
  const { below, pick } = seeded(seed);
  return Array.from({ length: count }, () => Array.from({ length: below(most + 1) }, () => pick(pieces)).join(''));
}

const CHARACTERS = ['a', 'Z', '0', ' ', '\0', '\x7f', 'é', '\xff', '€', '\ufeff', '😀', '\ud800', '\udc00'];

test('text becomes the same bytes', () =>
  expectAsOnHost(
    (_, text) =>
      ['utf8', 'utf16le', 'latin1', 'ascii'].map((encoding) => {
        const room = Buffer.alloc(7);
        const bytes = Buffer.from(text, encoding);
        return [bytes.toString('hex'), Buffer.byteLength(text, encoding), room.write(text, 1, encoding)];
      }),
    [...textsOf(1, 200, 8, CHARACTERS), ...textsOf(2, 20, 600, CHARACTERS), ...textsOf(3, 20, 600, ['a', 'é'])],
  ));

test('bytes become the same text, whole or in pieces', () => {
  const valid = ['61', '00', 'c3a9', 'e282ac', 'efbbbf', 'f09f9880'];
  const broken = [...valid, '80', 'c3', 'e282', 'eda080', 'c0af', 'f490', 'ff'];
  return expectAsOnHost(
    (require, hex) => {
      const bytes = Buffer.from(hex, 'hex');
      const pieces = Array.from({ length: Math.ceil(bytes.length / 3) }, (_, at) => bytes.subarray(at * 3, at * 3 + 3));
      const stream = new TextDecoder();
      const streamed = pieces.map((piece) => stream.decode(piece, { stream: true })).join('') + stream.decode();
      const decoded = ['utf8', 'utf16le', 'latin1', 'ascii', 'base64', 'base64url'].map((encoding) => {
        const decoder = new (require('node:string_decoder').StringDecoder)(encoding);
        return [bytes.toString(encoding, 1), pieces.map((piece) => decoder.write(piece)).join('') + decoder.end()];
      });
      return [streamed === new TextDecoder().decode(bytes), bytes.toString(), decoded];
    },
    [...textsOf(4, 200, 8, broken), ...textsOf(5, 10, 400, broken), ...textsOf(6, 10, 400, valid), '61'.repeat(500)],
  );
});

test('long base64 is read alike, with line breaks, padding and stray characters', () =>
  expectAsOnHost(
    (require, [piece, end]) => {
      const bytes = Buffer.from(piece.repeat(20_000) + end, 'base64');
      return [bytes.length, require('node:crypto').hash('md5', bytes)];
    },
    ['QUJD', 'a-_9', 'QU\r\nJD', 'Q!UJD'].flatMap((piece) =>
      ['', 'QQ', 'QQ==', 'QUI=', 'QQ==\n'].map((end) => [piece, end]),
    ),
  ));

test('atob accepts and refuses what the HTML standard says', async () => {
  const texts = textsOf(7, 2000, 6, ['QQ', 'a', '9z+', '/', '=', '==', ' ', '\n', '-', '_', '!', 'Ł']);
  const { value } = await run('texts.map((text) => { try { return atob(text) } catch { return null } })', {
    globals: { texts },
  });
  const byStandard = (text) => {
    const compact = text.replace(/[ \n]/g, '');
    const isValid = /^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}(==)?|[A-Za-z\d+/]{3}=?)?$/.test(compact);
    return isValid ? Buffer.from(compact, 'base64').toString('latin1') : null;
  };
  expect(value).toEqual(texts.map(byStandard));
});

test('query strings are read and written alike', () =>
  expectAsOnHost(
    (require, text) => {
      const { parse, stringify } = require('node:querystring');
      const params = new URLSearchParams(text);
      params.sort();
      return [Object.entries(parse(text)), stringify(parse(text)), [...params], `${params}`];
    },
    textsOf(8, 500, 10, ['a', 'b', '=', '&', '+', '%20', '%41', '%zz', '%', '%C3%A9', '%FF', '?', '~', '__proto__']),
  ));

test('URLs are parsed, changed and resolved alike', () =>
  expectAsOnHost(
    (require, text) => {
      const base = 'http://user@example.com:81/a/b?c#d';
      if (!URL.canParse(text, base)) return null;
      const url = new URL(text, base);
      const parts = [url.href, url.origin, url.host, url.pathname, url.search, [...url.searchParams]];
      url.searchParams.append('k', text);
      url.hash = text;
      const legacy = /[:@]|\/\//.test(text) ? null : require('node:url').resolve(base, text);
      return [parts, url.href, legacy];
    },
    textsOf(9, 500, 6, ['https:', 'file:', '//', '/', '../', './', 'a', 'B.c', ':8', '@', '?', 'q=1', '#', '%41', 'é']),
  ));

/** The source of a value, so that each side builds its own. */
function sourceOf(random, depth) {
  const { below, pick } = random;
  const leaves = [
    '1',
    '-0',
    'NaN',
    '12345.5',
    '7n',
    'null',
    'undefined',
    'true',
    "'1'",
    `"it's"`,
    '"a\\nb"',
    "'word '.repeat(9)",
    '/a/g',
    'new Date(0)',
  ];
  if (depth === 0 || below(4) === 0) return pick(leaves);
  const items = Array.from({ length: pick([0, 1, 2, 3, 8]) }, () => sourceOf(random, depth - 1));
  const fields = `{${items.map((item) => `${pick(['a', 'b', "'c-d'", 'longer_name', '1'])}: ${item}`)}}`;
  const pairs = items.map((item, index) => `[${index}, ${item}]`);
  const instance = `Object.assign(new (class Point {})(), ${fields})`;
  return pick([`[${items}]`, `[${items}]`, fields, fields, `new Set([${items}])`, `new Map([${pairs}])`, instance]);
}

test('encodeInto fills its target with whole characters', async () => {
  const code = `['é'.padEnd(40), 'a😀b', '\\ud800b'].flatMap((text) =>
    [2, 3, 5].map((room) => Object.values(new TextEncoder().encodeInto(text, new Uint8Array(room))).join('/'))).join(' ')`;
  expect((await run(code)).value).toBe('1/2 2/3 4/5 1/1 1/1 3/5 0/0 1/3 2/4');
});

test('values are printed alike', () => {
  const random = seeded(10);
  return expectAsOnHost(
    (require, source) => {
      const value = new Function(`return ${source}`)();
      const choices = [
        {},
        // Node 26 colours each part of a pattern.
        { depth: null, colors: !source.includes('/a/g') },
        { compact: false, sorted: true },
        { compact: true, breakLength: 40 },
      ];
      return choices.map((options) => require('node:util').inspect(value, options));
    },
    Array.from({ length: 150 }, () => sourceOf(random, 4)),
  );
});

test('values are compared alike', () => {
  const random = seeded(11);
  const pairs = Array.from({ length: 400 }, () => {
    const source = sourceOf(random, 3);
    const [from, to] = random.pick([
      ['', ''],
      ["'1'", '1'],
      ['-0', '0'],
      ['null', 'undefined'],
      ['7n', '8n'],
      ['b:', 'z:'],
    ]);
    return [source, source.replace(from, to)];
  });
  return expectAsOnHost((require, sources) => {
    const [a, b] = sources.map((source) => new Function(`return ${source}`)());
    let isLooselyEqual = true;
    try {
      require('node:assert').deepEqual(a, b);
    } catch {
      isLooselyEqual = false;
    }
    return [require('node:util').isDeepStrictEqual(a, b), isLooselyEqual];
  }, pairs);
});
