// SQLite's layer over files, on the guest's own, so that its mounts and limits hold.

const constants = require('internal/constants');
const { isWindows } = require('internal/path/native');
const { allocate, c, callbacks, heap, newString, pointers, readString, writeText } = require('internal/sqlite/engine');
const { Level, Lock, SharedIndex } = require('internal/sqlite/locks');
const { Status } = require('internal/sqlite/status');
const { basename, dirname, join, resolve } = require('path');

const fs = internalBinding('fs');
const random = internalBinding('random');

const { O_CREAT, O_EXCL, O_RDONLY, O_RDWR } = constants.fs;
const Open = { readOnly: 1, readWrite: 2, create: 4, deleteOnClose: 8, exclusive: 0x10, mainDatabase: 0x100 };
const JOURNALS = 0x800 | 0x4000 | 0x80000;
const DATA_ONLY = 0x10;
const POWERSAFE_OVERWRITE = 0x1000;
const SECTOR_BYTES = 4096;
const MAX_PATH_BYTES = 1024;
const UNWRITABLE = ['EACCES', 'EPERM', 'EROFS', 'ERR_ACCESS_DENIED'];
const [MODE, SIZE] = [1, 8];

/**
 * @typedef {object} File
 * @property {number} fd
 * @property {string} path
 * @property {boolean} isTemporary
 * @property {boolean} isNew whether its folder must be flushed with it
 * @property {InstanceType<typeof Lock>} lock
 * @property {InstanceType<typeof SharedIndex> | undefined} index
 */

/** By the address of SQLite's record. @type {Map<number, File>} */
const files = new Map();

/** @param {number} address @param {number} value */
function answer(address, value) {
  heap.words[address >> 2] = value;
  return Status.ok;
}

/** @param {string} path */
function flushFolder(path) {
  if (isWindows()) return;
  const fd = fs.open(dirname(path), O_RDONLY, 0);
  try {
    fs.flush(fd, false);
  } finally {
    fs.close(fd);
  }
}

/** A journal has pages of its database, and so must be no easier to read. @param {string} path */
const modeOfDatabase = (path) => fs.statIfThere(path.replace(/-\w+$/, ''), true, false)?.[MODE] ?? 0o644;

const temporaryPath = () => join(require('os').tmpdir(), `sqlite-${random.uuid()}`);

/** @param {string} path @returns {string} */
const realPath = (path) => /** @type {string} */ (fs.realpath(path));

/** @param {number} _vfs @param {number} name @param {number} record @param {number} flags @param {number} granted */
function open(_vfs, name, record, flags, granted) {
  answer(record, 0);
  const path = name === 0 ? temporaryPath() : readString(name);
  const creation = (flags & Open.create ? O_CREAT : 0) | (flags & Open.exclusive ? O_EXCL : 0);
  const mode = name === 0 ? 0o600 : flags & JOURNALS ? modeOfDatabase(path) : 0o644;
  let [fd, given] = [0, flags];
  try {
    fd = fs.open(path, flags & Open.readWrite ? O_RDWR | creation : O_RDONLY, /** @type {number} */ (mode));
  } catch (error) {
    if (!UNWRITABLE.includes(/** @type {{ code: string }} */ (error).code)) throw error;
    fd = fs.open(path, O_RDONLY, 0);
    given = (flags & ~(Open.readWrite | Open.create)) | Open.readOnly;
  }
  const isNew = (flags & JOURNALS) !== 0 && creation !== 0;
  const isTemporary = (flags & Open.deleteOnClose) !== 0;
  files.set(record, { fd, path, isTemporary, isNew, lock: new Lock(`${path}-locks`), index: undefined });
  if (granted !== 0) answer(granted, given);
  return answer(record, methods);
}

/** Each with the status that its failure is. @type {Record<string, [number, (...args: never[]) => number]>} */
const SYSTEM = {
  open: [Status.cannotOpen, open],
  delete: [
    Status.ioDelete,
    /** @param {number} _vfs @param {number} name @param {number} flushes */
    (_vfs, name, flushes) => {
      const path = readString(name);
      if (!fs.exists(path)) return Status.ioDeleteMissing;
      fs.unlink(path);
      if (flushes) flushFolder(path);
      return Status.ok;
    },
  ],
  access: [
    Status.io,
    /** As to SQLite's own layer, an empty file is none. @param {number} _vfs @param {number} name @param {number} _kind @param {number} result */
    (_vfs, name, _kind, result) =>
      answer(result, /** @type {number} */ (fs.statIfThere(readString(name), true, false)?.[SIZE]) > 0 ? 1 : 0),
  ],
  fullPathname: [
    Status.cannotOpen,
    /** Every name for a file must lead to one journal. @param {number} _vfs @param {number} name @param {number} room @param {number} result */
    (_vfs, name, room, result) => {
      // A URL's path has a slash before its drive.
      const given = resolve(isWindows() ? readString(name).replace(/^\/(?=[a-z]:)/i, '') : readString(name));
      const path = fs.exists(given) ? realPath(given) : join(realPath(dirname(given)), basename(given));
      const length = writeText(`${path}\0`, result, room);
      return heap.bytes[result + length - 1] === 0 ? Status.ok : Status.cannotOpen;
    },
  ],
  randomness: [
    0,
    /** @param {number} _vfs @param {number} count @param {number} result */
    (_vfs, count, result) => {
      random.fillOwn(new Uint8Array(heap.bytes.buffer, result, count));
      return count;
    },
  ],
  sleep: [
    0,
    /** @param {number} _vfs @param {number} microseconds */
    (_vfs, microseconds) => {
      const end = Date.now() + microseconds / 1000;
      while (Date.now() < end) internalBinding('language').nap(end - Date.now());
      return microseconds;
    },
  ],
};

/** In the order of `sqlite3_io_methods`. @type {Record<string, [number, (file: File, ...args: never[]) => number | void]>} */
const METHODS = {
  close: [
    Status.io,
    ({ fd, lock, path, isTemporary }) => {
      fs.close(fd);
      lock.close();
      if (isTemporary) fs.unlink(path);
    },
  ],
  read: [
    Status.ioRead,
    /** @param {File} file @param {number} into @param {number} count @param {bigint} position */
    ({ fd }, into, count, position) => {
      for (let done = 0; done < count; ) {
        const rest = new Uint8Array(heap.bytes.buffer, into + done, count - done);
        const length = fs.read(fd, rest, Number(position) + done);
        if (length === 0) return rest.fill(0) && Status.ioShortRead;
        done += length;
      }
      return Status.ok;
    },
  ],
  write: [
    Status.ioWrite,
    /** @param {File} file @param {number} from @param {number} count @param {bigint} position */
    ({ fd }, from, count, position) => {
      for (let done = 0; done < count; )
        done += fs.write(fd, new Uint8Array(heap.bytes.buffer, from + done, count - done), Number(position) + done);
    },
  ],
  truncate: [Status.io, ({ fd }, size) => fs.truncate(fd, Number(size))],
  sync: [
    Status.ioSync,
    (file, flags) => {
      fs.flush(file.fd, (flags & DATA_ONLY) !== 0);
      if (file.isNew) flushFolder(file.path);
      file.isNew = false;
    },
  ],
  fileSize: [
    Status.io,
    ({ fd }, result) => heap.view.setBigInt64(result, BigInt(fs.stat(fd, true, false)[SIZE]), true),
  ],
  lock: [Status.ioLock, ({ lock }, level) => lock.raise(level)],
  unlock: [Status.ioLock, ({ lock }, level) => lock.lower(level)],
  checkReservedLock: [Status.ioLock, ({ lock }, result) => answer(result, lock.highest >= Level.reserved ? 1 : 0)],
  fileControl: [Status.io, () => Status.notFound],
  sectorSize: [Status.io, () => SECTOR_BYTES],
  deviceCharacteristics: [Status.io, () => POWERSAFE_OVERWRITE],
  shmMap: [
    Status.io,
    (file, region, size, _extends, result) => {
      file.index ??= SharedIndex.join(file.path, file);
      return file.index === undefined ? Status.busyRecovering : answer(result, file.index.region(region, size));
    },
  ],
  shmLock: [Status.ioLock, (file, first, count, flags) => file.index?.lock(file, first, count, flags) ?? Status.ioLock],
  // One thread has every connection to an index.
  shmBarrier: [Status.io, () => {}],
  shmUnmap: [
    Status.io,
    (file) => {
      file.index?.leave(file);
      file.index = undefined;
    },
  ],
};

/** @param {unknown} error @param {number} status */
const statusOf = (error, status) =>
  /** @type {{ code?: string }} */ (error)?.code === 'ENOSPC' ? Status.full : status;

for (const [name, [failure, run]] of Object.entries(SYSTEM)) {
  callbacks[name] = (...args) => {
    try {
      return run(...args);
    } catch (error) {
      return statusOf(error, failure);
    }
  };
}

for (const [name, [failure, run]] of Object.entries(METHODS)) {
  callbacks[name] = (record, first, second, third, fourth) => {
    const file = /** @type {File} */ (files.get(record));
    if (name === 'close') files.delete(record);
    try {
      return run(file, first, second, third, fourth) ?? Status.ok;
    } catch (error) {
      return statusOf(error, failure);
    }
  };
}

/** @param {number[]} words */
function newRecord(words) {
  const address = allocate(words.length * 4);
  heap.words.set(words, address >> 2);
  return address;
}

const VERSION = 2;
const methods = newRecord([VERSION, ...Object.keys(METHODS).map((name) => pointers[name])]);
/** The words of `sqlite3_vfs` that tell the time and the last error, which its own layer does well. */
const CLOCK_WORDS = [16, 17, 18];
const own = c.vfs_find(0) >> 2;
const vfs = newRecord([
  ...[VERSION, 4, MAX_PATH_BYTES, 0, newString('minirt'), 0],
  ...[pointers.open, pointers.delete, pointers.access, pointers.fullPathname, 0, 0, 0, 0],
  ...[pointers.randomness, pointers.sleep, ...CLOCK_WORDS.map((word) => heap.words[own + word])],
]);
c.vfs_register(vfs, 1);

module.exports = { Open };
