import { createRequire } from 'node:module';
import { loadInstalled } from './installed.ts';

interface Chunks {
  commonjs: typeof import('../../syntax/commonjs.ts');
  compiler: typeof import('../../engine/compiler/index.ts');
  debugger: typeof import('../../engine/debugger/index.ts');
  profiler: typeof import('../../engine/profiler/index.ts');
  regexp: typeof import('../../engine/regexp/compile.ts');
  typescript: typeof import('../../syntax/typescript.ts');
  webassembly: typeof import('../../webassembly/index.ts');
}

/** A parser or a compiler that the build bundles by itself, so that only the programs that need it pay to load it. */
export function loadChunk<K extends keyof Chunks>(name: K): Chunks[K] {
  const file = `chunk-${name}.cjs`;
  return loadInstalled(file, () => createRequire(import.meta.url)(`./${file}`));
}
