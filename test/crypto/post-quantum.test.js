import { execFileSync } from 'node:child_process';
import crypto from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { minirt } from '../support/cli.js';

const hostHasThem = crypto.encapsulate !== undefined;

test.runIf(hostHasThem)("ML-DSA and ML-KEM do what the host's own do", async () => {
  const script = fileURLToPath(new URL('fixtures/post-quantum.mjs', import.meta.url));
  const { stdout, stderr } = await minirt([script]);
  expect(stdout + stderr).toBe(execFileSync(process.execPath, [script], { encoding: 'utf8' }));
});

test('SubtleCrypto.supports says whether the host has them', async () => {
  const { value } = await run("SubtleCrypto.supports('encapsulateBits', 'ML-KEM-768')");
  expect(value).toBe(hostHasThem);
});
