import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';
import { folderOf } from './folders.js';

inBothModes('a rename in a mount', ({ resultOf }) => {
  async function attempt(prepare, last) {
    const root = folderOf({ 'out/secret': 'outside', 'rw/p/q': null, 'rw/esc': { link: '../out' } });
    const code = `const fs = require('fs'); ${prepare}; try { ${last}; 'done' } catch (error) { error.code }`;
    const options = { mounts: { '/rw': { from: join(root, 'rw'), write: true } }, cwd: '/rw' };
    return { outcome: await resultOf(code, options), folder: join(root, 'rw') };
  }

  test.each([
    ['the link', `fs.symlinkSync('../esc/secret', 'p/q/l')`, `'p/q/l', 'p/l'`, 'p/l'],
    ['its folder', `fs.symlinkSync('../esc/secret', 'p/q/l')`, `'p/q', 'q'`, 'q/l'],
    [
      'a pair of links',
      `fs.symlinkSync('..', 'p/q/up'); fs.symlinkSync('up/esc/secret', 'p/q/l')`,
      `'p/q', 'q'`,
      'q/l',
    ],
  ])('cannot make a link lead out by moving %s', async (_, prepare, paths, link) => {
    const { outcome, folder } = await attempt(prepare, `fs.renameSync(${paths})`);
    expect([outcome, existsSync(join(folder, link))]).toEqual(['ERR_ACCESS_DENIED', false]);
  });

  const dangling = `fs.symlinkSync('step/esc/secret', 'l')`;
  test.each([
    ['making a link', dangling, `fs.symlinkSync('.', 'step')`],
    ['moving a link', `${dangling}; fs.symlinkSync('.', 'here')`, `fs.renameSync('here', 'step')`],
    [
      'moving a folder',
      `fs.symlinkSync('step/up/esc/secret', 'l'); fs.symlinkSync('..', 'p/q/up')`,
      `fs.renameSync('p/q', 'step')`,
    ],
    ['the last of many', `${dangling}; fs.symlinkSync('p/a', 'step')`, `fs.symlinkSync('..', 'p/a')`],
    [
      'a folder that was closed before',
      `fs.symlinkSync('p', 'early'); fs.symlinkSync('step/up/esc/secret', 'l'); fs.symlinkSync('..', 'p/up')`,
      `fs.symlinkSync('p', 'step')`,
    ],
    [
      'replacing a folder',
      `fs.mkdirSync('step/esc', { recursive: true }); ${dangling}; fs.rmSync('step', { recursive: true })`,
      `fs.symlinkSync('/rw', 'step')`,
    ],
  ])('nor can the missing step of a link be supplied by %s', async (_, prepare, last) => {
    const { outcome, folder } = await attempt(prepare, last);
    expect([outcome, existsSync(join(folder, 'l'))]).toEqual(['ERR_ACCESS_DENIED', false]);
  });

  test('moves links that stay inside, whether or not they lead anywhere', async () => {
    const prepare = `fs.symlinkSync('..', 'p/q/up'); fs.symlinkSync('up/absent', 'p/q/l'); fs.symlinkSync('/rw/p', 'p/q/m')`;
    expect((await attempt(prepare, `fs.renameSync('p/q', 'q')`)).outcome).toBe('done');
  });

  test('cannot make a tree too deep for the host to remove', async () => {
    const wrap = `fs.mkdirSync('t'); fs.renameSync('d', 't/' + 'd'.repeat(250)); fs.renameSync('t', 'd')`;
    const { outcome, folder } = await attempt(`fs.mkdirSync('d')`, `for (let i = 0; i < 30; i++) { ${wrap} }`);
    rmSync(folder, { recursive: true });
    expect([outcome, existsSync(folder)]).toEqual(['ENAMETOOLONG', false]);
  });
});
