// The operations on names and attributes. Each returns a plan: see `plan.js`.

const {
  encodeName,
  needsBytes,
  pathText,
  toDescriptor,
  toFlags,
  toMode,
  toModeBits,
  toOptions,
  toOwnerId,
  toPath,
  toUnixTimestamp,
} = require('internal/fs/arguments');
const { call } = require('internal/fs/plan');
const { StatFs, toDirent, toStats } = require('internal/fs/stats');
const { validateBoolean, validateInteger, validateOneOf } = require('internal/validators');

const binding = internalBinding('fs');
/** @typedef {import('internal/fs/plan').Call} Call */

/** @param {(number | bigint)[] | null | undefined} values */
const toStatsIfAny = (values) => (values ? toStats(values) : undefined);

/** @param {boolean} follow @returns {(path: unknown, options?: unknown) => Call} */
const statBy =
  (follow) =>
  (path, options = undefined) =>
    /** @type {Options} */ (options)?.throwIfNoEntry === false
      ? call(binding.statIfThere, [toPath(path), follow, Boolean(/** @type {Fields} */ (options).bigint)], toStatsIfAny)
      : call(binding.stat, [toPath(path), follow, Boolean(/** @type {Options} */ (options)?.bigint)], toStats);

/** @typedef {(target: unknown) => FilePath | number} Resolver */

/** @param {Resolver} resolve @param {boolean} follow @returns {(target: unknown, uid: unknown, gid: unknown) => Call} */
const chownBy = (resolve, follow) => (target, uid, gid) => {
  const ids = [toOwnerId(uid, 'uid'), toOwnerId(gid, 'gid')];
  return call(binding.chown, [resolve(target), follow, ids[0], ids[1]]);
};

/** @param {Resolver} resolve @param {boolean} follow @returns {(target: unknown, atime: unknown, mtime: unknown) => Call} */
const utimesBy = (resolve, follow) => (target, atime, mtime) => {
  const names = resolve === toDescriptor ? ['atime', 'mtime'] : [];
  const times = [toUnixTimestamp(atime, names[0]), toUnixTimestamp(mtime, names[1])];
  return call(binding.utimes, [resolve(target), follow, times[0], times[1]]);
};

/** @param {Resolver} resolve @returns {(target: unknown, length?: unknown) => Call} */
const truncateBy =
  (resolve) =>
  (target, length = 0) => {
    validateInteger(length, 'len');
    return call(binding.truncate, [resolve(target), length]);
  };

/**
 * A call whose result is a name in the encoding that the options ask for.
 * @param {(path: FilePath, asBytes: boolean) => TextOrBytes} op
 * @param {unknown} path
 * @param {unknown} options
 * @param {string} [argumentName]
 */
function naming(op, path, options, argumentName) {
  const { encoding } = toOptions(options);
  return call(op, [toPath(path, argumentName), needsBytes(encoding)], (name) => encodeName(name, encoding));
}

/** @param {{ names: TextOrBytes[], kinds: number[] }} listing @param {unknown} parentPath @param {unknown} encoding */
const toDirents = ({ names, kinds }, parentPath, encoding) =>
  names.map((name, index) => toDirent(encodeName(name, encoding), kinds[index], parentPath));

/** Everything below `path`. @param {FilePath} path @param {unknown} encoding @param {boolean} withFileTypes */
function listTree(path, encoding, withFileTypes, followsLinks = false) {
  const { join, sep } = require('path');
  return call(binding.readTree, [path, withFileTypes && needsBytes(encoding), followsLinks], (listings) =>
    listings.flatMap(
      /** @returns {unknown[]} */ (listing) => {
        const { directory, names } = listing;
        if (withFileTypes)
          return toDirents(listing, directory === '' ? path : join(pathText(path), directory), encoding);
        const paths = directory === '' ? names : names.map((name) => directory + sep + name);
        if (!needsBytes(encoding)) return paths;
        return paths.map((name) => encodeName(require('buffer').Buffer.from(name), encoding));
      },
    ),
  );
}

/**
 * @param {boolean} entriesFollowLinks whether a recursive listing with types goes through links, as all but Node's promise form do
 * @returns {(path: unknown, options?: unknown) => Call}
 */
const readdirBy =
  (entriesFollowLinks) =>
  (path, options = undefined) => {
    const { encoding, recursive, withFileTypes } = toOptions(options);
    const directory = toPath(path);
    if (recursive !== undefined && recursive !== null) validateBoolean(recursive, 'options.recursive');
    if (recursive) return listTree(directory, encoding, Boolean(withFileTypes), entriesFollowLinks || !withFileTypes);
    const asBytes = needsBytes(encoding);
    if (withFileTypes)
      return call(binding.readEntries, [directory, asBytes, 'scandir'], (found) =>
        toDirents(found, directory, encoding),
      );
    const encodeAll = (/** @type {TextOrBytes[]} */ names) => names.map((name) => encodeName(name, encoding));
    return call(binding.readdir, [directory, asBytes], asBytes ? encodeAll : undefined);
  };

let hasWarnedOfTemplate = false;

/** @param {string} text */
const needsResolving = (text) => text === '' || text.includes('..') || text.endsWith('/');

/**
 * The older `realpath` names the first missing part of a path, and takes the name of a pipe behind `/dev/stdin`.
 * @param {string} path
 * @param {unknown} options
 * @returns {import('internal/fs/plan').Steps}
 */
function* tolerantRealpath(path, options) {
  try {
    return yield naming(binding.realpath, path, options);
  } catch (error) {
    if (/** @type {Failure} */ (error).code !== 'ENOENT') throw error;
    const { basename, dirname, join, resolve } = require('path');
    const absolute = resolve(path);
    if (absolute === dirname(absolute)) throw error;
    const parent = /** @type {string} */ (yield* tolerantRealpath(dirname(absolute), undefined));
    const link = join(parent, basename(absolute));
    yield call(binding.stat, [link, false, false]);
    yield call(binding.stat, [link, true, false]);
    const target = resolve(parent, /** @type {string} */ (yield call(binding.readlink, [link, false])));
    const isNamed = yield call(binding.statIfThere, [target, false, false]);
    return isNamed ? yield* tolerantRealpath(target, options) : target;
  }
}

/** @type {Record<string, import('internal/fs/plan').Operation>} */
const operations = {
  access: (path, mode = 0) => call(binding.access, [toPath(path), toModeBits(mode)]),
  chmod: (path, mode) => call(binding.chmod, [toPath(path), toMode(mode)]),
  chown: (path, uid, gid) => chownBy(toPath, true)(toPath(path), uid, gid),
  lchown: (path, uid, gid) => chownBy(toPath, false)(toPath(path), uid, gid),
  copyFile: (src, dest, mode = 0) =>
    call(binding.copyFile, [toPath(src, 'src'), toPath(dest, 'dest'), toModeBits(mode)]),
  cp: (src, dest, options = undefined) => require('internal/fs/copy').cp(src, dest, options),
  link: (existingPath, newPath) =>
    call(binding.link, [toPath(existingPath, 'existingPath'), toPath(newPath, 'newPath')]),
  lstat: statBy(false),
  lutimes: utimesBy(toPath, false),

  mkdir(path, options = undefined) {
    const isMode = typeof options === 'number' || typeof options === 'string';
    const { recursive = false, mode } = isMode
      ? /** @type {Fields} */ ({ mode: options })
      : /** @type {Fields} */ (options ?? {});
    const directory = toPath(path);
    validateBoolean(recursive, 'options.recursive');
    const bits = toMode(mode, 0o777, isMode ? 'mode' : 'options.mode');
    return call(recursive ? binding.mkdirs : binding.mkdir, [directory, bits]);
  },

  mkdtemp(prefix, options = undefined) {
    const plan = naming(binding.mkdtemp, prefix, options, 'prefix');
    if (!hasWarnedOfTemplate && pathText(/** @type {FilePath} */ (plan.args[0])).endsWith('X')) {
      hasWarnedOfTemplate = true;
      process.emitWarning(
        'mkdtemp() templates ending with X are not portable. For details see: https://nodejs.org/api/fs.html',
      );
    }
    return plan;
  },

  open: (path, flags = 'r', mode = 0o666) => call(binding.open, [toPath(path), toFlags(flags), toMode(mode, 0o666)]),
  opendir: (path, options = undefined) => require('internal/fs/dir').opendir(path, options),

  readdir: readdirBy(true),
  readlink: (path, options = undefined) => naming(binding.readlink, path, options),
  rename: (oldPath, newPath) => call(binding.rename, [toPath(oldPath, 'oldPath'), toPath(newPath, 'newPath')]),
  rm: (path, options = undefined) => require('internal/fs/remove').rm(path, options),
  rmdir: (path, options = undefined) => require('internal/fs/remove').rmdir(path, options),
  stat: statBy(true),
  statfs: (path, options = undefined) =>
    call(
      binding.statfs,
      [toPath(path)],
      (volume) => new StatFs(volume, Boolean(/** @type {Options} */ (options)?.bigint)),
    ),

  symlink(target, path, type = undefined) {
    validateOneOf(type, 'type', ['dir', 'file', 'junction', null, undefined]);
    return call(binding.symlink, [toPath(target, 'target'), toPath(path), type]);
  },

  truncate: truncateBy(toPath),
  unlink: (path) => call(binding.unlink, [toPath(path)]),
  utimes: utimesBy(toPath, true),
};

/** @type {Record<string, import('internal/fs/plan').Operation>} */
const descriptorOperations = {
  close: (fd) => call(binding.close, [toDescriptor(fd)]),
  fchmod(fd, mode) {
    const bits = toMode(mode);
    return call(binding.chmod, [toDescriptor(fd), bits]);
  },
  fchown: chownBy(toDescriptor, true),
  fdatasync: (fd) => call(binding.flush, [toDescriptor(fd), true]),
  fstat: (fd, options = undefined) =>
    call(binding.stat, [toDescriptor(fd), true, Boolean(/** @type {Options} */ (options)?.bigint)], toStats),
  fsync: (fd) => call(binding.flush, [toDescriptor(fd), false]),
  ftruncate: truncateBy(toDescriptor),
  futimes: utimesBy(toDescriptor, true),
};

/** @param {unknown} path @param {unknown} [options] */
const nativeRealpath = (path, options = undefined) => {
  const { encoding } = toOptions(options);
  return call(binding.realpath, [toPath(path), needsBytes(encoding), 'realpath'], (name) => encodeName(name, encoding));
};

/** Unlike the native one, it applies `..` before it follows links. @param {unknown} path @param {unknown} [options] */
function realpath(path, options = undefined) {
  toOptions(options);
  const text = pathText(toPath(typeof path === 'object' && path !== null ? path : `${path}`));
  return tolerantRealpath(needsResolving(text) ? require('path').resolve(text) : text, options);
}

/** @param {unknown} prefix @param {unknown} options @param {(plan: import('internal/fs/plan').Plan) => unknown} run @param {symbol} disposal */
function disposableDirectory(prefix, options, run, disposal) {
  const plan = /** @type {import('internal/fs/plan').Call} */ (operations.mkdtemp(prefix, options));
  const cwd = process.cwd();
  return call(plan.op, plan.args, (name) => {
    const absolute = require('path').resolve(cwd, pathText(/** @type {FilePath} */ (name)));
    const remove = () => run(operations.rm(absolute, { recursive: true, force: true }));
    return { path: plan.finish?.(name), remove, [disposal]: remove };
  });
}

module.exports = {
  descriptorOperations,
  disposableDirectory,
  listTree,
  nativeRealpath,
  operations,
  readdirBy,
  realpath,
  toDirents,
};
