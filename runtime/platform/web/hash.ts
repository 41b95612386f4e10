/** The browser's own hashes are asynchronous and take all their input at once. */
import { blake2b, blake2s } from '@noble/hashes/blake2.js';
import { hmac } from '@noble/hashes/hmac.js';
import { md5, ripemd160, sha1 } from '@noble/hashes/legacy.js';
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from '@noble/hashes/sha2.js';
import { sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256 } from '@noble/hashes/sha3.js';
import type { CHash, Hash } from '@noble/hashes/utils.js';
import type { DigestEncoding, Hasher, HashSpec } from '../../bytes/hasher.ts';
import { codedError } from '../../core/errors.ts';
import { decode, encode } from './encoding.ts';

const HASHES: Record<string, CHash<any, any>> = {
  blake2b512: blake2b,
  blake2s256: blake2s,
  md5,
  ripemd160,
  sha1,
  sha224,
  sha256,
  'sha3-224': sha3_224,
  'sha3-256': sha3_256,
  'sha3-384': sha3_384,
  'sha3-512': sha3_512,
  sha384,
  sha512,
  'sha512-224': sha512_224,
  'sha512-256': sha512_256,
  shake128,
  shake256,
};

/** OpenSSL takes `SHA-256`, `sha2-256` and `RSA-SHA256` for `sha256`. */
const plainName = (name: string): string => name.toLowerCase().replace(/^rsa-|(?<=sha)2-|[-/]/g, '');
const byPlainName = new Map(Object.entries(HASHES).map(([name, hash]) => [plainName(name), hash]));

const bytesOf = (data: string | Uint8Array): Uint8Array => (typeof data === 'string' ? encode(data, 'utf8') : data);
const isExtendable = (hash: CHash): boolean => hash === shake128 || hash === shake256;

class WebHasher implements Hasher {
  readonly #hash: CHash;
  readonly #state: Hash<any> & { xof?(length: number): Uint8Array };
  readonly #outputLength: number;

  constructor(hash: CHash, state: Hash<any>, outputLength = hash.outputLen) {
    if (outputLength !== hash.outputLen && !isExtendable(hash)) {
      throw codedError(Error, 'ERR_OSSL_EVP_NOT_XOF_OR_INVALID_LENGTH', 'This hash has a fixed length');
    }
    this.#hash = hash;
    this.#state = state;
    this.#outputLength = outputLength;
  }

  update(data: string | Uint8Array): void {
    this.#state.update(bytesOf(data));
  }

  digest(encoding: DigestEncoding | undefined): string | Uint8Array {
    const state = this.#state;
    const bytes = isExtendable(this.#hash) && state.xof ? state.xof(this.#outputLength) : state.digest();
    return encoding === undefined ? bytes : decode(bytes, encoding);
  }

  copy(outputLength: number | undefined): Hasher {
    return new WebHasher(this.#hash, this.#state.clone(), outputLength);
  }
}

export function createHasher({ algorithm, key, outputLength }: HashSpec): Hasher {
  const hash = byPlainName.get(plainName(algorithm));
  if (key !== undefined) {
    if (hash && !isExtendable(hash)) return new WebHasher(hash, hmac.create(hash, bytesOf(key)));
    throw codedError(TypeError, 'ERR_CRYPTO_INVALID_DIGEST', `Invalid digest: ${algorithm}`);
  }
  if (hash === undefined) throw Object.assign(new Error('Digest method not supported'), { isPlain: true });
  return new WebHasher(hash, hash.create(), outputLength);
}

export const hashNames = (): string[] => Object.keys(HASHES);
