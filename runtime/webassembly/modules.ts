/** The modules that this thread has compiled, for all its guests. Only the same bytes find one. */
import type { Meter } from './conventions.ts';
import { type Rewritten, rewrite } from './rewrite.ts';

export interface Compiled extends Omit<Rewritten, 'bytes'> {
  source: Uint8Array;
  module: WebAssembly.Module;
  /** Says where to look for it, and proves nothing. */
  hint: number;
}

const CACHE_BYTES = 128 * 1024 * 1024;
/** For the host's own records of a module, and for one entry of its description. */
const BYTES_PER_MODULE = 16 * 1024;
const BYTES_PER_ENTRY = 128;

/** The one that was used longest ago comes first. */
const cache = new Map<number, Compiled>();
let cachedBytes = 0;

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function hash(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  let sum = bytes.length;
  for (let at = 0; at + 4 <= bytes.length; at += 4)
    sum = Math.imul(sum ^ (sum >>> 15) ^ view.getInt32(at, true), 0x1000193);
  return sum >>> 0;
}

function areEqual(some: Uint8Array, others: Uint8Array): boolean {
  if (some.length !== others.length) return false;
  const [first, second] = [viewOf(some), viewOf(others)];
  let at = 0;
  for (; at + 4 <= some.length; at += 4) if (first.getInt32(at, true) !== second.getInt32(at, true)) return false;
  return some.subarray(at).every((byte, index) => byte === others[at + index]);
}

function forget(compiled: Compiled | undefined): void {
  if (compiled !== undefined && cache.delete(compiled.hint)) cachedBytes -= compiled.hostBytes;
}

function remember(compiled: Compiled): Compiled {
  forget(cache.get(compiled.hint));
  cache.set(compiled.hint, compiled);
  cachedBytes += compiled.hostBytes;
  for (const oldest of cache.values()) {
    if (cachedBytes <= CACHE_BYTES) break;
    forget(oldest);
  }
  return compiled;
}

/** `given` may be a view of guest memory. Throws a `WebAssembly.CompileError`. */
export function compile(given: Uint8Array, meter: Meter, hint = hash(given)): Compiled {
  const known = cache.get(hint);
  if (known !== undefined && areEqual(known.source, given)) {
    // A guest meets the same limits whether or not another has compiled the module.
    meter.require(known.hostBytes + known.compilerBytes);
    return remember(known);
  }
  meter.require(given.length);
  const source = given.slice();
  const { bytes, description, hostBytes, compilerBytes } = rewrite(source, meter);
  const { types, imports, exports, globals, tables, custom } = description;
  const entries = [types, imports, exports, globals, tables, custom].reduce((sum, { length }) => sum + length, 0);
  const allBytes = hostBytes + source.length + BYTES_PER_MODULE + entries * BYTES_PER_ENTRY;
  meter.require(allBytes + compilerBytes);
  meter.affordPass(bytes.length);
  const module = new WebAssembly.Module(bytes);
  return remember({ source, module, description, hostBytes: allBytes, compilerBytes, hint: hash(source) });
}
