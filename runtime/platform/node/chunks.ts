import { createRequire } from 'node:module';
import { loadInstalled } from './installed.ts';

interface Chunks {
  commonjs: typeof import('../../syntax/commonjs.ts');
  typescript: typeof import('../../syntax/typescript.ts');
}

/** A parser that the build bundles by itself, so that only the programs that need it pay to load it. */
export function loadChunk<K extends keyof Chunks>(name: K): Chunks[K] {
  const file = `syntax-${name}.cjs`;
  return loadInstalled(file, () => createRequire(import.meta.url)(`./${file}`));
}
