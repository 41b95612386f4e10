import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const root = folderWith({
  'package.json': `\ufeff${JSON.stringify({ scripts: { show: 'lister "$PWD" $NODE_RUN_SCRIPT_NAME', fail: 'exit 3' } })}`,
  'node_modules/.bin/lister': '#!/bin/sh\nprintf "<%s>" "$@"',
  'src/empty.js': '',
  'blank/package.json': '{ "scripts": { "nothing": "" } }',
  'broken/package.json': '{ "scripts": {}, }',
});
const run = (...args) => minirt(args, { cwd: join(root, 'src') });

test("--run starts in the package's folder, with its programs, and arguments stay text", async () => {
  chmodSync(join(root, 'node_modules/.bin/lister'), 0o755);
  const { status, stdout } = await run('--run', 'show', '--', "it's $HOME; *", '', '--flag');
  expect([status, stdout]).toEqual([0, `<${root}><show><it's $HOME; *><><--flag>`]);
});

test('--run fails with its script, and lists the scripts if there is none of that name', async () => {
  const [failed, missing, denied] = await Promise.all([
    run('--run=fail'),
    run('--run=toString'),
    run('--permission', '--run=show'),
  ]);
  expect(failed.status).toBe(3);
  expect([missing.status, missing.stderr]).toEqual([1, expect.stringMatching(/^Missing script.*fail: exit 3\n$/s)]);
  expect([denied.stdout, denied.stderr]).toEqual(['', expect.stringContaining('--allow-child-process')]);
});

test('--run takes an empty script, and says where a package.json is broken', async () => {
  const [blank, broken] = await Promise.all(
    ['blank', 'broken'].map((name) => minirt(['--run=nothing'], { cwd: join(root, name) })),
  );
  expect(blank).toMatchObject({ status: 0, stderr: '' });
  expect(broken).toMatchObject({ status: 1, stderr: expect.stringMatching(/^Can't parse .*position 17/) });
});
