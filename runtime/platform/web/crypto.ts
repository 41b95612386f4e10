/** Ciphers, keys and key derivation rest on the host's OpenSSL. A browser has only what goes with hashing. */
import { codedError } from '../../core/errors.ts';
import type * as node from '../node/crypto.ts';
import { decode, encode } from './encoding.ts';
import { needsMachine, notInBrowser } from './machine.ts';

function viewOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return value instanceof ArrayBuffer ? new Uint8Array(value) : undefined;
}

function timingSafeEqual(args: unknown[]): boolean {
  const [a, b] = [viewOf(args[0]), viewOf(args[1])];
  if (a === undefined || b === undefined) {
    const expected = 'an instance of ArrayBuffer, Buffer, TypedArray, or DataView';
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `The "buf${a ? 2 : 1}" argument must be ${expected}.`);
  }
  if (a.length !== b.length) {
    throw codedError(RangeError, 'ERR_CRYPTO_TIMING_SAFE_EQUAL_LENGTH', 'Input buffers must have the same byte length');
  }
  return a.reduce((difference, byte, index) => difference | (byte ^ (b[index] as number)), 0) === 0;
}

function call(path: string, args: unknown[]): unknown {
  if (path === 'timingSafeEqual') return timingSafeEqual(args);
  throw notInBrowser(`crypto.${path.replace(/Sync$/, '')}`);
}

export const hostCrypto: typeof node.hostCrypto = {
  // What is missing says so itself, with the right reason.
  has: () => true,
  call,
  start: call,
  use: needsMachine('A crypto object'),
  readKey: needsMachine('crypto.KeyObject'),
  isKey: () => false,
  isCertificate: () => false,
  show: String,
  writeKey: () => undefined,
  readCertificate: needsMachine('crypto.X509Certificate'),
  toBytes: (value) => viewOf(value) ?? encode(typeof value === 'string' ? value : '', 'utf8'),
  toText: decode,
};
