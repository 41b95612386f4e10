import { execFile } from 'node:child_process';
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';

const SWEEP = fileURLToPath(new URL('fixtures/sweep.js', import.meta.url));
const KEYS = fileURLToPath(new URL('fixtures/keys.js', import.meta.url));

// In a process of its own, because the failure to look for is that the host aborts.
test('no odd argument or damaged key brings the host down', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [SWEEP, '97']);
  expect(Number(stdout)).toBeGreaterThan(1000);
});

test.each(['worker', 'inline'])('no key brings the host down in any encoding or use (%s)', async (thread) => {
  const { stdout } = await promisify(execFile)(process.execPath, [KEYS, thread, '20']);
  expect(stdout).toBe('Oakley-EC2N-3,Oakley-EC2N-4,SM2\n');
});

test('a curve that is refused is named, and is not listed', async () => {
  const { value } = await run(`const crypto = require('crypto');
    try { crypto.generateKeyPairSync('ec', { namedCurve: 'SM2' }) }
    catch (error) { [error.code, error.message, crypto.getCurves().includes('SM2')] }`);
  expect(value).toEqual(['ERR_MINIRT_UNSUPPORTED', expect.stringContaining('SM2'), false]);
});

test('a certificate whose key cannot be read is not given to TLS', async () => {
  const { raw, publicKey } = new X509Certificate(readFileSync(new URL('fixtures/certificate.pem', import.meta.url)));
  raw[raw.indexOf(publicKey.export({ format: 'der', type: 'spki' }).subarray(-65))] = 0xff;
  const ca = `-----BEGIN CERTIFICATE-----\n${raw.toString('base64').replace(/.{1,64}/g, '$&\n')}-----END CERTIFICATE-----\n`;
  const attempt = run(`void require('tls').createSecureContext({ ca })`, { globals: { ca } });
  await expect(attempt).rejects.toMatchObject({ code: expect.stringMatching(/^ERR_OSSL/) });
});

test("a signature's context is honoured or refused, never ignored", async () => {
  const { value } = await run(`const crypto = require('crypto'), data = Buffer.from('data');
    const { privateKey: key } = crypto.generateKeyPairSync('ed448');
    try { crypto.verify(null, data, { key, context: data }, crypto.sign(null, data, key)) } catch (error) { error.code }`);
  expect([false, 'ERR_CRYPTO_OPERATION_FAILED']).toContain(value);
});
