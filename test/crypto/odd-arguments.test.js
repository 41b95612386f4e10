import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const SWEEP = fileURLToPath(new URL('fixtures/sweep.js', import.meta.url));

// In a process of its own, because the failure to look for is that the host aborts.
test('no odd argument or damaged key brings the host down', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [SWEEP, '97']);
  expect(Number(stdout)).toBeGreaterThan(1000);
});
