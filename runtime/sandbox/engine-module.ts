import { readAsset } from '#platform/assets';

let compiled: WebAssembly.Module | undefined;

/** One compiled module serves every thread, and so does the optimised code that it gains as it runs. */
export function engineModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readAsset('engine.wasm'));
  return compiled;
}
