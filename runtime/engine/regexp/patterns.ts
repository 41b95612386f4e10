/** Answers an engine that has found a pattern hot. `tools/engine/edits/22-regexp-compiled.ts` is the other side. */
import { loadChunk } from '#platform/chunks';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import type { Linker } from '../linker.ts';
import { Header } from './format.ts';

const MAX_BYTECODE_SIZE = 64 * 1024;
/** A guest that makes patterns without end has the later ones interpreted, and leaves room for its functions. */
const MAX_PATTERNS = 500;
const MAX_TOTAL_SIZE = 1024 * 1024;
/** About how many bytes of wasm a byte of bytecode becomes. */
const EXPANSION = 12;

export class Patterns {
  readonly #heap: Heap;
  readonly #linker: Linker;
  /** By all that the compiler reads: the width of the text, and the bytecode. */
  readonly #matchers = new Map<string, Pointer>();
  #totalSize = 0;

  constructor(heap: Heap, linker: Linker) {
    this.#heap = heap;
    this.#linker = linker;
  }

  forget(): void {
    if (this.#totalSize > 0) this.#matchers.clear();
    this.#totalSize = 0;
  }

  /** A C function pointer, or 0 to leave the pattern with the interpreter. */
  matcherFor(code: Pointer, wide: boolean): Pointer {
    const { bytes } = this.#heap;
    this.#heap.extent(code, 1, Header.size);
    const size = Header.size + new DataView(bytes.buffer).getUint32(code + Header.length, true);
    if (size > MAX_BYTECODE_SIZE) return 0;
    const bytecode = bytes.slice(code, code + size);
    const key = `${wide}${bytecode}`;
    const known = this.#matchers.get(key);
    if (known !== undefined) return known;
    const isSpent = this.#matchers.size >= MAX_PATTERNS || this.#totalSize + size > MAX_TOTAL_SIZE;
    if (isSpent || !this.#linker.hasRoom(size * EXPANSION)) return 0;
    const module = loadChunk('regexp').compilePattern(bytecode, wide);
    const matcher = module === undefined ? 0 : this.#linker.link(module);
    this.#matchers.set(key, matcher);
    this.#totalSize += size;
    return matcher;
  }
}
