import { readFileSync } from 'node:fs';
import { builtin } from './builtin.ts';
import { loadInstalled } from './installed.ts';

export type Asset = 'engine.wasm' | 'image.bin' | 'lib.bin' | 'lib-source.bin' | 'sqlite.bin';

/** Few guests need these, and none in order to start. */
const COMPRESSED: Asset[] = ['lib-source.bin', 'sqlite.bin'];

/** One of the files that the build writes beside the bundles. */
export function readAsset(name: Asset): Uint8Array<ArrayBuffer> {
  return loadInstalled(name, () => {
    const bytes = readFileSync(new URL(name, import.meta.url));
    return COMPRESSED.includes(name) ? builtin('zlib').inflateSync(bytes) : bytes;
  });
}

export const sandboxWorker = (): URL | string => new URL('sandbox-worker.cjs', import.meta.url);
