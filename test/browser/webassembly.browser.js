import { expect, test } from 'vitest';
import '../../dist/sqlite.cjs';
import { inBothModes } from '../support/sandbox.js';
import { observe, randomModule } from '../webassembly/random-module.js';

/** A guest's traps have V8's words in any browser. */
const comparable = (seen) =>
  navigator.userAgent.includes('Firefox') ? seen.map((each) => `${each}`.replace(/^(RuntimeError) .*/, '$1')) : seen;

inBothModes('WebAssembly in a browser', ({ open, resultOf, failureOf }) => {
  test("random modules give the browser's own results", async () => {
    const observeInGuest = await (await open()).eval(`(${observe})`);
    for (let seed = 0; seed < 10; seed++) {
      const bytes = randomModule(seed, seed % 2 === 0);
      expect(comparable(await observeInGuest(bytes)), `seed ${seed}`).toEqual(comparable(observe(bytes)));
    }
  });

  const OPEN = "const db = new (require('node:sqlite').DatabaseSync)('/tmp/a.db');";

  test('SQLite keeps a database in a file', async () => {
    const code = `${OPEN} db.exec('CREATE TABLE t AS SELECT 42 AS n'); db.close(); db.open();
      db.prepare('SELECT n FROM t').get().n`;
    expect(await resultOf(code)).toBe(42);
  });

  test('the time limit stops a module', async () => {
    const code = `${OPEN} db.exec('WITH c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c')`;
    expect((await failureOf(code, { limits: { timeMs: 2000 } })).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });
});
