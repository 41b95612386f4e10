import { readFileSync } from 'node:fs';
import { inflateSync } from 'node:zlib';
import { Library } from '../../runtime/code/library.ts';
import { Engine } from '../../runtime/engine/engine.ts';

// From the project's root, where tests run, because the fuzzer's bundle holds this file too.
export function readBuilt(name) {
  const bytes = readFileSync(`dist/${name}`);
  return name === 'lib-source.bin' ? inflateSync(bytes) : bytes;
}

const module = new WebAssembly.Module(readBuilt('engine.wasm'));
const image = readBuilt('image.bin');
export const library = new Library(readBuilt);

/** Ready for a guest. By default it is a new one. */
export function restoredEngine(engine = new Engine(module)) {
  engine.restore(image);
  return engine;
}

/** A new engine, and its memory, which it otherwise keeps to itself. */
export function engineWithMemory() {
  const { Memory } = WebAssembly;
  let memory;
  WebAssembly.Memory = new Proxy(Memory, {
    construct(_, [descriptor]) {
      memory = new Memory(descriptor);
      return memory;
    },
  });
  try {
    return { engine: restoredEngine(), memory };
  } finally {
    WebAssembly.Memory = Memory;
  }
}
