import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The absolute form of a path that the embedder gave, fixed now because the host may change its folder later. */
export const resolveHostPath = (path: string | URL): string =>
  typeof path === 'string' ? resolve(path) : fileURLToPath(path);
