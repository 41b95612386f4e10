// What the command line's guest thread starts with. It loads the bundle of `worker.ts` from V8's code cache, because
// compiling that takes longer than a short script runs.

import { accessSync, constants, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const bundle = join(__dirname, 'cli-guest.cjs');
/** Beside the bundle, since whoever can write a code cache can run code. */
const folder = join(__dirname, '.cache');
const file = join(folder, `cli-${process.version}-${process.arch}.bin`);

/** V8 compares only the length of the source, so the cache starts with the identity of the file it was made from. */
const { ino, size, ctimeMs } = statSync(bundle);
const stamp = Buffer.from(`${ino} ${size} ${ctimeMs}\n`);

function readCache(): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    return stamp.equals(bytes.subarray(0, stamp.length)) ? bytes.subarray(stamp.length) : undefined;
  } catch {
    return undefined;
  }
}

const cachedData = readCache();
const source = `(function (exports, require, __filename) {${readFileSync(bundle, 'utf8')}\n})`;
const script = new Script(source, { filename: bundle, cachedData });

/** At the end of a run, when the functions that a run needs have been compiled. */
function saveCache(): void {
  if (cachedData !== undefined && !script.cachedDataRejected) return;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o755 });
    accessSync(folder, constants.W_OK);
    writeFileSync(`${file}.${process.pid}`, Buffer.concat([stamp, script.createCachedData()]), { mode: 0o644 });
    renameSync(`${file}.${process.pid}`, file);
  } catch {
    // A read-only installation starts a little later.
  }
}

const guest = {} as typeof import('./worker.ts');
script.runInThisContext()(guest, require, bundle);
guest.awaitJob(saveCache);
