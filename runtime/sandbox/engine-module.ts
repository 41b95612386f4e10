import { readAsset } from '#platform/assets';
import { codedError } from '../core/errors.ts';

let compiled: WebAssembly.Module | undefined;

/** One compiled module serves every thread, and so does the optimised code that it gains as it runs. */
export function engineModule(): WebAssembly.Module {
  if (typeof WebAssembly === 'undefined')
    throw codedError(
      Error,
      'ERR_NO_WEBASSEMBLY',
      'minirt needs WebAssembly, which this host has turned off (--jitless)',
    );
  compiled ??= new WebAssembly.Module(readAsset('engine.wasm'));
  return compiled;
}
