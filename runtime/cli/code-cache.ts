/** Loads the bundle of `guest.ts` from V8's code cache, because compiling it takes longer than a short script runs. */
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { InstalledCache } from './installed-cache.ts';

export interface CodeCache {
  /** For the end of a run, when the functions that a run needs have been compiled. */
  save(): void;
}

export function loadGuestBundle(): { guest: typeof import('./guest.ts'); cache: CodeCache } {
  const entry = new InstalledCache('cli-guest.cjs');
  const cachedData = entry.read();
  const source = `(function (exports, require, __filename, __dirname) {${readFileSync(entry.source, 'utf8')}\n})`;
  const script = new Script(source, { filename: entry.source, cachedData });
  const guest = {} as typeof import('./guest.ts');
  script.runInThisContext()(guest, require, entry.source, __dirname);
  const wasFound = cachedData !== undefined && !script.cachedDataRejected;
  return { guest, cache: { save: () => wasFound || entry.write(() => script.createCachedData()) } };
}
