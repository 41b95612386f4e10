import { DIGEST_ENCODINGS, type Hasher } from '../runtime/bytes/hasher.ts';
import type { Budget } from '../runtime/core/budget.ts';
import { t } from '../runtime/core/codecs.ts';
import { Holding } from '../runtime/core/holding.ts';
import { createHasher, hashNames } from '../runtime/platform/native.ts';
import { afford, MS_PER_BYTE } from './afford.ts';
import { type Env, op } from './env.ts';
import { slicesOf } from './text.ts';

const STATE_BYTES = 1024;
const SLICE_LENGTH = 1 << 20;

class OpenHash extends Holding {
  readonly hasher: Hasher;
  readonly outputLength: number | undefined;
  readonly #isKeyed: boolean;

  constructor(budget: Budget, hasher: Hasher, outputLength: number | undefined, isKeyed = false) {
    super(budget, STATE_BYTES);
    this.hasher = hasher;
    this.outputLength = outputLength;
    this.#isKeyed = isKeyed;
  }

  override copy(): OpenHash | undefined {
    const { budget, hasher, outputLength } = this;
    return this.#isKeyed ? undefined : new OpenHash(budget, hasher.copy(outputLength), outputLength);
  }
}

function begin(env: Env, algorithm: string, key: string | Uint8Array | undefined, outputLength: number | undefined) {
  if (key !== undefined && key.length > SLICE_LENGTH) afford(env.budget, { ms: key.length * 3 * MS_PER_BYTE });
  return createHasher({ algorithm, key, outputLength });
}

/** Feeds a long input in slices, so that the time limit can end it. */
function feed(env: Env, hasher: Hasher, data: string | Uint8Array): Hasher {
  if (data.length <= SLICE_LENGTH) hasher.update(data);
  else if (typeof data === 'string') for (const slice of slicesOf(env.budget, data)) hasher.update(slice);
  else {
    for (let start = 0; start < data.length; start += SLICE_LENGTH) {
      hasher.update(data.subarray(start, start + SLICE_LENGTH));
      env.budget.checkTime();
    }
  }
  return hasher;
}

function affordOutput(env: Env, length: number | undefined): void {
  if (length !== undefined) afford(env.budget, { ms: length * MS_PER_BYTE, bytes: length * 3 });
}

const key = t.optional(t.stringOrBytes);
const length = t.optional(t.uint32);
const encoding = t.optional(t.oneOf(...DIGEST_ENCODINGS));

/** Hashes, and with a key HMACs. */
export const hash = {
  names: op.pure([], t.array(t.string), hashNames),
  /** Throws if there is no such hash. */
  check: op.pure(
    [t.string, key, length],
    t.void,
    (env, algorithm, key, length) => void begin(env, algorithm, key, length),
  ),
  digest: op.pure(
    [t.string, key, length, t.stringOrBytes, encoding],
    t.data(),
    (env, algorithm, key, length, data, as) => {
      affordOutput(env, length);
      return feed(env, begin(env, algorithm, key, length), data).digest(as);
    },
  ),
  open: op.pure([t.string, key, length], t.uint32, (env, algorithm, key, length) =>
    env.resources.add(new OpenHash(env.budget, begin(env, algorithm, key, length), length, key !== undefined)),
  ),
  copy: op.pure([t.uint32, length], t.uint32, (env, id, length) =>
    env.resources.add(new OpenHash(env.budget, env.resources.get(id, OpenHash).hasher.copy(length), length)),
  ),
  update: op.pure([t.uint32, t.stringOrBytes], t.void, (env, id, data) => {
    feed(env, env.resources.get(id, OpenHash).hasher, data);
  }),
  finish: op.pure([t.uint32, encoding], t.data(), (env, id, as) => {
    const { hasher, outputLength } = env.resources.get(id, OpenHash);
    affordOutput(env, outputLength);
    return hasher.digest(as);
  }),
};
