import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { bindings } from '../../builtins/registry.ts';
import { disposed } from '../../runtime/core/errors.ts';
import { Mutator } from '../fuzz/mutate.js';
import { fuzz } from '../fuzz/supervisor.js';
import { EXPECTED_ENDINGS, WatchedGuest } from '../fuzz/watched-guest.js';
import { library, restoredEngine } from '../support/engines.js';
import { openGuest } from '../support/guest.js';
import { seeded } from '../support/values.js';

const CALLS_PER_OP = 30;
/** The first of the guest's odd values is an empty function. */
const DOES_NOTHING = { $guest: 0 };
const HOST_FILES = ['../../etc/passwd', '/proc/self/environ'];

function accepts(codec, value) {
  try {
    codec.parse(value);
    return true;
  } catch {
    return false;
  }
}

/** Calls each op with whatever passes its codecs, in guests that have no grants. Returns what went wrong. */
async function abuse(ops) {
  const findings = [];
  const mutator = new Mutator(seeded(1));
  const engine = restoredEngine();
  for (const op of ops) {
    const find = (finding) => findings.push(finding);
    const guest = new WatchedGuest(restoredEngine(engine), library, { find, limits: { timeMs: 300 }, onIdle() {} });
    guest.secrets.push('root:x:');
    // `lib` sets these before it uses an op that leads to them.
    for (const hook of ['complete', 'event', 'closers'])
      guest.runTurn(() => guest.callOp(bindings.engine.setHook, [hook, DOES_NOTHING], false));
    for (const file of HOST_FILES) {
      const args = op.args.map((codec) => (accepts(codec, file) ? file : mutator.fitting(codec)));
      if (args.includes(file)) guest.runTurn(() => guest.callOp(op, args, false));
    }
    for (let call = 0; call < CALLS_PER_OP; call++) {
      const args = op.args.map((codec) => mutator.fitting(codec));
      guest.runTurn(() => guest.callOp(op, args, call % 3 === 2));
    }
    // A guest that has replaced its own hooks with rubbish may well fail on its next turn.
    if (op !== bindings.engine.setHook) await nextTurn();
    guest.end(disposed());
    const { code, cause } = guest.ending;
    if (!EXPECTED_ENDINGS.test(code)) find(`${op.name} ended its guest: ${cause?.stack ?? code}`);
  }
  return findings;
}

test('the syntax binding reaches its parsers here', () => {
  const parse = (internalBinding) => {
    const { commonJsExports, stripTypes } = internalBinding('syntax');
    return [commonJsExports('exports.a = 1').names, stripTypes('let a: b', 'strip').code];
  };
  expect(openGuest().call(parse)).toEqual([['a'], 'let a   ']);
});

test.each(Object.keys(bindings))('no op of the %s binding can be made to harm or reveal the host', async (name) => {
  expect(await abuse(Object.values(bindings[name]))).toEqual([]);
});

test('a leak is noticed even if a limit then ends the guest', async () => {
  const leaking = vi.spyOn(bindings.fs.cwd, 'run');
  onTestFinished(() => leaking.mockRestore());
  leaking.mockImplementationOnce(() => process.cwd()).mockImplementation((env) => env.budget.exceed('memoryMb'));
  expect(await abuse([bindings.fs.cwd])).toEqual([`fs.cwd revealed ${process.cwd()}`]);
  expect(leaking).toHaveBeenCalledTimes(2);
});

test('a quick round of the fuzzer finds nothing', { timeout: 120_000 }, async () => {
  const { findings, cases } = await fuzz({ cases: 8000, seed: 1 });
  expect(findings).toEqual([]);
  expect(Object.keys(cases).sort()).toEqual(['damage', 'ops', 'values']);
});
