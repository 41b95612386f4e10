/**
 * How long the host may take to read and use a key. A key chooses its own size, and an encrypted one the number of
 * rounds that open it, so a few hundred bytes can ask for hours.
 */

import { codedError } from '../../runtime/core/errors.ts';
import { hostCrypto } from '../../runtime/platform/native.ts';
import { type Element, leavesOf, split, Tag, toNumber } from './der.ts';

export const MS_PER_KDF_ROUND = 0.003;
export const MS_PER_SCRYPT_BLOCK = 0.001;
export const SLH_DSA_MS = 6000;

/** One modular exponentiation. */
export const powerMs = (bits: number): number => 0.02 + 5 * (bits / 2048) ** 3;

const keyMs = (bits: number): number => 2 * powerMs(bits);

/** Bytes that we cannot see into hide at worst a modulus of two thirds of them, with the rest for an exponent. */
const opaqueKeyMs = (length: number): number => keyMs((length * 8 * 2) / 3);

const MAX_KEY_BYTES = 1 << 20;
const SCRYPT_ID = '2b06010401da47040b';
const SLH_DSA_ID = /^6086480165030403(1[4-9a-f])$/;
const POST_QUANTUM_ID = /^60864801650304(03(1[1-9a-f])|040[1-3])$/;

const idsOf = (leaves: Element[]): string[] =>
  leaves.filter(({ tag }) => tag === Tag.objectId).map(({ body }) => hostCrypto.toText(body, 'hex'));

export function derKeyMs(bytes: Uint8Array, isWrapped = false): number {
  const leaves = bytes.length < MAX_KEY_BYTES ? leavesOf(bytes) : undefined;
  if (leaves === undefined) return opaqueKeyMs(bytes.length);
  const algorithm = isWrapped ? '' : (idsOf(leaves)[0] ?? '');
  return leaves.reduce(
    (most, { tag, body }) => {
      if (tag === Tag.integer) return Math.max(most, keyMs(body.length * 8));
      if (POST_QUANTUM_ID.test(algorithm)) return most;
      // OpenSSL limits the size of the public keys that it computes with.
      if (tag === Tag.bitString) return Math.max(most, keyMs(Math.min(body.length * 8, 16_384)) / 8);
      if (tag !== Tag.octetString) return most;
      return Math.max(most, isWrapped ? opaqueKeyMs(body.length) : derKeyMs(body, true));
    },
    SLH_DSA_ID.test(algorithm) ? SLH_DSA_MS : 0,
  );
}

function unreadable(): never {
  throw codedError(
    Error,
    'ERR_CRYPTO_INVALID_KEY',
    'Under a time limit, a key with a passphrase must be well-formed DER or PEM',
  );
}

function protectedKeyMs(bytes: Uint8Array): number {
  if (bytes.length > MAX_KEY_BYTES || leavesOf(bytes) === undefined) unreadable();
  const [scheme, secret] = split(split(bytes)?.[0]?.body ?? bytes) ?? [];
  if (scheme?.tag !== Tag.sequence || secret === undefined || secret.tag === Tag.bitString) return derKeyMs(bytes);
  const parameters = leavesOf(scheme.body) ?? unreadable();
  const numbers = parameters.filter(({ tag }) => tag === Tag.integer).map(({ body }) => toNumber(body));
  const [cost = 0, blockSize = 0, lanes = 0] = numbers;
  const derivationMs = idsOf(parameters).includes(SCRYPT_ID)
    ? cost * blockSize * lanes * MS_PER_SCRYPT_BLOCK
    : numbers.reduce((most, rounds) => Math.max(most, rounds), 0) * MS_PER_KDF_ROUND * 2;
  return derivationMs + opaqueKeyMs(secret.body.length);
}

const PEM_BLOCK =
  /-----BEGIN ([A-Z\d .]+)-----(\r?\nProc-Type: .*\r?\nDEK-Info: .*\r?\n)?([A-Za-z\d+/\s]*)(?:=[=\s]*)?-----END /y;

function pemKeyMs(bytes: Uint8Array, hasPassphrase: boolean): number {
  const text = hostCrypto.toText(bytes, 'latin1');
  let total = 0;
  for (const { index } of text.matchAll(/-----BEGIN/g)) {
    PEM_BLOCK.lastIndex = index;
    const [, label, cipherHeaders, base64] = (bytes.length < MAX_KEY_BYTES && PEM_BLOCK.exec(text)) || [];
    const isKnown = cipherHeaders === undefined || /^(RSA|DSA|EC) PRIVATE KEY$/.test(label ?? '');
    if (label === undefined || !isKnown) return hasPassphrase ? unreadable() : opaqueKeyMs(bytes.length);
    const der = hostCrypto.toBytes(base64, 'base64');
    if (cipherHeaders !== undefined) total += opaqueKeyMs(der.length);
    else total += hasPassphrase ? protectedKeyMs(der) : derKeyMs(der);
  }
  return total;
}

/** For any argument that Node takes as a key. A KeyObject counts for nothing here: it was paid for when it was read. */
export function keyArgumentMs(argument: any): number {
  const { key = argument, format, encoding, passphrase, asymmetricKeyType } = argument ?? {};
  if (format === 'jwk') {
    const fields = Object.entries(key ?? {}).filter(([name]) => /^([nedpq]|d[pq]|qi)$/.test(name));
    const longest = Math.max(0, ...fields.map(([, field]) => hostCrypto.toBytes(field).length));
    return /^SLH/.test(`${key?.alg}`) ? SLH_DSA_MS : keyMs(longest * 6);
  }
  if (/^slh/.test(`${asymmetricKeyType}`)) return SLH_DSA_MS;
  const bytes = hostCrypto.toBytes(key, encoding);
  if (format !== 'der') return pemKeyMs(bytes, passphrase !== undefined);
  return passphrase === undefined ? derKeyMs(bytes) : protectedKeyMs(bytes);
}
