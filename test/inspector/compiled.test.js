/** A debugger that comes while compiled code has frames on the stack, or has suspended some. */
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { chainsOf } from '../profiler/profiles.js';

const PROGRAM = `const session = new (require('inspector').Session)();
session.connect();
const ask = (method, params) => {
  let answer;
  session.post(method, params, (error, result) => (answer = error ? { error } : result));
  return answer;
};
const [pauses, made] = [[], {}];
session.on('Debugger.paused', ({ params: { callFrames } }) => {
  const seen = {};
  for (const { functionName, callFrameId, scopeChain } of callFrames.filter((each) => /^(leaf|caller|rounds|counting)$/.test(each.functionName))) {
    for (const { object } of scopeChain.filter(({ type }) => type === 'local' || type === 'block'))
      for (const { name, value } of ask('Runtime.getProperties', object).result)
        seen[functionName + ' ' + name] = value ? (value.value ?? value.type) : 'unavailable';
    const expression = pauses.length === 0 && changes[functionName];
    if (expression && !ask('Debugger.evaluateOnCallFrame', { callFrameId, expression }).exceptionDetails)
      made[functionName] = expression;
  }
  pauses.push(seen);
});
const LAST = 200_000;
const stop = () => { debugger; };
const actions = [() => {}, () => { ask('Debugger.enable'); stop(); }, stop];
function leaf(n) {
  const dropped = n * 3;
  actions[+(n === LAST) + 2 * (n === LAST + 20_000)](dropped);
  return n & 1;
}
function caller(n, options) {
  let kept = n + 0.5, early = kept * 2;
  const result = leaf(n, early);
  return kept + result + options.zero;
}
function* counting() {
  for (let turn = 0; ; turn++) {
    const half = turn / 2;
    if (yield half) debugger;
  }
}
function rounds(generator) {
  let shared = 0, sum = 0;
  const options = { zero: 0, read: () => shared };
  for (let n = 0; n <= LAST + 20_000; n++) {
    const before = n * 7;
    const part = { sum: caller(n, options) };
    sum += part.sum;
    if (n < LAST) generator.next();
  }
  generator.next(true);
  return [sum, options.read()];
}
({ result: rounds(counting()), pauses, made })`;

const outcome = async (jit, changes) =>
  (await run(PROGRAM, { jit, globals: { changes }, limits: { timeMs: 60_000 } })).value;

test.for([true, 'eager', 'failing'])(
  'a variable is right or unavailable, and a change holds or is refused, with jit: %s',
  async (jit) => {
    const { pauses, result, made } = await outcome(jit, { caller: 'kept = 0.25', rounds: 'shared = 1' });
    const truth = await outcome(false, made);
    expect(truth.pauses[0]).toMatchObject({ 'leaf dropped': 600_000, 'caller early': 400_001, 'rounds n': 200_000 });
    expect([result, made]).toEqual([truth.result, truth.made]);
    expect(result[1]).toBe(1);
    for (const [index, seen] of pauses.entries())
      for (const name in seen) if (seen[name] === 'unavailable') truth.pauses[index][name] = 'unavailable';
    expect(pauses).toEqual(truth.pauses);
    if (jit === 'eager') expect([pauses[0]['caller kept'], made.caller]).toEqual(['unavailable', undefined]);
    // Once the interpreter has a frame, all that the program will read is there, and so is all of a new call.
    expect(pauses[1]).toMatchObject({ 'rounds n': 220_000, 'caller early': 440_001 });
    expect(pauses[2]['counting turn']).toBe(199_999);
  },
);

test('functions are compiled again once the debugger has left', async () => {
  const code = `const session = new (require('inspector').Session)();
    session.connect();
    const spin = 'let x = 0; for (let i = 0; i < 2e6; i++) x = (x + i) | 0;';
    const [before, during] = [new Function(spin), new Function(spin + ';')];
    before();
    session.post('Debugger.enable');
    during();
    session.post('Debugger.disable');
    (function again() { before(); })();
    (function atLast() { during(); })();`;
  const { profile } = await run(code, { profile: true, limits: { timeMs: 60_000 } });
  const compiled = chainsOf(profile).filter((chain) => chain.endsWith('host: compiler'));
  for (const name of ['again', 'atLast']) expect(compiled).toContainEqual(expect.stringContaining(name));
});
