/**
 * Arguments that get past the checks of some Node versions and then fail an assertion in their native code, which ends
 * the whole host, or are ignored. `test/crypto/odd-arguments.test.js` looks for more.
 */

import { codedError } from '../../runtime/core/errors.ts';
import { hostCrypto } from '../../runtime/platform/native.ts';
import { leavesOf, split } from './der.ts';

const MAX_INT32 = 2 ** 31 - 1;
/** OpenSSL has no room for a longer number. */
const MAX_NUMBER_BYTES = 2 ** 26 - 8;
/** The arguments of these are data. Those of anything else, and all fields of options, may be read as numbers. */
const TAKES_DATA = /^(update|setAAD|sign|verify|timingSafeEqual|(pbkdf2|scrypt|hkdf)Sync)$/;

function requireInt32(name: string, value: unknown): void {
  if (typeof value !== 'number' || !Number.isInteger(value) || value <= MAX_INT32) return;
  const message = `The value of "${name}" is out of range. It must be >= 0 && <= ${MAX_INT32}. Received ${value}`;
  throw codedError(RangeError, 'ERR_OUT_OF_RANGE', message);
}

function checkHkdf([, key, , , length]: any[]): void {
  requireInt32('length', length);
  if (key?.type !== 'public' && key?.type !== 'private') return;
  const message = `Invalid key object type ${key.type}, expected secret.`;
  throw codedError(TypeError, 'ERR_CRYPTO_INVALID_KEY_OBJECT_TYPE', message);
}

/**
 * OpenSSL reads keys that it cannot then hand back, which Node takes for granted: an elliptic key at infinity or beyond
 * its curve's order, which cannot be exported either, and a DSA key that is negative.
 */
export function refuseUnsoundKey(key: any): void {
  if (key.asymmetricKeyType !== 'ec' && key.asymmetricKeyType !== 'dsa') return;
  const { type, bytes } = hostCrypto.writeKey(key) as { type: string; bytes: Uint8Array };
  if (key.asymmetricKeyType !== 'dsa' || type !== 'public') return;
  const [value] = split(leavesOf(bytes)?.at(-1)?.body.subarray(1) ?? bytes) ?? [];
  if ((value?.body[0] ?? 0) >= 0x80) throw codedError(Error, 'ERR_CRYPTO_INVALID_KEY', 'A DSA key cannot be negative');
}

/** Only this form of signature has Node look inside the key. A KeyObject was checked when it was read. */
function checkSigningKey(options: any): void {
  if (options?.dsaEncoding !== 'ieee-p1363' || options.key?.asymmetricKeyType !== undefined) return;
  for (const reader of ['createPrivateKey', 'createPublicKey']) {
    let key: unknown;
    try {
      key = hostCrypto.call(reader, [options]);
    } catch {
      // The call itself will say so, if the key is of neither type.
      continue;
    }
    refuseUnsoundKey(key);
  }
}

let hostReadsContext: boolean | undefined;

function probeContext(): boolean {
  let isRead = false;
  const { privateKey: key } = hostCrypto.call('generateKeyPairSync', ['ed448']) as { privateKey: object };
  const get = () => {
    isRead = true;
  };
  hostCrypto.call('sign', [null, new Uint8Array(1), Object.defineProperty({ key }, 'context', { get })]);
  return isRead;
}

/** An older Node ignores the option, and so makes or accepts a signature that means something else. */
function checkContext(options: any): void {
  if (hostCrypto.toBytes(options?.context).length === 0) return;
  hostReadsContext ??= probeContext();
  if (!hostReadsContext) throw codedError(Error, 'ERR_CRYPTO_OPERATION_FAILED', 'Context parameter is unsupported');
}

/** `name` is a function's or a member's. This may read a key, so the call must have been paid for. */
export function refuseHazards(name: string, args: any[]): void {
  if (name === 'hkdfSync') checkHkdf(args);
  else if (name === 'sign' || name === 'verify') {
    args.forEach(checkSigningKey);
    checkContext(args[2]);
  } else if (name === 'setAAD') requireInt32('options.plaintextLength', args[1]?.plaintextLength);
}

/** `depth` is 0 for an argument itself. */
export function refuseHugeNumber(name: string, depth: number, bytes: number): void {
  if (bytes > MAX_NUMBER_BYTES && !(depth === 0 && TAKES_DATA.test(name)))
    throw codedError(RangeError, 'ERR_OSSL_BN_BIGNUM_TOO_LONG', `${name}: bignum too long`);
}
