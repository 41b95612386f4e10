import type { Hash } from 'node:crypto';
import type { DigestEncoding, Hasher, HashSpec } from '../../bytes/hasher.ts';
import { builtin } from './builtin.ts';
import { withFlatErrors } from './crypto.ts';

const optionsFor = (outputLength: number | undefined) => (outputLength === undefined ? undefined : { outputLength });

class NodeHasher implements Hasher {
  readonly #hash: Hash;

  constructor(hash: Hash) {
    this.#hash = hash;
  }

  update(data: string | Uint8Array): void {
    this.#hash.update(data);
  }

  digest(encoding: DigestEncoding | undefined): string | Uint8Array {
    return this.#hash.digest(encoding as 'hex');
  }

  copy(outputLength: number | undefined): Hasher {
    return new NodeHasher(withFlatErrors(() => this.#hash.copy(optionsFor(outputLength))));
  }
}

/** Left to choose a SHAKE's length, a later Node would print a deprecation on the host's stderr. */
function usualLength(algorithm: string): number | undefined {
  const bits = /^shake-?(128|256)$/i.exec(algorithm)?.[1];
  return bits === undefined ? undefined : Number(bits) / 8;
}

export function createHasher({ algorithm, key, outputLength }: HashSpec): Hasher {
  const { createHash, createHmac } = builtin('crypto');
  const create = () =>
    key === undefined
      ? createHash(algorithm, optionsFor(outputLength ?? usualLength(algorithm)))
      : createHmac(algorithm, key);
  return new NodeHasher(withFlatErrors(create) as Hash);
}

export const hashNames = (): string[] => builtin('crypto').getHashes();
