import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const folder = join(folderWith({}), 'my bin');
mkdirSync(folder);
symlinkSync(join(dirname(CLI), 'bin/node'), join(folder, 'node'));

const shell = (command, PATH) => spawnSync('/bin/sh', ['-c', command], { env: { PATH }, encoding: 'utf8' });

test("with a link to the package's bin/node first on PATH, both node and the command run minirt", () => {
  const PATH = [folder, dirname(process.execPath), process.env.PATH].join(':');
  const question = '-p "typeof process.versions.minirt"';
  expect(shell(`node ${question}; "${CLI}" ${question}`, PATH).stdout).toBe('string\nstring\n');
});

test('with no Node after it, it says so', () => {
  const { status, stderr } = shell(`"${folder}/node" -v`, `${process.env.PATH}:${folder}`);
  expect([status, stderr]).toEqual([127, expect.stringContaining('there is no Node on PATH')]);
});
