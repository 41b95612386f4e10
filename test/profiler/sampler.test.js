import { expect, test } from 'vitest';
import { MB } from '../../runtime/core/limits.ts';
import { Address, Frame, Runtime } from '../../runtime/engine/layout.ts';
import { Recording } from '../../runtime/engine/profiler/recording.ts';
import { Random } from '../../tools/generator/random.ts';
import { engineWithMemory } from '../support/engines.js';
import { openGuest } from '../support/guest.js';
import { chainsOf, hitsOf, nodesNamed, spinner } from './profiles.js';

const FINE = 0.05;

function profileOf(code, { limits, flags = {} } = {}) {
  const { env, engine, call } = openGuest(limits);
  engine.linker.start(flags, env.budget);
  engine.tiering.start();
  const recording = env.startProfile(FINE);
  call(`() => { ${code} }`);
  const { heldBytes } = env.budget;
  return { env, engine, heldBytes, profile: recording.stop() };
}

test.each([
  ['off', { jitless: true }],
  ['eager', { 'jit-stress': 'eager' }],
])('a function with no loop gets its own time, with jit: %s', (_, flags) => {
  const code = `const leaf = (x) => { ${'x = (x * 31 + 7) % 1009;'.repeat(30)} return x; };
    function loop() { for (let i = 0, x = 0; i < 1e5; i++) x = leaf(x); }
    loop();`;
  const { profile } = profileOf(code, { flags });
  expect(chainsOf(profile)).toContainEqual(expect.stringMatching(/loop > leaf$/));
  expect(hitsOf(profile, 'leaf')).toBeGreaterThan(0);
});

test('a profile does not keep a function from being compiled', () => {
  const { engine, profile } = profileOf('for (let i = 0, x = 0; i < 2e6; i++) x = (x + i) | 0;');
  expect(engine.linker.units.length).toBeGreaterThan(0);
  expect(hitsOf(profile, 'host: compiler')).toBeGreaterThan(0);
});

test('functions have their names and places, and samples their lines', () => {
  const code = `
${spinner('plain', 5)}
class Shape {
  constructor() { plain(); }
  get area() { return plain(); }
}
const object = {};
object.assigned = function () { [1].forEach(plain); };
function* generator() { yield plain.call(null); }
new Shape().area;
object.assigned();
generator().next();`;
  const { profile } = profileOf(code);
  const expected = ['Shape', 'get area', 'assigned > forEach', 'next > generator'].map(
    (chain) => ` > ${chain} > plain`,
  );
  expect(chainsOf(profile)).toEqual(expect.arrayContaining(expected));
  const nodes = nodesNamed(profile, 'plain');
  expect(nodes[0].callFrame).toEqual({
    functionName: 'plain',
    scriptId: '1',
    url: 'test',
    lineNumber: 1,
    columnNumber: 0,
  });
  expect(nodes.flatMap(({ positionTicks = [] }) => positionTicks.map(({ line }) => line))).toContain(4);
});

test('built-ins and the collector are named', () => {
  const code = `const rings = Array.from({ length: 5e4 }, (_, index) => ({ index })); JSON.stringify(rings);`;
  const { profile } = profileOf(code);
  expect(hitsOf(profile, 'JSON.stringify')).toBeGreaterThan(0);
  expect(hitsOf(profile, '(garbage collector)')).toBeGreaterThan(0);
});

test('a function that takes the place of a freed one is not taken for it', () => {
  const code = `for (const name of ['first', 'other']) eval(${JSON.stringify(`(${spinner('NAME', 3)})`)}.replace('NAME', name))();`;
  const { profile } = profileOf(code);
  expect(['first', 'other'].map((name) => nodesNamed(profile, name).length)).toEqual([1, 1]);
});

test('a guest that never repeats a stack fills only its share, pays for it, and goes on', () => {
  const code = `const names = Array.from({ length: 8 }, (_, index) => 'f' + index + 'x'.repeat(5000));
    let seed = 1;
    const all = names.map((name) =>
      eval('(function ' + name + '(depth) { if (depth) all[(seed = seed * 75 % 65537) % 8](depth - 1); })'));
    for (let round = 0; round < 500; round++) all[0](200);`;
  const { env, engine, profile, heldBytes } = profileOf(code, { limits: { memoryMb: 8 } });
  expect(env.ending).toBeUndefined();
  expect(hitsOf(profile, '(profile full)')).toBeGreaterThan(0);
  expect(heldBytes).toBeGreaterThan(JSON.stringify(profile).length);
  expect(heldBytes).toBeLessThanOrEqual(MB);
  expect([env.budget.heldBytes, engine.sampler]).toEqual([0, undefined]);
});

test('a long profile keeps its proportions with fewer samples', () => {
  const recording = new Recording({ take: () => true, giveBack() {} }, 0, 1);
  const hour = 3_600_000;
  recording.add(hour, undefined, 'one', 0);
  recording.add(4 * hour, undefined, 'three', 0);
  const profile = recording.finish(4 * hour, 0);
  chainsOf(profile);
  expect(profile.samples.length).toBeLessThanOrEqual(2 ** 17);
  expect(hitsOf(profile, 'three') / hitsOf(profile, 'one')).toBeCloseTo(3);
  expect((hitsOf(profile, 'one') * profile.timeDeltas[1]) / 1000 / hour).toBeCloseTo(1);
});

test('a halted guest still shows where it was', () => {
  const { env, engine, profile } = profileOf('function stuck() {\n  let x = 0;\n  for (;;) x++;\n}\nstuck();', {
    limits: { timeMs: 50 },
  });
  expect(env.ending.code).toBe('ERR_MINIRT_TIME_LIMIT');
  expect(hitsOf(profile, 'stuck')).toBeGreaterThan(0);
  expect(engine.reflection.haltedFrames(2)).toMatchObject([{ functionName: 'stuck', line: 3 }, { line: 5 }]);
});

test('no stack in damaged memory can hang the sampler or make it throw', () => {
  const { engine, memory } = engineWithMemory();
  const { env, call } = openGuest({ timeMs: 20 }, engine);
  call('() => { const down = (depth) => { while (depth === 0); [depth - 1].map(down); }; down(5); }');
  const words = new Int32Array(memory.buffer);
  const top = words[(words[Address.runtime >> 2] + Runtime.frame) >> 2];
  const random = new Random(7);
  for (let round = 0; round < 2000; round++) {
    // Down a random path of pointers from the top frame, one word is changed.
    let at = top + random.pick([Frame.previous, Frame.function, Frame.receiver, Frame.pc]);
    for (let steps = random.below(4); steps > 0 && words[at >> 2] > Address.scratchEnd; steps--)
      at = words[at >> 2] + 4 * random.below(22);
    const before = words[at >> 2];
    words[at >> 2] = random.pick([0, -1, top, at, 0x7ffffff0, -0x7ffffff0, before + 4]);
    const profile = engine.openSampler(env.budget, true).start(1, 0).stop();
    expect(JSON.stringify(profile)).not.toContain('null');
    words[at >> 2] = before;
  }
});
