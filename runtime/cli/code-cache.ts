/** Loads the bundle of `guest.ts` from V8's code cache, because compiling it takes longer than a short script runs. */
import { closeSync, openSync, readSync } from 'node:fs';
import { Script } from 'node:vm';
import { InstalledCache } from './installed-cache.ts';

export interface CodeCache {
  /** For the end of a run, when the functions that a run needs have been compiled. */
  save(): void;
}

const HEAD = '(function (exports, require, __filename, __dirname) {';
const TAIL = '\n})';

/** Joining strings would make a second copy, and with it a collection of garbage. */
function readAsFunction({ source, size }: InstalledCache): string {
  const bytes = Buffer.allocUnsafeSlow(HEAD.length + size + TAIL.length);
  const file = openSync(source, 'r');
  let end = bytes.write(HEAD);
  for (let count = 1; count > 0; end += count) count = readSync(file, bytes, end, HEAD.length + size - end, null);
  closeSync(file);
  return bytes.toString('utf8', 0, end + bytes.write(TAIL, end));
}

export function loadGuestBundle(): { guest: typeof import('./guest.ts'); cache: CodeCache } {
  const entry = new InstalledCache('cli-guest.cjs');
  const cachedData = entry.read();
  const script = new Script(readAsFunction(entry), { filename: entry.source, cachedData });
  const guest = {} as typeof import('./guest.ts');
  script.runInThisContext()(guest, require, entry.source, __dirname);
  const wasFound = cachedData !== undefined && !script.cachedDataRejected;
  return { guest, cache: { save: () => wasFound || entry.write(() => script.createCachedData()) } };
}
