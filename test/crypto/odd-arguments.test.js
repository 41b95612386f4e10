import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';

const SWEEP = fileURLToPath(new URL('fixtures/sweep.js', import.meta.url));

// In a process of its own, because the failure to look for is that the host aborts.
test('no odd argument or damaged key brings the host down', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [SWEEP, '97']);
  expect(Number(stdout)).toBeGreaterThan(1000);
});

test("a signature's context is honoured or refused, never ignored", async () => {
  const { value } = await run(`const crypto = require('crypto'), data = Buffer.from('data');
    const { privateKey: key } = crypto.generateKeyPairSync('ed448');
    try { crypto.verify(null, data, { key, context: data }, crypto.sign(null, data, key)) } catch (error) { error.code }`);
  expect([false, 'ERR_CRYPTO_OPERATION_FAILED']).toContain(value);
});
