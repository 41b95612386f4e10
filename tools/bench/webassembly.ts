/** SQLite's own wasm build, unchanged, as a guest's module and as Node's. */
import { readFileSync } from 'node:fs';
import { SQLITE_MODULE } from '../sqlite.ts';
import { interleave, type Row, timeOf } from './measure.ts';
import { loadMinirt } from './runtimes.ts';

const ROUNDS = 9;
const WARM_UPS = 4;
const SLOWEST = 1.6;
const WORK = `CREATE TABLE t (id INTEGER PRIMARY KEY, a, b);
  WITH c(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM c WHERE x < 100000)
    INSERT INTO t SELECT x, x * 7919 % 10007, printf('%x-%d', x * 2654435761 % 4294967296, x) FROM c;
  CREATE INDEX by_b ON t(b);
  SELECT count(*), sum(a), max(b) FROM t WHERE b LIKE '%a%';
  SELECT a, count(*) AS n FROM t GROUP BY a ORDER BY n DESC, a LIMIT 1;
  SELECT count(*) FROM t AS x JOIN t AS y ON y.id = x.a;
  UPDATE t SET a = a + 1 WHERE id % 3 = 0`;
const ROWS_CHANGED = 133_333;

/** Defines a function that does the work in a new database in memory, and gives the number of rows changed. */
const PROGRAM = `(bytes, sql) => {
  const memory = new WebAssembly.Memory({ initial: 512, maximum: 32768 });
  const stubs = new Proxy({}, { get: (_, name) => name === 'memory' ? memory : () => name.startsWith('__sys') ? -52 : 0 });
  const imports = { env: stubs, wasi_snapshot_preview1: stubs };
  const c = new WebAssembly.Instance(new WebAssembly.Module(bytes), imports).exports;
  c.__wasm_call_ctors();
  const [name, text, out] = [':memory:', sql, '1234'].map((string) => {
    const address = c.malloc(string.length + 1);
    new Uint8Array(memory.buffer).set(new TextEncoder().encode(string + '\\0'), address);
    return address;
  });
  return () => {
    c.sqlite3_open(name, out);
    const db = new DataView(memory.buffer).getInt32(out, true);
    c.sqlite3_exec(db, text, 0, 0, 0);
    const changed = c.sqlite3_total_changes(db);
    c.sqlite3_close_v2(db);
    return changed;
  };
}`;

type Program = (bytes: Uint8Array, sql: string) => (() => unknown) | Promise<() => unknown>;

export async function* webassembly(): AsyncGenerator<Row> {
  const bytes = new Uint8Array(readFileSync(SQLITE_MODULE));
  const box = await (await loadMinirt()).createSandbox();
  const programs: Record<string, Program> = {
    minirt: await box.eval(PROGRAM),
    node: new Function(`return ${PROGRAM}`)(),
  };
  const contenders = [];
  for (const [name, program] of Object.entries(programs)) {
    const work = await program(bytes, WORK);
    contenders.push({ name, sample: () => timeOf(work, ROWS_CHANGED) });
  }
  const figures = await interleave(contenders, ROUNDS, WARM_UPS);
  await box.dispose();
  yield { title: "SQLite's wasm on 100,000 rows", unit: 'ms', figures, target: { rival: 'node', ratio: 1 / SLOWEST } };
}
