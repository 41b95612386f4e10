import { type Codec, t } from '../runtime/core/codecs.ts';
import { errorData } from '../runtime/core/errors.ts';
import { CURRENT, type Entry, Kind, STAT_FIELDS, type Stat, type Volume } from '../runtime/files/backend.ts';
import { call, fail } from '../runtime/files/errors.ts';
import { nameFromBytes, nameToBytes, showName } from '../runtime/files/names.ts';
import type { Descriptor } from '../runtime/vfs/descriptor.ts';
import { copyFile, listTree, makeDirectories, makeTemporaryDirectory, removeTree } from '../runtime/vfs/recipes.ts';
import { TreeWatcher } from '../runtime/vfs/tree-watcher.ts';
import { type Env, op } from './env.ts';
import { fromUtf8, toUtf8 } from './text.ts';

const MAX_NAME_BYTES = 32_767;

/** Text or bytes. */
const path: Codec<string, string | Uint8Array> = {
  wire: 'data',
  parse(value) {
    const name = t.stringOrBytes.parse(value);
    if (name.length > MAX_NAME_BYTES) call('open', undefined, () => fail('ENAMETOOLONG'));
    return t.path.parse(typeof name === 'string' ? name.toWellFormed() : nameFromBytes(name));
  },
};

/** A path or a descriptor. */
const file: Codec<string | number, string | Uint8Array | number> = {
  wire: 'data',
  parse: (value) => (typeof value === 'number' ? t.int32.parse(value) : path.parse(value)),
};

/** Anything but a whole number from 0 up stands for the file's own position. */
const position: Codec<number> = {
  wire: 'data',
  parse: (value) => (Number.isInteger(value) && (value as number) >= 0 ? (value as number) + 0 : CURRENT),
};

const size: Codec<number> = { wire: 'data', parse: (value) => Math.max(0, t.integer.parse(value)) };

/** Text, or a Buffer if `asBytes` was set. */
const name = t.data<string | Uint8Array>();
const stats = t.data<(number | bigint)[]>();

const present = (text: string, asBytes?: boolean) => (asBytes ? nameToBytes(text) : showName(text));
const pack = (stat: Stat) => STAT_FIELDS.map((field) => stat[field]);
const contents = (env: Env, bytes: Uint8Array, asText: boolean) => (asText ? fromUtf8(env.budget, bytes) : bytes);

const namesOf = (env: Env, entries: Entry[], asBytes: boolean) =>
  entries.map((entry) => {
    if (asBytes) env.budget.checkTime();
    return present(entry.name, asBytes);
  });

const packEntries = (env: Env, entries: Entry[], asBytes: boolean) => ({
  names: namesOf(env, entries, asBytes),
  kinds: entries.map((entry) => entry.kind),
});

function change(env: Env, target: string | number, follow: boolean, what: Parameters<Descriptor['change']>[0]): void {
  if (typeof target === 'string') env.fs.change(target, follow, what);
  else env.fs.descriptor(target, 'mode' in what ? 'fchmod' : 'uid' in what ? 'fchown' : 'futime').change(what);
}

function addOpened(env: Env, opened: Descriptor, name: string): number {
  try {
    return call('open', name, () => env.resources.addHandle(() => opened));
  } catch (error) {
    opened.close();
    throw error;
  }
}

export const fs = {
  cwd: op.reads([], t.string, (env) => showName(env.fs.cwd())),
  chdir: op.reads([path], t.void, (env, directory) => env.fs.chdir(directory)),
  /** 0 for a file, 1 for a directory, -1 for anything else. It never throws. */
  kindOf: op.reads([t.string], t.int32, (env, name) => {
    const kind = name.length > MAX_NAME_BYTES || name.includes('\0') ? undefined : env.fs.kindOf(name.toWellFormed());
    return kind === Kind.file ? 0 : kind === Kind.directory ? 1 : -1;
  }),
  exists: op.reads([path], t.boolean, (env, name) => env.fs.kindOf(name) !== undefined),
  readText: op.reads([path], t.string, (env, name) => fromUtf8(env.budget, env.fs.readFile(name))),
  realpath: op.reads(
    [path, t.optional(t.boolean), t.optional(t.oneOf('lstat', 'realpath'))],
    name,
    (env, link, asBytes, as) => present(env.fs.realpath(link, as), asBytes),
  ),

  /** The values of `STAT_FIELDS`, in order. */
  stat: op.reads([file, t.boolean, t.boolean], stats, (env, target, follow, bigint) =>
    pack(
      typeof target === 'number'
        ? env.fs.descriptor(target, 'fstat').stat(bigint)
        : env.fs.stat(target, follow, bigint),
    ),
  ),
  statIfThere: op.reads([path, t.boolean, t.boolean], t.optional(stats), (env, target, follow, bigint) => {
    const stat = env.fs.statIfThere(target, follow, bigint);
    return stat && pack(stat);
  }),
  statfs: op.reads([path], t.data<Volume>(), (env, target) => env.fs.volume(target)),
  access: op.reads([path, t.uint32], t.void, (env, target, mode) => env.fs.access(target, mode & 7)),
  chmod: op.acts([file, t.uint32], t.void, (env, target, mode) => change(env, target, true, { mode: mode & 0o7777 })),
  chown: op.acts([file, t.boolean, t.integer, t.integer], t.void, (env, target, follow, uid, gid) =>
    change(env, target, follow, { uid, gid }),
  ),
  utimes: op.acts([file, t.boolean, t.number, t.number], t.void, (env, target, follow, atime, mtime) =>
    change(env, target, follow, { atime, mtime }),
  ),

  readdir: op.reads([path, t.boolean], t.array(name), (env, directory, asBytes) =>
    namesOf(env, env.fs.list(directory), asBytes),
  ),
  /** Each kind is the type bits of a mode. */
  readEntries: op.reads(
    [path, t.boolean, t.oneOf('scandir', 'opendir')],
    t.data<ReturnType<typeof packEntries>>(),
    (env, directory, asBytes, syscall) => packEntries(env, env.fs.list(directory, syscall), asBytes),
  ),
  readTree: op.reads(
    [path, t.boolean, t.boolean],
    t.data<({ directory: string } & ReturnType<typeof packEntries>)[]>(),
    (env, root, asBytes, followLinks) =>
      listTree(env.fs, root, followLinks).map(({ directory, entries }) => ({
        directory: showName(directory),
        ...packEntries(env, entries, asBytes),
      })),
  ),
  mkdir: op.acts([path, t.uint32], t.void, (env, directory, mode) => env.fs.mkdir(directory, mode & 0o7777)),
  mkdirs: op.acts([path, t.uint32], t.optional(t.string), (env, directory, mode) => {
    const first = makeDirectories(env.fs, directory, mode & 0o7777);
    return first && showName(first);
  }),
  mkdtemp: op.acts([path, t.boolean], name, (env, prefix, asBytes) =>
    present(makeTemporaryDirectory(env.fs, prefix), asBytes),
  ),
  rmdir: op.acts([path], t.void, (env, directory) => env.fs.rmdir(directory)),
  unlink: op.acts([path], t.void, (env, target) => env.fs.unlink(target)),
  removeTree: op.acts([path], t.void, (env, root) => removeTree(env.fs, root)),
  rename: op.acts([path, path], t.void, (env, from, to) => env.fs.move('rename', from, to)),
  link: op.acts([path, path], t.void, (env, from, to) => env.fs.move('link', from, to)),
  symlink: op.acts([path, path, t.optional(t.oneOf('dir', 'file', 'junction'))], t.void, (env, target, link, type) =>
    env.fs.symlink(target, link, type),
  ),
  readlink: op.reads([path, t.boolean], name, (env, link, asBytes) => present(env.fs.readlink(link), asBytes)),
  copyFile: op.acts([path, path, t.uint32], t.void, (env, from, to, mode) => copyFile(env.fs, from, to, mode & 7)),

  open: op.acts(
    [path, t.int32, t.uint32],
    t.int32,
    (env, target, flags, mode) => env.fs.open(target, flags, mode & 0o7777),
    (env, target, flags, mode) =>
      env.fs.openFileWaiting(target, flags, mode & 0o7777)?.then((opened) => addOpened(env, opened, target)),
  ),
  close: op.acts([t.int32], t.void, (env, fd) => env.fs.close(fd)),
  /** For synchronous use, when `into` is the guest's own memory. */
  read: op
    .reads([t.int32, t.bytes, position], t.uint32, (env, fd, into, at) => env.fs.descriptor(fd, 'read').read(into, at))
    .fills(1),
  /** Whether a transfer could wait on another process. Any other is done at once, in either form. */
  mayWait: op.reads([t.int32], t.boolean, (env, fd) => env.fs.descriptor(fd, 'read').file.waiting !== undefined),
  readChunk: op.reads(
    [t.int32, t.uint32, position],
    t.bytes,
    (env, fd, length, at) => env.fs.descriptor(fd, 'read').readChunk(length, at),
    (env, fd, length, at) => env.fs.descriptor(fd, 'read').readChunkWaiting(length, at),
  ),
  write: op.acts(
    [t.int32, t.stringOrBytes, position],
    t.uint32,
    (env, fd, data, at) => env.fs.descriptor(fd, 'write').write(toUtf8(env.budget, data), at),
    (env, fd, data, at) => {
      const descriptor = env.fs.descriptor(fd, 'write');
      return descriptor.file.waiting && descriptor.writeWaiting(toUtf8(env.budget, data), at);
    },
  ),
  truncate: op.acts([file, size], t.void, (env, target, length) =>
    typeof target === 'number'
      ? env.fs.descriptor(target, 'ftruncate').truncate(length)
      : env.fs.withFile(target, 2, 0, (descriptor) => descriptor.truncate(length)),
  ),
  flush: op.acts([t.int32, t.boolean], t.void, (env, fd, dataOnly) =>
    env.fs.descriptor(fd, dataOnly ? 'fdatasync' : 'fsync').flush(dataOnly),
  ),
  /** A Buffer, or with `asText` the UTF-8 that it holds. */
  readFile: op.acts(
    [file, t.int32, t.boolean],
    t.data<string | Uint8Array>(),
    (env, source, flags, asText) => contents(env, env.fs.readFile(source, flags), asText),
    (env, source, flags, asText) =>
      env.fs.withFileWaiting(source, flags, 0o666, async (opened) =>
        contents(env, await opened.readAllWaiting(), asText),
      ),
  ),
  /** The synchronous `readFile`, as an ArrayBuffer. A file of known size goes straight into the guest's memory. */
  readFileInPlace: op.acts([file, t.int32], t.data<unknown>(), (env, source, flags) =>
    env.fs.withFile(source, flags, 0o666, (opened) => {
      const size = opened.sizeToRead();
      return size > 0 ? env.engine.newArrayBuffer(size, (into) => opened.fill(into)) : opened.readAll(0).slice().buffer;
    }),
  ),
  writeFile: op.acts(
    [file, t.stringOrBytes, t.int32, t.uint32],
    t.void,
    (env, target, data, flags, mode) => env.fs.writeFile(target, toUtf8(env.budget, data), flags, mode & 0o7777),
    (env, target, data, flags, mode) =>
      env.fs.withFileWaiting(target, flags, mode & 0o7777, (opened) =>
        opened.writeAllWaiting(toUtf8(env.budget, data)),
      ),
  ),

  /** Emits `('rename' | 'change', name)` and `('error', data)`. */
  watch: op.acts([path, t.boolean, t.boolean], t.uint32, (env, target, isRecursive, asBytes) =>
    call('watch', target, () =>
      env.resources.addHandle(
        (id) =>
          new TreeWatcher(env.fs, target, isRecursive, {
            change: (event, changed) => env.emit(id, event, present(changed, asBytes)),
            error: (error) => env.emit(id, 'error', errorData(error)),
            guard: (work) => env.guard(work),
          }),
      ),
    ),
  ),
  keepWatching: op.acts([t.uint32, t.boolean], t.void, (env, id, keep) => {
    env.resources.get(id, TreeWatcher).keepHostAlive(keep);
    env.resources.keepAlive(id, keep);
  }),
};
