/**
 * All that a guest may use of the host's `crypto`, with an upper estimate of what each use costs beyond the size of its
 * arguments. Nothing here changes the host's state or reads its files.
 */
import { hostCrypto } from '../../runtime/platform/native.ts';
import type { Cost } from '../afford.ts';
import { keyArgumentMs, MS_PER_KDF_ROUND, MS_PER_SCRYPT_BLOCK, powerMs, SLH_DSA_MS } from './key-costs.ts';

type Estimate = (...args: any[]) => Cost;

/** What the host would refuse costs nothing. */
const count = (value: unknown, otherwise = 0): number =>
  typeof value === 'number' && value >>> 0 === value && value > 0 ? value : otherwise;

const bitsOf = (value: unknown, encoding?: unknown): number =>
  typeof value === 'bigint' ? value.toString(16).length * 4 : hostCrypto.toBytes(value, encoding).length * 8;

const toBigInt = (value: unknown): bigint =>
  typeof value === 'bigint' ? value : BigInt(`0x0${hostCrypto.toText(hostCrypto.toBytes(value), 'hex')}`);

function commonDivisor(a: bigint, b: bigint): bigint {
  let [larger, smaller] = [a, b];
  while (smaller !== 0n) [larger, smaller] = [smaller, larger % smaller];
  return larger;
}

/** A search for a prime is a matter of luck, so these allow several times the mean. */
const primeMs = (bits: number): number => 250 * (bits / 1024) ** 4;
const safePrimeMs = (bits: number): number => (primeMs(bits) * bits) / 4;
const primeCheckMs = (bits: number, rounds = 0): number => Math.max(rounds, bits > 2048 ? 128 : 64) * powerMs(bits);

const MAX_STEP_BITS = 4096;

/** The search never ends if no prime leaves the remainder asked for. */
function primeSearch(size: unknown, options: any): Cost {
  const bits = count(size);
  const ms = options?.safe ? safePrimeMs(bits) : primeMs(bits);
  if (options?.add === undefined) return { ms };
  if (bitsOf(options.add) > Math.min(bits / 2, MAX_STEP_BITS) || bitsOf(options.rem) > MAX_STEP_BITS)
    return { ms: Infinity };
  const step = toBigInt(options.add);
  const remainder = options.rem === undefined ? (options.safe ? 3n : 1n) : toBigInt(options.rem);
  if (step < 0n || remainder < 0n) return {};
  const isPossible =
    commonDivisor(step, remainder) === 1n && (!options.safe || commonDivisor(step, remainder - 1n) <= 2n);
  return { ms: isPossible && step > 0n ? ms * 2 : Infinity };
}

const GROUP_BITS: Record<string, number> = {
  1: 768,
  2: 1024,
  5: 1536,
  14: 2048,
  15: 3072,
  16: 4096,
  17: 6144,
  18: 8192,
};
const groupBits = (name: unknown): number => GROUP_BITS[/^modp(\d+)/i.exec(`${name}`)?.[1] ?? ''] ?? 0;

function keyPair(type: unknown, options: any): Cost {
  const bits = count(options?.modulusLength);
  if (type === 'rsa' || type === 'rsa-pss') {
    // Only an odd exponent above 1 has primes that suit it.
    const exponent = options?.publicExponent ?? 3;
    const isEndless = exponent === 0 || exponent === 1 || count(exponent, 1) % 2 === 0;
    return { ms: isEndless ? Infinity : 2 * primeMs(bits / 2) };
  }
  if (type === 'dsa') return { ms: primeMs(bits) + primeMs(count(options?.divisorLength)) };
  if (type === 'dh') {
    const givenBits = Math.max(groupBits(options?.group), bitsOf(options?.prime));
    return { ms: safePrimeMs(count(options?.primeLength)) + 2 * powerMs(givenBits) };
  }
  return { ms: /^slh/.test(`${type}`) ? SLH_DSA_MS / 8 : 0 };
}

function pbkdf2(_password: unknown, salt: unknown, rounds: unknown, length: unknown, digest: unknown): Cost {
  const digestBytes = Number(/^sha-?(256|384|512)$/i.exec(`${digest}`)?.[1] ?? 128) / 8;
  const blocks = Math.ceil(count(length) / digestBytes);
  const saltRounds = bitsOf(salt) / 512;
  return { ms: (count(rounds) + saltRounds) * blocks * MS_PER_KDF_ROUND, bytes: count(length) * 2 };
}

function scrypt(_password: unknown, salt: unknown, length: unknown, options: any): Cost {
  const cost = count(options?.N, count(options?.cost, 16_384));
  const blockSize = count(options?.r, count(options?.blockSize, 8));
  const lanes = count(options?.p, count(options?.parallelization, 1));
  const workspace = 128 * blockSize * (cost + lanes);
  if (workspace > (options?.maxmem || 32 << 20)) return {};
  // PBKDF2 runs before and after: it hashes the salt for each block of the lanes, and the lanes for each of the key.
  const rounds = 4 * blockSize * lanes * (1 + bitsOf(salt) / 512 + count(length) / 64);
  const ms = cost * blockSize * lanes * MS_PER_SCRYPT_BLOCK + rounds * MS_PER_KDF_ROUND;
  return { ms, bytes: workspace + count(length) * 2 };
}

function argon2(_algorithm: unknown, parameters: any): Cost {
  const [kilobytes, length] = [count(parameters?.memory), count(parameters?.tagLength)];
  const ms = (kilobytes * count(parameters?.passes) + length / 32) * MS_PER_KDF_ROUND;
  return { ms, bytes: kilobytes * 1024 + length * 2 };
}

const free: Estimate = () => ({});
const keyAt =
  (position: number): Estimate =>
  (...args) => ({ ms: keyArgumentMs(args[position]) });

export const FUNCTIONS = {
  argon2Sync: argon2,
  'Certificate.exportChallenge': free,
  'Certificate.exportPublicKey': free,
  'Certificate.verifySpkac': free,
  checkPrimeSync: (candidate, options) => ({ ms: primeCheckMs(bitsOf(candidate), count(options?.checks)) }),
  createPrivateKey: keyAt(0),
  createPublicKey: keyAt(0),
  decapsulate: keyAt(0),
  diffieHellman: (options) => ({ ms: keyArgumentMs(options?.privateKey) + keyArgumentMs(options?.publicKey) }),
  'ECDH.convertKey': free,
  encapsulate: keyAt(0),
  generateKeyPairSync: keyPair,
  generateKeySync: (_type, options) => ({ ms: count(options?.length) / 1e6, bytes: count(options?.length) / 2 }),
  generatePrimeSync: primeSearch,
  getCipherInfo: free,
  getCiphers: free,
  getCurves: free,
  getFips: free,
  hkdfSync: free,
  pbkdf2Sync: pbkdf2,
  privateDecrypt: keyAt(0),
  privateEncrypt: keyAt(0),
  publicDecrypt: keyAt(0),
  publicEncrypt: keyAt(0),
  scryptSync: scrypt,
  sign: keyAt(2),
  timingSafeEqual: free,
  verify: keyAt(2),
} satisfies Record<string, Estimate>;
export type FunctionName = keyof typeof FUNCTIONS;

/** The functions whose callback form works on the thread pool of every host that has them. */
export const pooledFormOf = (name: FunctionName): string | undefined =>
  /^(\w+)Sync$/.exec(name)?.[1] ?? /^(sign|verify|(en|de)capsulate)$/.exec(name)?.[0];

export interface ObjectKind {
  create: Estimate;
  /** Given the arguments that made the object, what each of its members costs. Those not listed are not allowed. */
  members(...args: any[]): Record<string, Estimate>;
}

const allFree = (...names: string[]): Record<string, Estimate> => Object.fromEntries(names.map((name) => [name, free]));

const cipher: ObjectKind = {
  create: free,
  members(name) {
    // The narrow feedback modes encrypt a whole block for each bit or byte.
    const msPerByte = /cfb1$/i.test(name) ? 0.005 : /cfb8$|wrap/i.test(name) ? 0.0006 : /des/i.test(name) ? 0.00006 : 0;
    const update: Estimate = (data, encoding) => ({ ms: msPerByte && (bitsOf(data, encoding) / 8) * msPerByte });
    return { ...allFree('final', 'getAuthTag', 'setAAD', 'setAuthTag', 'setAutoPadding'), update };
  },
};

function exchangeMembers(primeBits: number): Record<string, Estimate> {
  let exponentBits = primeBits;
  const power = () => ({ ms: (2 * powerMs(primeBits) * exponentBits) / (primeBits || 1) });
  return {
    ...allFree('getGenerator', 'getPrime', 'getPrivateKey', 'getPublicKey', 'setPublicKey', 'verifyError'),
    computeSecret: power,
    generateKeys: power,
    setPrivateKey(key, encoding) {
      exponentBits = Math.max(exponentBits, bitsOf(key, encoding));
      return {};
    },
  };
}

export const OBJECTS = {
  createCipheriv: cipher,
  createDecipheriv: cipher,
  createDiffieHellman: {
    create: (prime, encoding) => ({ ms: safePrimeMs(count(prime)) + 2 * primeCheckMs(bitsOf(prime, encoding)) }),
    members: (prime, encoding) => exchangeMembers(count(prime, bitsOf(prime, encoding))),
  },
  createDiffieHellmanGroup: {
    // OpenSSL knows the larger groups, and tests the primes of the others.
    create: (name) => ({ ms: groupBits(name) < 2048 ? 2 * primeCheckMs(groupBits(name)) : 0 }),
    members: (name) => exchangeMembers(groupBits(name)),
  },
  createECDH: {
    create: free,
    members: () =>
      allFree('computeSecret', 'generateKeys', 'getPrivateKey', 'getPublicKey', 'setPrivateKey', 'setPublicKey'),
  },
  createSign: { create: free, members: () => ({ update: free, sign: keyAt(0) }) },
  createVerify: { create: free, members: () => ({ update: free, verify: keyAt(0) }) },
} satisfies Record<string, ObjectKind>;
export type ObjectMaker = keyof typeof OBJECTS;

export const KEY_MEMBERS = ['asymmetricKeyDetails', 'asymmetricKeyType', 'equals', 'export'] as const;

export const CERTIFICATE_MEMBERS = [
  ...['subject', 'subjectAltName', 'issuer', 'infoAccess', 'validFrom', 'validTo', 'keyUsage', 'serialNumber', 'ca'],
  ...['fingerprint', 'fingerprint256', 'fingerprint512', 'signatureAlgorithm', 'signatureAlgorithmOid', 'raw'],
  ...['publicKey', 'checkEmail', 'checkHost', 'checkIP', 'checkIssued', 'checkPrivateKey', 'verify'],
  ...['toLegacyObject', 'toString'],
];
