import { existsSync, linkSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { expect, test } from 'vitest';
import { inBothModes, rejectionOf } from '../support/sandbox.js';
import { folderOf, stateOf } from './folders.js';

const require = createRequire(import.meta.url);
const editor = require('./fixtures/random-edits.cjs');
const files = { '/editor.cjs': readFileSync(require.resolve('./fixtures/random-edits.cjs')) };

const TREE = {
  'a/a/a': 'one',
  'a/a/b': 'two',
  'a/b': 'a longer text',
  'a/c': null,
  'a/é': { link: 'a' },
  'b/a': 'one',
  'b/b/c': 'two',
  'b/c/é': '',
  c: 'one',
};

const overlayOf = (from) => ({ mounts: { '/repo': { from, write: 'overlay' } }, cwd: '/repo' });
const listed = async (box) => (await box.fs.changes()).map(({ kind, path }) => `${kind} ${path}`);

function differences(path, before, now) {
  const names = Object.keys({ ...before?.entries, ...now?.entries });
  const below = names.flatMap((name) => differences(`${path}/${name}`, before?.entries?.[name], now?.entries?.[name]));
  if (now === undefined) return [{ path, kind: 'removed' }, ...below];
  if (before === undefined) return below.length > 0 ? below : [{ path, kind: 'added' }];
  return (before.entries && now.entries) || isDeepStrictEqual(before, now)
    ? below
    : [{ path, kind: 'changed' }, ...below];
}

inBothModes('an overlay', ({ open, thread, resultOf, failureOf }) => {
  const seeds = Array.from({ length: Number(process.env.OVERLAY_SEEDS ?? 6) }, (_, n) => 2 * n + (thread === 'inline'));

  test.runIf(process.platform === 'linux').each(seeds)(
    'acts as a copy does, across snapshots (seed %i)',
    async (seed) => {
      const [disk, copy] = [folderOf(TREE), folderOf(TREE)];
      const [untouched, before] = [stateOf(disk), editor.describe(disk)];
      let snapshot;
      for (const round of [1, 2, 3]) {
        const box = await open({ ...overlayOf(disk), files, snapshot });
        const guest = await box.import('/editor.cjs');
        const args = [seed * 7919 + round, 40];
        expect(await guest.edit('/repo', ...args)).toEqual(editor.edit(copy, ...args));
        expect(await guest.describe('/repo')).toEqual(editor.describe(copy));
        const expected = differences('/repo', before, editor.describe(copy));
        expect(await box.fs.changes()).toEqual(expected.sort((a, b) => (a.path < b.path ? -1 : 1)));
        snapshot = await box.snapshot();
      }
      expect(stateOf(disk)).toEqual(untouched);
    },
  );

  test('lists nothing for what was only read, touched or put back', async () => {
    const box = await open(overlayOf(folderOf(TREE)));
    await box.eval(`const fs = require('fs');
      fs.readdirSync('.', { recursive: true }); fs.utimesSync('c', 1, 1); fs.writeFileSync('a/a/a', 'one');
      fs.renameSync('b', 'x'); fs.renameSync('x', 'b'); fs.writeFileSync('new', ''); fs.unlinkSync('new')`);
    expect(await box.fs.changes()).toEqual([]);
  });

  test('reads, moves and replaces files larger than its memory', async () => {
    const disk = folderOf({ 'data/one': '', 'data/two': '' });
    for (const name of ['one', 'two']) truncateSync(join(disk, 'data', name), 2 ** 30);
    const box = await open({ ...overlayOf(disk), limits: { memoryMb: 16, writeMb: 0 } });
    const code = `const fs = require('fs');
      fs.renameSync('data', 'moved'); fs.renameSync('moved/one', 'one'); fs.chmodSync('one', 0o700);
      fs.truncateSync('moved/two', 3);
      [fs.readSync(fs.openSync('one', 'r+'), Buffer.alloc(8), 0, 8, 2 ** 30 - 5), fs.statSync('moved/two').size]`;
    expect(await box.eval(code)).toEqual([5, 3]);
    expect((await rejectionOf(box.eval(`fs.appendFileSync('one', '!')`))).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
    expect((await box.fs.stat('one')).size).toBe(2 ** 30);
  });

  test('keeps nothing of what is read, or made and removed again', async () => {
    const disk = folderOf(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`d${n % 30}/${n}`, 'text'])));
    const code = `const fs = require('fs');
      fs.writeFileSync('/tmp/warm', fs.readFileSync('d0/0')); fs.unlinkSync('/tmp/warm');
      const free = () => fs.statfsSync('.').bfree;
      const before = free();
      for (let n = 0; n < 300; n++) {
        fs.readFileSync('d' + n % 30 + '/' + n);
        fs.writeFileSync('temporary' + n, 'text'); fs.unlinkSync('temporary' + n);
      }
      before - free()`;
    expect(await resultOf(code, overlayOf(disk))).toBeLessThan(4);
  });

  test('parts hard links on the disk, and tells files of different mounts apart', async () => {
    const disk = folderOf({ a: 'same' });
    linkSync(join(disk, 'a'), join(disk, 'b'));
    const code = `const fs = require('fs');
      fs.writeFileSync('/one/a', 'new'); const parted = fs.readFileSync('/one/b', 'utf8');
      fs.copyFileSync('/one/a', '/one/b'); fs.copyFileSync('/one/a', '/two/a');
      [parted, fs.readFileSync('/one/b', 'utf8'), fs.readFileSync('/two/a', 'utf8')]`;
    const mount = { from: disk, write: 'overlay' };
    expect(await resultOf(code, { mounts: { '/one': mount, '/two': mount } })).toEqual(['same', 'new', 'new']);
  });

  test('tells watchers of its edits', async () => {
    const code = `const fs = require('fs');
      await new Promise((resolve) => {
        const watcher = fs.watch('.', { recursive: true }, (...event) => { watcher.close(); resolve(event) });
        fs.appendFileSync('b/b/c', '!');
      })`;
    expect(await resultOf(code, overlayOf(folderOf(TREE)))).toEqual(['change', 'b/b/c']);
  });

  test('lays the edits of a snapshot over another folder, and follows none of its links out', async () => {
    const first = await open(overlayOf(folderOf({ 'docs/secret': 'mine', 'docs/note': 'mine', kept: 'old' })));
    await first.eval(`const fs = require('fs');
      fs.renameSync('docs/note', 'note'); fs.renameSync('docs', 'moved'); fs.symlinkSync('/repo/kept', 'link')`);
    const root = folderOf({
      'out/secret': 'theirs',
      'out/note': 'theirs',
      'in/docs': { link: '../out' },
      'in/kept': 'new',
    });
    const second = await open({ ...overlayOf(join(root, 'in')), snapshot: await first.snapshot() });
    const read = (path) => second.fs.readFile(path, 'utf8').catch((error) => error.code);
    expect(await Promise.all(['moved/secret', 'note', 'link'].map(read))).toEqual(['ENOENT', 'ENOENT', 'new']);
    expect([await second.fs.readdir('moved'), (await second.fs.stat('note')).size]).toEqual([[], 0]);
  });

  test('shows what the host changes on the disk, beneath the edits', async () => {
    const disk = folderOf(TREE);
    const box = await open(overlayOf(disk));
    await box.fs.writeFile('b/a', 'edited');
    writeFileSync(join(disk, 'b/a'), 'hidden');
    writeFileSync(join(disk, 'b/new'), 'shown');
    rmSync(join(disk, 'b/b'), { recursive: true });
    expect([await box.fs.readdir('b'), await listed(box)]).toEqual([['a', 'c', 'new'], ['changed /repo/b/a']]);
  });

  test('keeps its edits when the process exits', async () => {
    const box = await open({
      ...overlayOf(folderOf(TREE)),
      files: { '/main.js': `require('fs').rmSync('c'); process.exit()` },
    });
    await box.runFile('/main.js');
    expect(await listed(box)).toEqual(['removed /repo/c']);
  });

  test('must be a folder', async () => {
    const error = await failureOf('1', { mounts: { '/c': { from: join(folderOf(TREE), 'c'), write: 'overlay' } } });
    expect([error.code, error.message]).toEqual(['ERR_INVALID_ARG_VALUE', expect.stringContaining('a folder')]);
  });

  test.each([true, false, 'overlay'])('with write: %s, the way to an inner mount hides a link there', async (write) => {
    const root = folderOf({ 'out/secret': 'outside', 'inner/file': 'inside', app: null });
    symlinkSync('../out', join(root, 'app/packages'));
    const mounts = { '/app': { from: join(root, 'app'), write }, '/app/packages/own': { from: join(root, 'inner') } };
    const code = `const fs = require('fs'); try { fs.writeFileSync('packages/made', '') } catch {}
      [fs.existsSync('packages/secret'), fs.readdirSync('packages'), fs.readFileSync('packages/own/file', 'utf8')]`;
    expect(await resultOf(code, { mounts })).toEqual([false, ['own'], 'inside']);
    expect(existsSync(join(root, 'out/made'))).toBe(false);
  });
});

inBothModes('the files of a sandbox that has ended', ({ open }) => {
  const EDIT = `const fs = require('fs'); fs.writeFileSync('c', 'edited'); fs.writeFileSync('/tmp/log', 'so far');`;

  test.each([
    ['ERR_MINIRT_CPU_LIMIT', 'for (;;);', { cpuMs: 500 }],
    ['ERR_MINIRT_MEMORY_LIMIT', `for (;;) fs.appendFileSync('/tmp/big', Buffer.alloc(1e6))`, { memoryMb: 16 }],
    ['ERR_MINIRT_OUTPUT_LIMIT', `console.log('x'.repeat(1e5))`, { outputMb: 0.01 }],
    ['ERR_MINIRT_EXIT', 'process.exit(1)', {}],
  ])('can be read after %s, until dispose', async (code, last, limits) => {
    const box = await open({ ...overlayOf(folderOf(TREE)), limits });
    await box.eval(EDIT);
    const [error, queued] = await Promise.all([rejectionOf(box.eval(last)), box.fs.readFile('/tmp/log', 'utf8')]);
    expect([error.code, queued]).toEqual([code, 'so far']);
    expect(await Promise.all(['c', 'a/a/b'].map((path) => box.fs.readFile(path, 'utf8')))).toEqual(['edited', 'two']);
    for (const name of await box.fs.readdir('/tmp'))
      expect((await box.fs.readFile(`/tmp/${name}`)).length).toBe((await box.fs.stat(`/tmp/${name}`)).size);
    expect(await listed(box)).toEqual(['changed /repo/c']);
    expect(await rejectionOf(box.fs.readFile('absent'))).toMatchObject({ code: 'ENOENT', origin: 'host' });
    expect((await rejectionOf(box.fs.writeFile('c', ''))).code).toBe('ERR_MINIRT_DISPOSED');
    await box.dispose();
    expect((await rejectionOf(box.fs.readFile('c'))).code).toBe('ERR_MINIRT_DISPOSED');
  });

  test('can be read after an abort', async () => {
    const controller = new AbortController();
    const box = await open({ ...overlayOf(folderOf(TREE)), signal: controller.signal });
    await box.eval(EDIT);
    controller.abort();
    expect(await listed(box)).toEqual(['changed /repo/c']);
  });
});
