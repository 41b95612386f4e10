import { t } from '../runtime/core/codecs.ts';
import { readAsset } from '../runtime/platform/native.ts';
import { FileLock } from '../runtime/vfs/file-lock.ts';
import { op } from './env.ts';

let module: Uint8Array | undefined;

/** SQLite runs inside the guest, as its WebAssembly. The host has only its bytes, and its locks. */
export const sqlite = {
  module: op.pure([], t.bytes, () => {
    module ??= readAsset('sqlite.bin');
    return module;
  }),
  openLock: op.acts([t.path], t.uint32, ({ fs, resources, world }, folder) => {
    const id = new BigUint64Array(1);
    world.fillRandom(new Uint8Array(id.buffer));
    return resources.addHandle(() => new FileLock(fs, folder, `${id[0]?.toString(36)}`));
  }),
  claim: op.acts([t.uint32, t.oneOf(0, 1, 2, 3)], t.boolean, ({ resources }, lock, level) =>
    resources.get(lock, FileLock).claim(level),
  ),
  rivalLevel: op.acts([t.uint32], t.uint32, ({ resources }, lock) => resources.get(lock, FileLock).rivalLevel),
  closeLock: op.acts([t.uint32], t.void, ({ resources }, lock) => {
    resources.get(lock, FileLock);
    resources.close(lock);
  }),
};
