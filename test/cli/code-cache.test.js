import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli.js';
import { folderWith } from '../support/folder.js';

const copy = folderWith({});
cpSync(dirname(CLI), copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
const failureLine = () =>
  spawnSync(process.execPath, [join(copy, 'cli.cjs'), '--timeout=1', '-e', 'for (;;);'], { encoding: 'utf8' }).stderr;

test("the command line's code cache is made by a run, and dropped when it is damaged or stale", () => {
  const first = failureLine();
  expect(first).toContain('--timeout');
  const caches = readdirSync(join(copy, '.cache'));
  expect(caches).toHaveLength(1);

  truncateSync(join(copy, '.cache', caches[0]), 1000);
  expect(failureLine()).toBe(first);

  // V8 itself would take the cache for any source of the same length.
  const bundle = join(copy, 'cli-guest.cjs');
  writeFileSync(bundle, readFileSync(bundle, 'utf8').replaceAll('"--timeout"', '"--TIMEOUT"'));
  expect(failureLine()).toBe(first.replace('--timeout', '--TIMEOUT'));
});
