import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND, minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const PRELUDE = `const { DatabaseSync, backup } = require('node:sqlite');
  const ask = (db, sql) => Object.values(db.prepare(sql).get())[0];
  const attempt = (work) => { try { return work(); } catch (error) { return error.message; } };`;
const OPEN = `${PRELUDE} const db = new DatabaseSync('/data/a.db');`;
const FILL = `CREATE TABLE t (n, text);
  WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < 500) INSERT INTO t SELECT n, zeroblob(400) FROM c`;
/** With so small a cache, the changes reach the file before they are committed. */
const HALF_DONE = 'PRAGMA cache_size = 2; BEGIN; UPDATE t SET n = 0';
const CHECK = `[ask(db, 'PRAGMA integrity_check'), ask(db, 'SELECT sum(n) FROM t')]`;
const WHOLE = ['ok', 125_250];

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));
const nodeSqlite = process.getBuiltinModule?.('node:sqlite');
const mounting = (from, write = true) => ({ mounts: { '/data': { from, write } } });

inBothModes('node:sqlite', ({ resultOf, failureOf, open }) => {
  const folder = () => folderWith({});

  test('an iterator keeps its values while many other statements are prepared', async () => {
    const code = `${PRELUDE} const db = new DatabaseSync(':memory:');
      const rows = db.prepare('SELECT ? AS x').iterate(5);
      for (let n = 0; n < 2100; n++) db.prepare('SELECT ' + n);
      [...rows].map((row) => row.x)`;
    expect(await resultOf(code)).toEqual([5]);
  });

  test('an iterator ends with an error when its database is replaced', async () => {
    const code = `${PRELUDE} const db = new DatabaseSync(':memory:');
      db.exec('CREATE TABLE t (n)');
      const rows = db.prepare('SELECT ? AS x').iterate(5);
      db.deserialize(db.serialize());
      attempt(() => rows.next())`;
    expect(await resultOf(code)).toBe('statement has been finalized');
  });

  const fromNode = folderWith({ 'a.db': fixture('from-node.db'), 'a.db-wal': fixture('from-node.db-wal') });
  test.each([false, true])("opens Node's database and its log (write: %s)", async (write) => {
    const code = `${OPEN} db.prepare('SELECT * FROM notes', { readBigInts: true, returnArrays: true }).all()`;
    expect(await resultOf(code, mounting(fromNode, write))).toEqual([
      [1n, 'déjà 😀', Uint8Array.of(0, 255)],
      [9007199254740993n, 'only in the log', 1.5],
    ]);
  });

  for (const mode of ['delete', 'wal']) {
    const [stopped, shared] = [folder(), folder()];

    test(`a guest stopped in a transaction leaves a whole database, and no lock (${mode})`, async () => {
      const box = await open(mounting(stopped));
      await box.eval(`${OPEN} db.exec(\`PRAGMA journal_mode = ${mode}; ${FILL}; ${HALF_DONE}\`)`);
      await box.dispose();
      expect(readdirSync(stopped)).toEqual(['a.db', mode === 'wal' ? 'a.db-wal' : 'a.db-journal']);
      if (nodeSqlite !== undefined && mode === 'delete') {
        const db = new nodeSqlite.DatabaseSync(join(stopped, 'a.db'));
        expect(db.prepare('SELECT sum(n) AS sum FROM t').get().sum).toBe(WHOLE[1]);
        db.close();
      }
      expect(await resultOf(`${OPEN} ${CHECK}`, mounting(stopped))).toEqual(WHOLE);
    });

    test(`a guest waits its turn at another's database (${mode})`, async () => {
      const [first, second] = [await open(mounting(shared)), await open(mounting(shared))];
      await first.eval(
        `${OPEN} db.exec(\`PRAGMA journal_mode = ${mode}; ${FILL}; BEGIN; INSERT INTO t VALUES (1, 1)\`)`,
      );
      const write = `attempt(() => db.exec('INSERT INTO t VALUES (10, 1)'))`;
      expect(await second.eval(`${OPEN} ${write}`)).toBe('database is locked');
      await first.eval(`db.exec('COMMIT'); db.close()`);
      expect(await second.eval(`[${write}, ...${CHECK}]`)).toEqual([undefined, 'ok', 125_261]);
    });
  }

  const small = folder();
  test('keeps to mounts and to writeMb', async () => {
    const code = `${OPEN} db.exec(\`${FILL}\`);
      [attempt(() => db.exec('INSERT INTO t VALUES (1, zeroblob(2e6))'))]`;
    const options = { ...mounting(small), limits: { writeMb: 1 } };
    expect((await resultOf(code, options))[0]).toBe('database or disk is full');
    expect(await resultOf(`${OPEN} [attempt(() => db.exec('DELETE FROM t'))]`, mounting(small, false))).toEqual([
      expect.stringMatching(/readonly database|unable to open/),
    ]);
    expect(await resultOf(`${OPEN} ${CHECK}`, mounting(small))).toEqual(WHOLE);
  });

  test.each([
    ['ERR_MINIRT_TIME_LIMIT', 'SELECT count(*) FROM c', { timeMs: 300 }],
    ['ERR_MINIRT_MEMORY_LIMIT', 'CREATE TABLE t AS', { memoryMb: 48 }],
  ])('an endless query ends in %s', async (code, sql, limits) => {
    const endless = 'WITH c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c)';
    const text = sql.startsWith('SELECT') ? `${endless} ${sql}` : `${sql} ${endless} SELECT zeroblob(1e5) FROM c`;
    expect((await failureOf(`${PRELUDE} new DatabaseSync(':memory:').exec('${text}')`, { limits })).code).toBe(code);
  });

  test('a database in memory survives in a snapshot', async () => {
    const box = await open();
    await box.eval(`${PRELUDE} const db = new DatabaseSync(':memory:'); db.exec(\`${FILL}\`);
      db.function('twice', (n) => n * 2); const add = db.prepare('INSERT INTO t VALUES (twice(?), 0)')`);
    const snapshot = await box.snapshot();
    for (const n of [1, 2])
      expect(await (await open({ snapshot })).eval(`add.run(${n}); ${CHECK}`)).toEqual(['ok', 125_250 + n * 2]);
  });

  test('statements that a script forgets are freed, and those it keeps still work', async () => {
    const code = `${PRELUDE} const db = new DatabaseSync(':memory:');
      const kept = db.prepare('SELECT ? AS n'), rows = db.prepare('VALUES (1), (2)').iterate();
      rows.next();
      for (let count = 0; count < 4000; count++) db.prepare(\`SELECT '\${'x'.repeat(4000)}'\`);
      [kept.get(5).n, rows.next().value.column1]`;
    expect(await resultOf(code, { limits: { memoryMb: 48 } })).toEqual([5, 2]);
  });

  test('a backup replaces a larger database, and has the changes made meanwhile', async () => {
    const code = `${PRELUDE} const source = new DatabaseSync(':memory:'), db = new DatabaseSync('/tmp/copy.db');
      source.exec(\`${FILL}\`);
      db.exec('PRAGMA page_size = 1024; CREATE TABLE old AS SELECT zeroblob(1e6)');
      await backup(source, '/tmp/copy.db', { rate: 20, progress: () => source.exec('UPDATE t SET n = 2 WHERE rowid = 1') });
      [...${CHECK}, attempt(() => ask(db, 'SELECT 1 FROM old')), require('fs').statSync('/tmp/copy.db').size < 3e5]`;
    expect(await resultOf(code)).toEqual(['ok', 125_251, 'no such table: old', true]);
  });

  test('once a call has been cut short, nothing more is written', async () => {
    const code = `${PRELUDE} globalThis.db = new DatabaseSync(':memory:');
      const endless = 'db.exec("WITH c(n) AS (SELECT 1 UNION ALL SELECT n FROM c) SELECT count(*) FROM c")';
      attempt(() => require('vm').runInThisContext(endless, { timeout: 20 }));
      db.exec('CREATE TABLE t (n)')`;
    expect((await rejectionOf(resultOf(code))).message).toMatch('stopped in the middle of a call');
  });
});

const killed = folderWith({});
test('the lock of a process that was killed is taken over', async () => {
  const open = `${PRELUDE} const db = new DatabaseSync('a.db');`;
  const code = `${open} db.exec(\`${FILL}; ${HALF_DONE}\`); console.log(); setInterval(() => db, 1000)`;
  const child = spawn(process.execPath, [...COMMAND, '-e', code], { cwd: killed });
  await once(child.stdout, 'data');
  child.kill('SIGKILL');
  await once(child, 'exit');
  expect(existsSync(join(killed, 'a.db-locks'))).toBe(true);
  expect((await minirt(['-p', `${open} ${CHECK}.join()`], { cwd: killed })).stdout).toBe(`${WHOLE}\n`);
  expect(readdirSync(killed)).toEqual(['a.db']);
});
