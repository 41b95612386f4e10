import { spawnSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { CLI, COMMAND } from '../support/cli.js';

/** Runs in the guest. Gives the ways to recurse without end that did not throw a RangeError. */
function uncaughtKinds() {
  const chain = (first, wrap) => Array.from({ length: 1e5 }).reduce(wrap, first);
  const proxies = (target) => chain(target, (inner) => new Proxy(inner, {}));
  const bound = chain(Object, (inner) => Object.defineProperty(inner.bind(), 'name', { value: '' }));
  const nested = chain([], (inner) => [inner]);
  const source = (opening) => () => new Function(opening.repeat(2e5));
  const error = new Error();
  error.message = error;
  const kinds = {
    call: () => kinds.call() + 1,
    construct: function Nested() {
      new Nested();
    },
    callback: () => [1].map(kinds.callback),
    getter: () => Object.defineProperty({}, 'a', { get: kinds.getter }).a,
    conversion: () => `${{ toString: kinds.conversion }}`,
    message: () => `${error}`,
    generator() {
      (function* deeper() {
        yield* deeper();
      })().next();
    },
    iterators: () => chain([1].values(), (inner) => inner.map((item) => item)).next(),
    bound,
    instanceOf: () => error instanceof bound,
    parse: () => JSON.parse('['.repeat(1e6)),
    revive: () =>
      JSON.parse('[1, 2]', function (key) {
        if (key === '0') this[1] = nested;
      }),
    stringify: () => JSON.stringify(nested),
    flat: () => nested.flat(Infinity),
    join: () => nested.join(),
    pattern: () => new RegExp('(?:'.repeat(2e5)),
    ...Object.fromEntries(['(', '[', '!', 'a(', 'a=', 'a=>', 'new ', '`${', '{'].map((text) => [text, source(text)])),
    construction: () => new (proxies(Object))(),
  };
  const proxy = proxies({});
  const traps = ['get', 'set', 'has', 'ownKeys', 'deleteProperty', 'getOwnPropertyDescriptor', 'getPrototypeOf'];
  for (const trap of [...traps, 'isExtensible', 'preventExtensions', 'setPrototypeOf', 'defineProperty']) {
    kinds[trap] = () => Reflect[trap](proxy, null, {});
  }
  return Object.keys(kinds).filter((name) => {
    try {
      kinds[name]();
      return true;
    } catch ({ message }) {
      return !/stack/i.test(message);
    }
  });
}

const PROGRAM = `const depth = (n) => n && depth(n - 1) + 1; JSON.stringify([depth(10_000), (${uncaughtKinds})()])`;

describe('every endless recursion can be caught, and 10,000 calls fit', () => {
  const commands = {
    'in the quick compile': [process.execPath, '--liftoff-only', ...COMMAND],
    'in optimised code': [process.execPath, '--no-liftoff', ...COMMAND],
    'when Node is given no flags': [process.execPath, CLI],
    'when the system gives a small stack': [
      'sh',
      '-c',
      'ulimit -s 1500; exec "$@"',
      'sh',
      process.execPath,
      ...COMMAND,
    ],
  };
  test.each(Object.entries(commands))('%s', (_, [program, ...args]) => {
    const result = spawnSync(program, [...args, '-p', PROGRAM], { encoding: 'utf8' });
    expect(result).toMatchObject({ stdout: '[10000,[]]\n', stderr: '', status: 0 });
  });
});
