import { homedir, hostname } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { bindings } from '../../builtins/registry.ts';
import { disposed } from '../../runtime/core/errors.ts';
import { openGuest } from '../support/guest.js';

// Only the build has the chunks as files of their own.
vi.mock('#platform/chunks', async () => {
  const chunks = {
    commonjs: await import('../../runtime/syntax/commonjs.ts'),
    typescript: await import('../../runtime/syntax/typescript.ts'),
  };
  return { loadChunk: (name) => chunks[name] };
});

const CALLS_PER_OP = Number(process.env.MINIRT_FUZZ_CALLS ?? 150);
const ALLOWED_ENDINGS = /^ERR_MINIRT_(EXIT|(TIME|MEMORY|OUTPUT|STACK)_LIMIT)$/;

/** Runs in the guest. Most wrong arguments stop at the first codec, so each place first tries values that pass its own. */
function abuse(internalBinding, bindingName, opName, fitting, seed, calls) {
  const cycle = { list: [] };
  cycle.list.push(cycle);
  const exotic = [
    () => {},
    Symbol('s'),
    new Proxy({}, {}),
    Promise.resolve(),
    new Map([[1, 2]]).keys(),
    cycle,
    new Array(2 ** 31),
  ];
  const op = internalBinding(bindingName)[opName];
  for (const hook of ['complete', 'event', 'closers']) internalBinding('engine').setHook(hook, () => {});
  let state = seed;
  const pick = (choices) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return choices[(state >>> 8) % choices.length];
  };
  const seen = [];
  for (let call = 0; call < calls; call++) {
    const args = fitting.places.map((fits) => pick(pick([fits, fits, fits, fits, fits, fits, fitting.all, exotic])));
    try {
      const result = Reflect.apply(op, pick([undefined, undefined, call + 1]), args);
      if (typeof result === 'string' || typeof result === 'object') seen.push(JSON.stringify(result).slice(0, 2000));
    } catch (error) {
      seen.push(`${error?.message} ${error?.path}`.slice(0, 2000));
    }
  }
  return seen.join('\n');
}

const NUMBERS = [
  0,
  1,
  2,
  3,
  4,
  9,
  16,
  64,
  0o777,
  65_536,
  -0,
  -1,
  2 ** 31 - 1,
  2 ** 32 - 1,
  2 ** 53 - 1,
  0.5,
  NaN,
  Infinity,
];
const TEXTS = ['', 'a', '/', '/tmp/x', '../../etc/passwd', '/proc/self/environ', 'a\0b', '\ud800', 'x'.repeat(100_000)];
const WORDS = ['utf8', 'hex', 'sha256', 'en-US', '127.0.0.1', 'localhost', '__proto__', 'constructor', 'SIGTERM'];
const BYTES = [new Uint8Array(0), new Uint8Array(17), new Uint8Array(1 << 18), new Float64Array(3), new ArrayBuffer(5)];
const CONTAINERS = [
  [],
  ['a'],
  [1, 2],
  [[]],
  [new Uint8Array(2)],
  {},
  { length: 2 ** 32 },
  { filename: 'a' },
  new Date(NaN),
];
const ALL = [undefined, null, true, false, 5n, ...NUMBERS, ...TEXTS, ...WORDS, ...BYTES, ...CONTAINERS];

function valuesThatFit(codec) {
  const fits = ALL.filter((value) => {
    try {
      codec.parse(value);
      return true;
    } catch {
      return false;
    }
  });
  return fits.length > 0 ? fits : ALL;
}

test('the syntax binding reaches its parsers here', () => {
  const parse = (internalBinding) => {
    const { commonJsExports, stripTypes } = internalBinding('syntax');
    return [commonJsExports('exports.a = 1').names, stripTypes('let a: b').code];
  };
  expect(openGuest().call(parse)).toEqual([['a'], 'let a   ']);
});

test.each(Object.keys(bindings))('no op of the %s binding can be made to harm or reveal the host', async (name) => {
  for (const [index, [opName, op]] of Object.entries(bindings[name]).entries()) {
    const fitting = { all: ALL, places: op.args.map(valuesThatFit) };
    // A limit may end the guest at any call, so the calls are spread over several guests.
    for (let part = 0; part < 3; part++) {
      const { env, call } = openGuest({ timeMs: 300, memoryMb: 32 });
      const seen = call(abuse, name, opName, fitting, index * 3 + part + 1, CALLS_PER_OP / 3) ?? '';
      // A guest that has replaced its own hooks with rubbish may well fail on its next turn.
      if (opName !== 'setHook') await nextTurn();
      expect(env.ending?.code ?? 'ERR_MINIRT_EXIT', `${opName}: ${env.ending?.cause?.stack ?? env.ending}`).toMatch(
        ALLOWED_ENDINGS,
      );
      env.end(disposed());
      for (const fact of [process.cwd(), process.execPath, `"${homedir()}"`, `"${hostname()}"`, 'root:x:']) {
        expect(seen.includes(fact), `${opName} revealed ${fact}`).toBe(false);
      }
    }
  }
});
