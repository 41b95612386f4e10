import { createRequire } from 'node:module';
import { type Coded, codedError } from '../../core/errors.ts';

interface Chunks {
  commonjs: typeof import('../../syntax/commonjs.ts');
  typescript: typeof import('../../syntax/typescript.ts');
}

/** A parser that the build bundles by itself, so that only the programs that need it pay to load it. */
export function loadChunk<K extends keyof Chunks>(name: K): Chunks[K] {
  const file = `syntax-${name}.cjs`;
  try {
    return createRequire(import.meta.url)(`./${file}`);
  } catch (error) {
    if ((error as Coded).code !== 'MODULE_NOT_FOUND') throw error;
    // Node's message lists host paths, and this one reaches the guest.
    throw codedError(Error, 'ERR_INVALID_STATE', `This copy of minirt lacks its file ${file}`);
  }
}
