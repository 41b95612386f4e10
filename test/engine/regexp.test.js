// Regular expressions with compilation off. `regexp-compiler.test.js` has the compiler, and random patterns.
import { runInNewContext } from 'node:vm';
import { expect, test, vi } from 'vitest';
import { openGuest } from '../support/guest.js';

function interpreting() {
  const guest = openGuest();
  guest.engine.linker.start({ jitless: true }, guest.env.budget);
  return guest;
}

const { call } = interpreting();
const inGuest = (work, ...args) => call(`(_, ...args) => (${work})(...args)`, ...args);
const expectSame = (work, ...args) => expect(inGuest(work, ...args)).toEqual(work(...args));

/** Work, in looks at the clock. The engine takes one for every 100,000 steps of its loops. */
function workOf(work, ...args) {
  const guest = interpreting();
  const checkTime = vi.spyOn(guest.engine.host, 'checkTime');
  expect(guest.call(`(_, ...args) => ((${work})(...args), 'done')`, ...args)).toBe('done');
  return checkTime.mock.calls.length;
}

test('the v flag', () => {
  const patterns = String.raw`a-b -?1 a/b a..b && a::b [\&] [\,] [\#] [\-] [\q{a\-b|\&}] [-] [/] [a&&&b] [..] \& \- [\q{a-b}]`;
  expectSame(
    (sources) =>
      sources.map((source) => {
        try {
          return [source, new RegExp(source, 'v').exec('a-b -1 a/b a::b &&,#')?.[0]];
        } catch (error) {
          return [source, error.name];
        }
      }),
    patterns.split(' '),
  );
});

test('a class of strings in a lookbehind', () => {
  const cases = [
    ['(?<=[\\q{ab}])c', 'abc', ['c']],
    ['(?<=[\\q{ab}])c', 'bac', null],
    ['(?<=(^x[\\q{abc|bc|}d]+))$', 'xbcdabc', ['', 'xbcdabc']],
    ['(?<=(\\p{RGI_Emoji}))c', '👍🏽c', ['c', '👍🏽']],
    ['(?<![\\q{ab}z])c', 'abc zc', null],
  ];
  const found = inGuest(
    (all) => all.map(([source, text]) => new RegExp(source, 'v').exec(text)?.slice() ?? null),
    cases,
  );
  expect(found).toEqual(cases.map(([, , groups]) => groups));
});

test('source can stand in a literal', () => {
  const patterns = ['', 'a', '/', '\\/', '\\\\/', '[/]/', '[]/', '\\[/', 'a\nb\r', '\\\n', '€\u2028\\\u2029/', '[\n]'];
  expectSame((sources) => sources.map((source) => new RegExp(source).source), patterns);
});

test('RegExp.escape', () => {
  const escaped = inGuest(() => ['😀a.', 'a\ud83d', '\ude00😀\ude00', '\ud83d😀'].map((text) => RegExp.escape(text)));
  expect(escaped).toEqual(['😀a\\.', '\\x61\\ud83d', '\\ude00😀\\ude00', '\\ud83d😀']);
});

test('a pattern may have thousands of groups', () => {
  expectSame(() => {
    const groups = (count, make) => Array.from({ length: count }, (_, index) => make(index));
    const words = new RegExp(groups(3000, (index) => `(w${index}_)`).join('|'), 'g');
    const filler = '(x)?'.repeat(300);
    return [
      words.exec('w2999_').lastIndexOf('w2999_'),
      'w7_ w256_'.replace(words, '[$8]'),
      'w7_ w256_'.replace(words, (...args) => `${args.length} ${args[257]}`),
      'aw300_b'.split(words).length,
      words.flags,
      new RegExp(`${filler}(?:(a)|(b))+\\302`).exec('abb').slice(300),
      new RegExp(`${filler}(?:(a)(b))*c`).exec('abc').slice(300),
      { ...new RegExp(`\\k<late>${filler}(?<late>.)\\k<late>(?<=\\301)`).exec('abb').groups },
    ];
  });
  expect(inGuest(() => new RegExp('()'.repeat(32_000)).exec('').length)).toBe(32_001);
  const refusal = inGuest(() => {
    try {
      return new RegExp('()'.repeat(33_000));
    } catch (error) {
      return `${error}`;
    }
  });
  expect(refusal).toMatch(/^SyntaxError: .*too many captures/i);
});

test('a name that several groups share refers to the one that matched', () => {
  const source = '^(?:(?<x>a)|(?<x>b))\\k<x>{2}$';
  const results = inGuest(
    (pattern) => ['aaa', 'bbb', 'abb', 'a'].map((text) => new RegExp(pattern).test(text)),
    source,
  );
  expect(results).toEqual([true, true, false, false]);
});

test.each([/^#+ /, /^a|^b/, /(^a|(?:^b))c/g, /y$/, /\.(js|tsx?)$/, /x[a-w]$/iu, /a$|(b$)/, /\d{2,4}$/, /(?!a)\b^b/])(
  'the work of %s does not grow with the text',
  (regexp) => {
    const work = (source, flags) => {
      const [pattern, text] = [new RegExp(source, flags), 'x'.repeat(1e6)];
      for (let round = 0; round < 20; round++) pattern.test(text);
    };
    expect(workOf(work, regexp.source, regexp.flags)).toBeLessThan(15);
  },
);

test('anchors that do not bind every branch leave the search alone', () => {
  expectSame(() => {
    const text = `${'x'.repeat(300)}a\n${'x'.repeat(300)}😀b`;
    const patterns = [
      /^q|a/,
      /(^q)?a/,
      /a|b$/,
      /a$/m,
      /^xx/gm,
      /x+😀b$/,
      /x(?:$|a)/,
      /x.b$/u,
      /(?<=x.)b$/u,
      /x?$/,
      /x{9,12}😀b$/,
      /(?:x{2}){9}😀b$/,
      /(?:b$|a){1,2}/,
      /(?:x|xx){3}..b$/,
      /x{200}..b$/,
    ];
    return patterns.map((pattern) => text.replace(pattern, '[$&]'));
  });
});

test.each([
  ['alternatives', (size) => new RegExp(Array.from({ length: size }, (_, index) => `word${index}`).join('|'))],
  [
    'members of a class',
    (size) => new RegExp(`[${Array.from({ length: size / 5 }, (_, n) => String.fromCharCode(256 + 2 * n)).join('')}]`),
  ],
  [
    'reads of the last match',
    (size) => /^(a*)(b)/.test(`${'a'.repeat(size)}b`) && Array.from({ length: size }, () => RegExp.$2),
  ],
  ['pieces to split', (size) => 'ab, '.repeat(size).split(/,\s*/)],
  ['replacements', (size) => 'ab, '.repeat(size).replace(/(?<first>a)b/g, '$<first>')],
])('ten times the %s is about ten times the work', (_, work) => {
  expect(workOf(work, 50_000)).toBeLessThan(15 * (workOf(work, 5000) + 1));
});

test('a pattern is not parsed again each time it is made', () => {
  const make = (rounds) => {
    const { source } = /[\p{L}\p{N}]/u;
    for (let round = 0; round < rounds; round++) new RegExp(source, 'u');
  };
  expect(workOf(make, 2000)).toBeLessThan(workOf(make, 1) + 10);
  expectSame(() => ['g', 'i', undefined, 'g', ''].map((flags) => `${new RegExp('a', flags)}`));
});

test('the last match can be read from RegExp', () => {
  expectSame(() => {
    const names = "input $_ lastMatch $& lastParen $+ leftContext $` rightContext $' $1 $2 $3 $9".split(' ');
    const Class = /./.constructor;
    const seen = [];
    const look = () => seen.push(names.map((name) => Class[name]));
    const steps = [
      () => /(b)(x)?(c)/.exec('abcd'),
      () => /nothing/.test('fails'),
      () => /(?<=a)€/.test('a€a€'),
      () => Object.assign(Class, { input: 7, $1: 'ignored' }),
      () => 'a1b2c'.replace(/(\d)/g, '$1'),
      () => 'a1b2c'.replace(/([a-z])/g, look),
      () => 'a-b+c'.split(/([-+])/),
      () => 'one two'.match(/(\w)\w+/g),
      () => 'xyz'.search(/(y)/),
      () => [...'p1q2'.matchAll(/(?<letter>[a-z])/dg)],
      () => Object.assign(/(.)(.)(.)(.)(.)(.)(.)(.)(.)(.)/y, { lastIndex: 1 }).exec('0123456789AB'),
    ];
    for (const step of steps) {
      step();
      look();
    }
    return [seen, Object.keys(Class)];
  });
});

test('the last match keeps only one text alive', () => {
  const growth = call((binding) => {
    const before = binding('engine').heapUsage().used;
    for (let round = 0; round < 50; round++) {
      const text = `${round}`.padEnd(1e4, 'ab,');
      text.replace(/(a)(x)?/g, (match) => match).split(/(,)/).length;
      text.replace(/b/g, '$&$&').match(/a/g);
      try {
        text.replace(/(,)/g, () => text.missing.property);
      } catch {}
    }
    return binding('engine').heapUsage().used - before;
  });
  expect(growth).toBeLessThan(3e4);
});

test.each([
  ['match', (text) => text.match(/a/g).length],
  ['replace', (text) => text.replace(/a/g, () => '').length],
  ['split', (text) => text.split(/a/).length],
])('%s takes a short cut', (_, use) => {
  // The long way makes an array for each match, and `replace` keeps them all.
  const work = (patch) => `() => { ${patch}; (${use})('abbb'.repeat(1e5)); }`;
  const plain = workOf(work(''));
  expect(plain).toBeLessThan(0.9 * workOf(work('const { exec } = RegExp.prototype; delete RegExp.prototype.exec')));
});

test.each([
  'const { exec } = RegExp.prototype; RegExp.prototype.exec = function (text) { seen.push(text); return exec.call(this, text); }',
  'pattern.exec = () => null',
  "Object.defineProperty(RegExp.prototype, 'global', { get: () => false })",
  "Object.defineProperty(RegExp.prototype, 'flags', { get: () => (seen.push('flags'), '') })",
  "Object.defineProperty(RegExp, Symbol.species, { get: () => (seen.push('species'), RegExp) })",
  'RegExp.prototype.constructor = { [Symbol.species]: function () { return /b/y; } }',
  "pattern.lastIndex = { valueOf: () => (seen.push('lastIndex'), 2) }",
  'pattern.lastIndex = -1',
  'Object.freeze(pattern)',
])('a program can tell the long way after %s', (change) => {
  const program = `() => {
    const seen = [];
    const pattern = /,/;
    pattern.exec('');
    ${change};
    const text = 'a,b,c';
    return JSON.stringify([pattern.test(text), text.split(pattern), text.replace(pattern, '-'), text.match(pattern), new Set(seen).size]);
  }`;
  expect(openGuest().call(program)).toBe(runInNewContext(`(${program})()`));
});
