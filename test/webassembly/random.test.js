import { expect, test } from 'vitest';
import { InstructionReader } from '../../runtime/engine/wasm/instruction-reader.ts';
import { readModule } from '../../runtime/engine/wasm/read.ts';
import { writeModule } from '../../runtime/engine/wasm/write.ts';
import { rewrite } from '../../runtime/webassembly/rewrite.ts';
import { inBothModes } from '../support/sandbox.js';
import { seeded } from '../support/values.js';
import { observe, randomModule } from './random-module.js';

const SEEDS = Number(process.env.MINIRT_WASM_SEEDS ?? 40);
const FREE = { checkTime() {}, require() {}, affordPass() {} };
const hostHasTryTable = WebAssembly.validate(randomModule(0, true));

inBothModes('seeded random modules', ({ open, thread }) => {
  test("give the host's own results, traps included", { timeout: SEEDS * 2000 }, async () => {
    const observeInGuest = await (await open()).eval(`(${observe})`);
    for (let seed = thread === 'inline' ? 0 : 1; seed < SEEDS; seed += 2) {
      const bytes = randomModule(seed, hostHasTryTable && seed % 4 > 1);
      expect(await observeInGuest(bytes), `seed ${seed}`).toEqual(observe(bytes));
    }
  });
});

test('the reader and the writer undo each other', () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const bytes = randomModule(seed, seed % 2 === 0);
    const module = readModule(bytes);
    expect(Buffer.compare(writeModule(module), bytes)).toBe(0);
    for (const body of module.bodies) {
      const reader = new InstructionReader(body);
      reader.locals();
      let last;
      while (!reader.isAtEnd) last = reader.next();
      expect(last.name).toBe('end');
    }
  }
});

function damage(bytes, { below, pick }) {
  const copy = bytes.slice();
  for (let count = 1 + below(2); count > 0; count--) {
    const at = below(pick([300, copy.length]));
    copy[at] = pick([below(256), below(8), copy[at] + 1, copy[at] - 1, copy[below(copy.length)]]);
  }
  return below(20) === 0 ? copy.slice(0, below(copy.length)) : copy;
}

test('a damaged module is a CompileError exactly when the host refuses it', { timeout: SEEDS * 2000 }, () => {
  let accepted = 0;
  for (let seed = 0; seed < SEEDS; seed++) {
    const [original, random] = [randomModule(seed), seeded(seed)];
    for (let round = 0; round < 15; round++) {
      const bytes = damage(original, random);
      const where = `seed ${seed}, round ${round}`;
      let rewritten;
      try {
        rewritten = rewrite(bytes, FREE).bytes;
      } catch (error) {
        expect(error, where).toBeInstanceOf(WebAssembly.CompileError);
        if (!error.message.includes('does not support')) expect(WebAssembly.validate(bytes), where).toBe(false);
        continue;
      }
      accepted++;
      new WebAssembly.Module(rewritten);
      // What Node 20 refuses may be valid since: `try_table`, and constants that compute or read the module's globals.
      if (hostHasTryTable) expect(WebAssembly.validate(bytes), where).toBe(true);
    }
  }
  expect(accepted).toBeGreaterThan(SEEDS);
});
