import { readFileSync } from 'node:fs';
import { loadInstalled } from './installed.ts';

export type Asset = 'engine.wasm' | 'image.bin' | 'lib.bin' | 'lib-source.bin';

/** One of the files that the build writes beside the bundles. */
export function readAsset(name: Asset): Uint8Array<ArrayBuffer> {
  return loadInstalled(name, () => readFileSync(new URL(name, import.meta.url)));
}

export const sandboxWorker = (): URL | string => new URL('sandbox-worker.cjs', import.meta.url);
