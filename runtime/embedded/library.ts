/** Bytecode and the heap image compress to three times the size of `lib`'s text, so each thread makes its own. */
import { library as packed } from '#embedded/contents';
import { Library } from '../code/library.ts';
import type { Engine } from '../engine/engine.ts';
import { compileLibraryModule, heapImage, newCompilingEngine } from '../guest/bootstrap.ts';
import { unpack } from './assets.ts';

class CompilingLibrary extends Library {
  readonly #module: WebAssembly.Module;
  readonly #compiled = new Map<string, Uint8Array>();
  #compiler: Engine | undefined;

  constructor(module: WebAssembly.Module, texts: Uint8Array) {
    super(() => texts);
    this.#module = module;
  }

  override bytecode(id: string): Uint8Array | undefined {
    if (id === Library.MANIFEST) return super.bytecode(id);
    const text = this.#compiled.has(id) ? undefined : this.source(id);
    if (text !== undefined) {
      const compiler = this.#compiler ?? newCompilingEngine(this.#module, this.manifest.keys);
      // The guest that asks may have left too little stack, and an engine that overflows it is unusable.
      this.#compiler = undefined;
      this.#compiled.set(id, compileLibraryModule(compiler, id, text));
      this.#compiler = compiler;
    }
    return this.#compiled.get(id);
  }
}

export function openLibrary(module: WebAssembly.Module): { library: Library; image: Uint8Array } {
  const library = new CompilingLibrary(module, unpack(packed));
  return { library, image: heapImage(module, library) };
}
