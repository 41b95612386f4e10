import { Library } from '../runtime/core/library.ts';
import { Engine } from '../runtime/engine/engine.ts';
import { bootstrap } from '../runtime/sandbox/bootstrap.ts';
import type { Js2cResult } from './js2c/index.ts';

/** The heap as it is after `node.js`. */
export function buildImage(wasm: Uint8Array<ArrayBuffer>, tables: Js2cResult): Uint8Array {
  const engine = new Engine(new WebAssembly.Module(wasm));
  bootstrap(engine, new Library((name) => tables[name]));
  return engine.save();
}
