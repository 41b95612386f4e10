/**
 * An episode damages a guest's heap from the host's side, as a fault in the engine could, and then has the host read it:
 * values, descriptions, stacks, collections and images. The guest may end in any way. The host must go on.
 */
import { bindings } from '../../builtins/registry.ts';
import { asHalt, disposed } from '../../runtime/core/errors.ts';
import { unpack } from '../../runtime/values/packed.ts';
import { NO_REFERENCES } from '../../runtime/values/references.ts';
import { engineWithMemory, library, restoredEngine } from '../support/engines.js';
import { randomValue } from '../support/values.js';
import { Mutator } from './mutate.js';
import { WatchedGuest } from './watched-guest.js';

const GUESTS = 30;
const ROUNDS = 4;
const WORDS = [0, 1, -1, 2, 4, 0x7fffffff, -0x80000000, 0x7ffffff0, 0x3fffffff, 0x100000, 0xffff, -7, -6, -9];
const KINDS = ['Object', 'Array', 'Map', 'Set', 'Error', 'Date', 'RegExp', 'Boxed', 'View', 'Function', 'Buffer'];

/** Runs in the guest, and gives what is to be called once the damage is done. */
function prepare(value, previewEntries, damage) {
  const map = new Map([1, 2, 3].map((key) => [{}, key]));
  const held = [value, map, 'rope'.repeat(200) + 'end'.repeat(400), 2n ** 100n];
  const inner = () => {
    damage();
    return [new Error('where').stack, previewEntries(map.keys(), 100), held];
  };
  return () => [inner()];
}

/** The pages that differ from a fresh engine's are where the live objects are. */
function damageWords({ below, pick }, memory, fresh) {
  const words = new Int32Array(memory.buffer);
  for (let left = pick([1, 2, 8]), tries = 0; left > 0 && tries < 20_000; tries++) {
    const at = below(fresh.length);
    if (words[at] === fresh[at]) continue;
    const near = at + below(16) - 8;
    words[at] = pick([
      pick(WORDS),
      words[near],
      near * 4,
      words[at] + pick([4, -8, 1 << 16]),
      words[at] ^ (1 << below(32)),
    ]);
    left--;
  }
}

let own;
let fresh;

export function damageEpisode({ random, counts, find, beginCase }) {
  const { below, pick } = random;
  const mutator = new Mutator(random);
  for (let count = 0; count < GUESTS; count++) {
    if (own === undefined || own.engine.hasGrown) own = engineWithMemory();
    const { engine, memory } = own;
    restoredEngine(engine);
    fresh ??= new Int32Array(memory.buffer.slice(0));
    const guest = new WatchedGuest(engine, library, { find, limits: { timeMs: 100 }, onIdle() {} });
    const relays = below(2) === 0;
    Object.defineProperty(guest, 'references', { value: relays ? undefined : NO_REFERENCES });
    const compiled = (code) => engine.compiler.evaluate(engine.compiler.compile(`(${code})`, { filename: 'fuzz' }));
    const forgesDescriptions = below(3) === 0;
    guest.onCall = (op, _args, _request, moment) => {
      if (op === bindings.loop.now && moment === 'after' && !forgesDescriptions) damageWords(random, memory, fresh);
    };
    for (let round = 0; round < ROUNDS && guest.ending === undefined; round++) {
      beginCase(() => `guest ${count}, round ${round}`);
      guest.runTurn(() =>
        engine.scope(() => {
          const [preview, now] = [bindings.engine.previewEntries, bindings.loop.now].map((op) => guest.functionOf(op));
          const later = engine.call(compiled(prepare), [randomValue(random), preview, now], 'value');
          if (forgesDescriptions) {
            const list = () => Array.from({ length: below(5) }, () => mutator.any());
            const forged = [pick(KINDS), below(8) > 0 ? list() : mutator.any(), below(8) > 0 ? list() : mutator.any()];
            engine.setHook('describe', engine.call(compiled('(forged) => () => forged'), [forged], 'value'));
          }
          try {
            const copy = engine.read(engine.call(later, []), 'crossing');
            if (relays) unpack(copy, NO_REFERENCES);
          } catch (error) {
            // Anything else is only a call that failed.
            if (asHalt(error)) throw error;
          }
        }),
      );
    }
    if (guest.ending === undefined) engine.restore(engine.save());
    guest.end(disposed());
    const name = `damaged ${guest.ending.code.replace('ERR_MINIRT_', '')}`;
    counts.endings[name] = (counts.endings[name] ?? 0) + 1;
  }
}
