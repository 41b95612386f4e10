import { expect, test } from 'vitest';
import { inBothModes } from '../support/sandbox.js';

const withCrypto = (code) => `const crypto = require('crypto'); const { subtle } = crypto; try { ${code} } catch {}`;
const later = (name, args) => `await require('util').promisify(crypto.${name})(${args})`;
const bothForms = (name, args) => [`crypto.${name}Sync(${args})`, later(name, args)];

const PBKDF2_KEY = `await subtle.importKey('raw', Buffer.from('p'), 'PBKDF2', false, ['deriveBits'])`;
const HUGE = `Buffer.alloc(16_384, 0xff)`;
const HUGE_JWK = `Object.fromEntries([['kty', 'RSA'], ...'n e d p q dp dq qi'.split(' ').map((name) => [name, ${HUGE}.toString('base64url')])])`;

/** A few bytes of PKCS #8 that ask for 2 ** 31 rounds of PBKDF2. */
const KEY_OF_MANY_ROUNDS = `
  const sequence = (...parts) => { const body = Buffer.concat(parts); return Buffer.concat([Buffer.of(0x30, 0x81, body.length), body]) };
  const hex = (text) => Buffer.from(text, 'hex');
  const derivation = sequence(hex('06092a864886f70d01050c'), sequence(hex('04080000000000000000'), hex('02047fffffff')));
  const cipher = sequence(hex('060960864801650304012a'), hex('0410' + '00'.repeat(16)));
  const key = sequence(sequence(hex('06092a864886f70d01050d'), sequence(derivation, cipher)), hex('0410' + '00'.repeat(16)));
  crypto.createPrivateKey({ key, format: 'der', type: 'pkcs8', passphrase: 'p' })`;

// Left to run, each of these takes from minutes to for ever, so a test that ends at all has shown the guard.
const ENDLESS = [
  ...bothForms('pbkdf2', `'p', 's', 2 ** 31 - 1, 64, 'sha512'`),
  ...bothForms('pbkdf2', `'p', 's', 1000, 30e6, 'sha1'`),
  ...bothForms('scrypt', `'p', 's', 64, { N: 16384, p: 10_000 }`),
  ...bothForms('generateKeyPair', `'rsa', { modulusLength: 65_536 }`),
  ...bothForms('generateKeyPair', `'rsa', { modulusLength: 512, publicExponent: 1 }`),
  ...bothForms('generateKeyPair', `'dsa', { modulusLength: 30_000 }`),
  ...bothForms('generateKeyPair', `'dh', { primeLength: 8192 }`),
  ...bothForms('generatePrime', '100_000'),
  ...bothForms('generatePrime', '4096, { safe: true }'),
  ...bothForms('generatePrime', '64, { add: 4n, rem: 2n }'),
  ...bothForms('checkPrime', '2n ** 86_243n - 1n'),
  ...bothForms('checkPrime', '2n ** 521n - 1n, { checks: 2 ** 31 - 1 }'),
  'crypto.createDiffieHellman(8192)',
  `crypto.createDiffieHellman(${HUGE})`,
  `const party = crypto.getDiffieHellman('modp18'); for (;;) party.computeSecret(party.generateKeys())`,
  `crypto.sign('sha256', Buffer.alloc(1), { format: 'jwk', key: ${HUGE_JWK} })`,
  KEY_OF_MANY_ROUNDS,
  `for (;;) crypto.pbkdf2('p', 's', 1000, 32, 'sha256', () => {})`,
  `for (const bytes = Buffer.alloc(30e6); ; ) crypto.hash('sha3-512', bytes)`,
  `await subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: Buffer.alloc(8), iterations: 2 ** 31 - 1 }, ${PBKDF2_KEY}, 256)`,
  `await subtle.generateKey({ name: 'RSA-PSS', hash: 'SHA-256', modulusLength: 65_536, publicExponent: Buffer.of(1, 0, 1) }, true, ['sign'])`,
];

const HUNGRY = [
  ...bothForms('scrypt', `'p', 's', 64, { N: 2 ** 18, maxmem: 2 ** 30 }`),
  ...bothForms('pbkdf2', `'p', 's', 1, 100e6, 'sha512'`),
  ...bothForms('generateKey', `'hmac', { length: 2 ** 31 - 8 }`),
  `crypto.hash('shake128', '', { outputLength: 200e6 })`,
  'crypto.randomBytes(200e6)',
  `for (const all = []; ; ) all.push(crypto.createCipheriv('aes-128-ecb', Buffer.alloc(16), null))`,
];

inBothModes('costly crypto', ({ failureOf, resultOf }) => {
  test.each(ENDLESS)('cannot outlast timeMs: %s', async (code) => {
    expect((await failureOf(withCrypto(code), { limits: { timeMs: 200 } })).code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('cannot outlast cpuMs', async () => {
    const limits = { timeMs: Infinity, cpuMs: 500 };
    expect((await failureOf(withCrypto(ENDLESS[1]), { limits })).code).toBe('ERR_MINIRT_CPU_LIMIT');
  });

  test.each(HUNGRY)('cannot exceed memoryMb: %s', async (code) => {
    const limits = { memoryMb: 16, timeMs: 60_000 };
    expect((await failureOf(withCrypto(code), { limits })).code).toBe('ERR_MINIRT_MEMORY_LIMIT');
  });

  test('with no time limit, jobs that wait their turn count against memoryMb', async () => {
    const code = withCrypto(`for (;;) crypto.scrypt('p', 's', 64, () => {})`);
    expect((await failureOf(code, { limits: { memoryMb: 64, timeMs: Infinity } })).code).toBe(
      'ERR_MINIRT_MEMORY_LIMIT',
    );
  });

  test('everyday parameters fit the default limits', async () => {
    const code = `const crypto = require('crypto'); [
      crypto.pbkdf2Sync('p', 's', 600_000, 32, 'sha256').length,
      crypto.scryptSync('p', 's', 64).length,
      crypto.generateKeyPairSync('rsa', { modulusLength: 2048 }).publicKey.asymmetricKeyDetails.modulusLength,
    ]`;
    expect(await resultOf(code)).toEqual([32, 64, 2048]);
  });

  test('hashes that are never finished are freed', async () => {
    const code = `for (let round = 0; round < 20; round++) {
      for (let i = 0; i < 1000; i++) require('crypto').createHash('md5').update('a').update('b');
      await new Promise(setImmediate);
    } 'done'`;
    expect(await resultOf(code, { limits: { memoryMb: 12 } })).toBe('done');
  });
});
