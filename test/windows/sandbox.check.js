import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { createSandbox, pause, resume, run } from '../../dist/index.js';
import { folderWith } from './support.js';

const PRELUDE = `const fs = require('fs');
  const attempt = (work) => { try { return work() ?? 'done' } catch (error) { return error.code } };`;

for (const thread of ['worker', 'inline']) {
  const resultOf = async (code, options) => (await run(PRELUDE + code, { thread, ...options })).value;

  test(`a sandbox is POSIX (${thread})`, async () => {
    const code = `fs.writeFileSync('a\\\\b:nul', ''); process.env.a = 1;
      [process.platform, require('path').resolve('a'), require('os').EOL, process.env.A, fs.readdirSync('.')]`;
    assert.deepEqual(await resultOf(code), ['linux', '/app/a', '\n', undefined, ['a\\b:nul']]);
  });

  test(`a folder is mounted by its path, its URL or its drive (${thread})`, async () => {
    const from = folderWith({ 'node_modules/dependency/index.js': 'module.exports = __filename', 'é.txt': 'text' });
    const { root } = parse(from);
    const mounts = { '/app': { from }, '/url': { from: pathToFileURL(from) }, '/drive': { from: root } };
    const onDrive = `/drive/${from.slice(root.length).replaceAll('\\', '/')}/é.txt`;
    const code = `[require('dependency'), ...['/url/é.txt', '${onDrive}'].map((path) => fs.readFileSync(path, 'utf8'))]`;
    assert.deepEqual(await resultOf(code, { mounts }), ['/app/node_modules/dependency/index.js', 'text', 'text']);
  });

  for (const write of [true, 'overlay']) {
    test(`a mount with write: ${write} gives the errors that memory does (${thread})`, async () => {
      const code = `fs.mkdirSync('d/e', { recursive: true }); fs.mkdirSync('empty'); fs.writeFileSync('f', 'text');
        const failure = (work) => { try { return work() ?? 'done' } catch ({ errno, message }) { return [errno, message] } };
        [() => fs.readFileSync('absent'), () => fs.readFileSync('d'), () => fs.writeFileSync('d', ''), () => fs.unlinkSync('d'),
          () => fs.rmdirSync('f'), () => fs.rmdirSync('d'), () => fs.readdirSync('f'), () => fs.readlinkSync('f'),
          () => fs.statSync('f/a'), () => fs.renameSync('f', 'd'), () => fs.renameSync('d', 'f'),
          () => fs.renameSync('d', 'd/e/g'), () => fs.renameSync('empty', 'd'), () => fs.renameSync('d', 'empty'),
          () => fs.openSync('f', 'wx'), () => fs.mkdirSync('B'), () => fs.mkdirSync('a'), () => fs.readdirSync('.'),
          () => ['f', 'empty'].map((path) => fs.statSync(path).mode)].map(failure)`;
      assert.deepEqual(
        await resultOf(code, { mounts: { '/app': { from: folderWith(), write } } }),
        await resultOf(code),
      );
    });

    test(`open files and folders in a mount with write: ${write} are as in memory (${thread})`, async () => {
      const code = `fs.mkdirSync('d'); fs.writeFileSync('f', 'text');
        const failure = (work) => { try { return work() ?? 'done' } catch ({ errno, code }) { return [errno, code] } };
        const [folder, reading, appending] = [['d'], ['f'], ['f', 'a']].map((args) => fs.openSync(...args));
        [() => fs.fsyncSync(folder), () => fs.readSync(folder, Buffer.alloc(1)), () => fs.writeSync(reading, 'a'),
          () => fs.readSync(appending, Buffer.alloc(1)), () => fs.ftruncateSync(reading), () => fs.fsyncSync(appending),
          () => fs.renameSync('f', 'g'), () => fs.unlinkSync('g'), () => fs.readFileSync(reading, 'utf8')].map(failure)`;
      assert.deepEqual(
        await resultOf(code, { mounts: { '/app': { from: folderWith(), write } } }),
        await resultOf(code),
      );
    });

    test(`SQLite and a Worker use a mount with write: ${write} (${thread})`, async () => {
      const from = folderWith({
        'lib/worker.js': `const db = new (require('node:sqlite').DatabaseSync)(new URL('file:///app/notes.db'));
          db.exec('insert into t values (2)'); db.close();`,
      });
      const code = `const db = new (require('node:sqlite').DatabaseSync)('notes.db');
        db.exec('create table t (a); insert into t values (1)');
        await require('events').once(new (require('worker_threads').Worker)('./lib/worker.js'), 'exit');
        [db.location(), db.prepare('select sum(a) as sum from t').get().sum]`;
      assert.deepEqual(await resultOf(code, { mounts: { '/app': { from, write } } }), ['/app/notes.db', 3]);
      assert.deepEqual(readdirSync(from).sort(), write === true ? ['lib', 'notes.db'] : ['lib']);
    });

    test(`nothing leads out of a mount with write: ${write} (${thread})`, async () => {
      const root = folderWith({ 'in/a': '', secret: '' });
      const names = ['..\\secret', 'a\\..\\..\\secret', 'C:', 'a:stream', 'NUL', 'con.txt', 'a.', 'a '];
      const targets = ['..\\secret', '/app/..\\secret', '/app/..\\..\\x/secret', 'C:\\', 'C:secret', '\\secret'];
      const code = `[names.map((name) => attempt(() => fs.writeFileSync(name, 'written'))),
        targets.map((target) => attempt(() => fs.symlinkSync(target, 'link')))]`;
      const options = { mounts: { '/app': { from: join(root, 'in'), write } }, globals: { names, targets } };
      assert.deepEqual(await resultOf(code, options), [
        names.map(() => 'EINVAL'),
        targets.map(() => 'ERR_ACCESS_DENIED'),
      ]);
      assert.deepEqual([readdirSync(join(root, 'in')), readFileSync(join(root, 'secret'), 'utf8')], [['a'], '']);
    });
  }

  test(`a read-only mount inside a writable one holds in any case (${thread})`, async () => {
    const from = folderWith({ 'Read-only folder/a': 'kept' });
    const mounts = { '/app': { from, write: true }, '/app/Read-only folder': { from: join(from, 'Read-only folder') } };
    const code = `['Read-only folder', 'READ-ONLY FOLDER'].map((name) => attempt(() => fs.writeFileSync(name + '/a', '')))`;
    assert.deepEqual(await resultOf(code, { mounts }), ['ERR_ACCESS_DENIED', 'EACCES']);
  });

  test(`an overlay minds case, and leaves the disk alone (${thread})`, async () => {
    const from = folderWith({ 'src/Old.txt': 'old', 'src/kept.txt': 'kept' });
    const box = await createSandbox({ thread, mounts: { '/app': { from, write: 'overlay' } } });
    const code = `fs.renameSync('src/Old.txt', 'src/new.txt'); fs.appendFileSync('src/new.txt', '!');
      ['src/old.txt', 'SRC/Old.txt', 'src/new.txt'].map((path) => attempt(() => fs.readFileSync(path, 'utf8')))`;
    assert.deepEqual(await box.eval(PRELUDE + code), ['ENOENT', 'ENOENT', 'old!']);
    assert.deepEqual(await box.fs.changes(), [
      { path: '/app/src/Old.txt', kind: 'removed' },
      { path: '/app/src/new.txt', kind: 'added' },
    ]);
    await box.dispose();
    assert.deepEqual(readdirSync(join(from, 'src')).sort(), ['Old.txt', 'kept.txt']);
  });

  test(`a durable run goes on with its overlay (${thread})`, async () => {
    const mounts = { '/app': { from: folderWith({ 'src/a.txt': 'one' }), write: 'overlay' } };
    const options = { thread, mounts, globals: { ask: () => pause() } };
    const code = `fs.appendFileSync('src/a.txt', ' two'); const answer = await ask(); fs.readFileSync('src/a.txt') + answer`;
    const { state, paused } = await run(PRELUDE + code, { ...options, durable: true });
    const { value } = await resume(state, { ...options, answers: { [paused[0].id]: ' three' } });
    assert.equal(value, 'one two three');
  });

  test(`a program that is missing gives Linux's error (${thread})`, async () => {
    const code = `const { code, errno } = require('child_process').spawnSync('absent-program').error; [code, errno]`;
    assert.deepEqual(await resultOf(code, { childProcess: true }), ['ENOENT', -2]);
  });
}
