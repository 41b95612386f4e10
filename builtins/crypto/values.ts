/**
 * Arguments and results of the host's `crypto`. A guest holds its keys and certificates as bytes, which a snapshot can
 * copy and nobody has to free; `lib/internal/crypto/bridge.js` marks them, and whatever else cannot cross as data.
 */

import { t } from '../../runtime/core/codecs.ts';
import { codedError } from '../../runtime/core/errors.ts';
import { hostCrypto } from '../../runtime/platform/native.ts';
import { isDenseArray, isPlainObject } from '../../runtime/values/objects.ts';
import { afford, MS_PER_BYTE } from '../afford.ts';
import type { Env } from '../env.ts';
import { derKeyMs } from './key-costs.ts';
import { admitKey, type Key } from './keys.ts';

const MAX_DEPTH = 5;
const MAX_VALUES = 10_000;
const CACHED_KEYS = 16;
const MAX_CACHED_BYTES = 8192;
/** The copy that has crossed, the host's own, and a result of about the same size in any encoding. */
const COPIES = 3;

const keyType = t.oneOf('secret', 'public', 'private');

/** Reading a key takes longer than signing with it, so each guest keeps its last few. */
const parsedObjects = () => new Map<string, { object: object; ms: number }>();

function readMarked(env: Env, kind: string, bytes: Uint8Array): object {
  if (kind === 'secret') return hostCrypto.readKey(kind, bytes);
  const cache = env.state(parsedObjects);
  const name = kind + hostCrypto.toText(bytes, 'latin1');
  const known = cache.get(name);
  const ms = known?.ms ?? (kind === 'certificate' ? 0 : derKeyMs(bytes));
  afford(env.budget, { ms });
  if (known !== undefined) return known.object;
  const object =
    kind === 'certificate' ? hostCrypto.readCertificate(bytes) : hostCrypto.readKey(keyType.parse(kind), bytes);
  if (kind !== 'certificate') admitKey(object as Key);
  if (cache.size === CACHED_KEYS) cache.delete(cache.keys().next().value as string);
  if (bytes.length <= MAX_CACHED_BYTES) cache.set(name, { object, ms });
  return object;
}

/** Rebuilds arguments from plain objects, arrays, bytes and primitives alone, and pays for their size. */
export function unpack(env: Env, args: unknown[]): any[] {
  let size = 0;
  let values = 0;
  const measured = <T>(value: T, length: number): T => {
    size += length;
    afford(env.budget, { ms: size * MS_PER_BYTE, bytes: size * COPIES });
    return value;
  };
  const rebuild = (value: unknown, depth: number): unknown => {
    if (++values > MAX_VALUES)
      throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `A crypto call takes at most ${MAX_VALUES} values`);
    if (typeof value === 'string') return value.length > 64 ? measured(value, value.length) : value;
    // As in the integer codecs, -0 becomes 0.
    if (typeof value === 'number') return value + 0;
    if (typeof value !== 'object' || value === null) return value;
    if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return measured(value, value.byteLength);
    if (depth > MAX_DEPTH) return {};
    if (isDenseArray(value)) return value.map((item) => rebuild(item, depth + 1));
    if (!isPlainObject(value)) return {};
    const { $minirt: kind, content } = value;
    if (kind === undefined)
      return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, rebuild(field, depth + 1)]));
    // These two are never valid, and are here for the wording of the error.
    if (kind === 'function') return Object.defineProperty(() => {}, 'name', { value: t.string.parse(content) });
    if (kind === 'symbol') return Symbol(t.optional(t.string).parse(content));
    const bytes = t.bytes.parse(content);
    return readMarked(env, t.string.parse(kind), measured(bytes, bytes.length));
  };
  return args.map((argument) => rebuild(argument, 0));
}

/** Keys are found in a result, or among its fields. */
export function pack(result: unknown): unknown {
  if (typeof result !== 'object' || result === null) return result;
  const key = hostCrypto.isKey(result) ? hostCrypto.writeKey(admitKey(result as Key)) : undefined;
  if (key !== undefined) return { $minirt: key.type, content: key.bytes };
  if (!('publicKey' in result && 'privateKey' in result)) return result;
  return { publicKey: pack(result.publicKey), privateKey: pack(result.privateKey) };
}
