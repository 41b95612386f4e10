/**
 * The compiled modules of a thread. Their key is their bytes, so two guests share one only when a compiler wrote the
 * very same for both, and the second then gets the machine code that the host has optimised for the first.
 */
import { compare } from '#platform/encoding';
import { MB } from '../core/limits.ts';

export interface CompiledModule {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly module: WebAssembly.Module;
  readonly imports: readonly string[];
  readonly exports: readonly string[];
}

const MAX_KEPT_BYTES = 4 * MB;
const MAX_KEPT_UNITS = 256;
const WORD = 4;

/** By a hash of their bytes, the least recently used first. */
const kept = new Map<number, CompiledModule>();
let keptBytes = 0;
const unitsOfImages = new WeakMap<Uint8Array, CompiledModule[]>();

function hashOf(bytes: Uint8Array): number {
  let hash = bytes.length;
  for (let index = 0; index < bytes.length; index++) hash = Math.imul(hash ^ (bytes[index] as number), 0x01000193);
  return hash;
}

function forget(hash: number): void {
  keptBytes -= kept.get(hash)?.bytes.length ?? 0;
  kept.delete(hash);
}

function compile(source: Uint8Array): CompiledModule {
  const bytes = new Uint8Array(source);
  const module = new WebAssembly.Module(bytes);
  const names = (entries: { name: string }[]) => entries.map(({ name }) => name);
  return {
    bytes,
    module,
    imports: names(WebAssembly.Module.imports(module)),
    exports: names(WebAssembly.Module.exports(module)),
  };
}

export function compiledModule(bytes: Uint8Array): CompiledModule {
  const hash = hashOf(bytes);
  const known = kept.get(hash);
  const unit = known !== undefined && compare(known.bytes, bytes) === 0 ? known : compile(bytes);
  forget(hash);
  kept.set(hash, unit);
  keptBytes += bytes.length;
  for (const oldest of kept.keys()) {
    if (keptBytes <= MAX_KEPT_BYTES && kept.size <= MAX_KEPT_UNITS) break;
    forget(oldest);
  }
  return unit;
}

/** An image ends with its modules, each followed by its size, and then their number. No guest can write there. */
export const trailerSize = (units: readonly CompiledModule[]): number =>
  units.reduce((size, { bytes }) => size + bytes.length + WORD, WORD);

const wordsOf = (image: Uint8Array): DataView => new DataView(image.buffer, image.byteOffset, image.length);

export function writeTrailer(image: Uint8Array, units: readonly CompiledModule[]): void {
  let at = image.length - trailerSize(units);
  for (const { bytes } of units) {
    image.set(bytes, at);
    wordsOf(image).setUint32(at + bytes.length, bytes.length);
    at += bytes.length + WORD;
  }
  wordsOf(image).setUint32(at, units.length);
  unitsOfImages.set(image, [...units]);
}

export function readTrailer(image: Uint8Array): CompiledModule[] {
  let units = unitsOfImages.get(image);
  if (units === undefined) {
    units = [];
    const words = wordsOf(image);
    for (let at = image.length - WORD, count = words.getUint32(at); count > 0; count--) {
      const end = at - WORD;
      at = end - words.getUint32(end);
      units.unshift(compiledModule(image.subarray(at, end)));
    }
    unitsOfImages.set(image, units);
  }
  return units;
}
