import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { minirt } from '../support/cli.js';

const CONTRACT = fileURLToPath(new URL('fixtures/contract.cjs', import.meta.url));

async function inEmptyFolder(use) {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-fs-'));
  try {
    return JSON.parse((await use(folder)).stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const inSandbox = (options) =>
  run(readFileSync(CONTRACT, 'utf8'), { cwd: '/data', limits: { timeMs: 60_000 }, ...options });

// The back ends give Linux's error codes, so the host is the reference only there.
describe.runIf(process.platform === 'linux')('the file contract', async () => {
  const expected = await inEmptyFolder((cwd) => ({ stdout: execFileSync(process.execPath, [CONTRACT], { cwd }) }));

  describe.each([
    ['in memory', () => inSandbox({})],
    ['in a mount', (from) => inSandbox({ mounts: { '/data': { from, write: true } } })],
    ['in an overlay', (from) => inSandbox({ mounts: { '/data': { from, write: 'overlay' } } })],
    ['on the command line', (cwd) => minirt([CONTRACT], { cwd })],
  ])('%s', (_, start) => {
    let seen;
    beforeAll(async () => {
      seen = await inEmptyFolder(start);
    }, 60_000);
    test.each(Object.keys(expected))('%s', (name) => expect(seen[name]).toEqual(expected[name]));
  });
});
