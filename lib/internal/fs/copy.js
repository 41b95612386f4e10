// `fs.cp`, as one plan for all three forms.

const { codedError, describeReceived } = require('internal/errors');
const { pathText, toModeBits, toPath } = require('internal/fs/arguments');
const { systemError } = require('internal/fs/failures');
const { operations } = require('internal/fs/operations');
const { IS_SYNC } = require('internal/fs/plan');
const { validateBoolean, validateFunction, validateObject } = require('internal/validators');
const { dirname, isAbsolute, join, resolve, sep } = require('path');

/** @typedef {import('internal/fs/plan').Steps} Steps */

const SWITCHES = {
  dereference: false,
  errorOnExist: false,
  force: true,
  preserveTimestamps: false,
  recursive: false,
  verbatimSymlinks: false,
};

/** @type {Record<string, [summary: string, cause: 'EINVAL' | 'EISDIR' | 'ENOTDIR' | 'EEXIST']>} */
const REFUSALS = {
  ERR_FS_CP_DIR_TO_NON_DIR: ['Cannot overwrite non-directory with directory', 'EISDIR'],
  ERR_FS_CP_EEXIST: ['Target already exists', 'EEXIST'],
  ERR_FS_CP_EINVAL: ['Invalid src or dest', 'EINVAL'],
  ERR_FS_CP_FIFO_PIPE: ['Cannot copy a FIFO pipe', 'EINVAL'],
  ERR_FS_CP_NON_DIR_TO_DIR: ['Cannot overwrite directory with non-directory', 'ENOTDIR'],
  ERR_FS_CP_SOCKET: ['Cannot copy a socket file', 'EINVAL'],
  ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY: ['Cannot overwrite symlink in subdirectory of self', 'EINVAL'],
  ERR_FS_EISDIR: ['Path is a directory', 'EISDIR'],
};

/** @param {string} code @param {string} message @param {string} path */
const refusal = (code, message, path) =>
  systemError(code, REFUSALS[code][0], { code: REFUSALS[code][1], message, path, syscall: 'cp' });

/** @param {string} outer @param {string} inner */
const contains = (outer, inner) => join(resolve(inner), sep).startsWith(join(resolve(outer), sep));

/** @param {FileStats} a @param {FileStats | undefined} b */
const isSameFile = (a, b) => b !== undefined && a.ino === b.ino && a.dev === b.dev;

/** @param {string} path @param {boolean} follow */
const statIfThere = (path, follow) =>
  (follow ? operations.stat : operations.lstat)(path, { bigint: true, throwIfNoEntry: false });

/** @param {unknown} verdict what a filter returned @returns {import('internal/fs/plan').Fork} */
const settled = (verdict) => ({
  now() {
    if (!(verdict instanceof Promise)) return verdict;
    const message = `Expected boolean to be returned from the "filter" function but got ${describeReceived(verdict)}.`;
    throw codedError(TypeError, 'ERR_INVALID_RETURN_VALUE', message);
  },
  later: (done) => void Promise.resolve(verdict).then((value) => process.nextTick(done, null, value), done),
});

class Copy {
  /** @type {Fields & { filter?: Callback, dereference: boolean }} */
  #options;

  /** @param {unknown} options */
  constructor(options) {
    this.#options = /** @type {Fields & { dereference: boolean }} */ (options);
  }

  /** @param {string} src @param {string} dest @param {boolean} isTop @returns {Steps} */
  *entry(src, dest, isTop) {
    const { dereference, filter: accepts, recursive } = this.#options;
    if (accepts !== undefined && !(yield settled(accepts(src, dest)))) return;
    const source = /** @type {FileStats} */ (
      yield (dereference ? operations.stat : operations.lstat)(src, { bigint: true })
    );
    const existing = /** @type {FileStats | undefined} */ (yield statIfThere(dest, dereference));
    const isDirectory = source.isDirectory();
    if (isSameFile(source, existing)) throw refusal('ERR_FS_CP_EINVAL', 'src and dest cannot be the same', dest);
    if (existing !== undefined && isDirectory && !existing.isDirectory())
      throw refusal('ERR_FS_CP_DIR_TO_NON_DIR', `cannot overwrite non-directory ${dest} with directory ${src}`, dest);
    if (existing?.isDirectory() && !isDirectory)
      throw refusal('ERR_FS_CP_NON_DIR_TO_DIR', `cannot overwrite directory ${dest} with non-directory ${src}`, dest);
    if (isTop && isDirectory) yield* this.#refuseCopyIntoItself(src, source, dest);
    if (isDirectory && !recursive) throw refusal('ERR_FS_EISDIR', `${src} is a directory (not copied)`, src);
    if (source.isSocket()) throw refusal('ERR_FS_CP_SOCKET', `cannot copy a socket file: ${dest}`, dest);
    if (source.isFIFO()) throw refusal('ERR_FS_CP_FIFO_PIPE', `cannot copy a FIFO pipe: ${dest}`, dest);
    if (isTop) yield operations.mkdir(dirname(dest), { recursive: true });

    if (isDirectory) yield* this.#directory(src, source, dest, existing);
    else if (source.isSymbolicLink()) yield* this.#link(src, dest, existing);
    else yield* this.#file(src, source, dest, existing);
  }

  /** @param {string} src @param {FileStats} source @param {string} dest @returns {import('internal/fs/plan').Steps<void>} */
  *#refuseCopyIntoItself(src, source, dest) {
    let isInside = contains(src, dest);
    // A link on the way to the destination may lead back to the source.
    for (let above = dirname(resolve(dest)); !isInside && !contains(above, src); above = dirname(above)) {
      if (above === dirname(above)) break;
      try {
        isInside = isSameFile(source, /** @type {FileStats | undefined} */ (yield statIfThere(above, true)));
      } catch (error) {
        if (/** @type {Failure} */ (error).code !== 'ERR_ACCESS_DENIED') throw error;
      }
    }
    if (isInside) throw refusal('ERR_FS_CP_EINVAL', `cannot copy ${src} to a subdirectory of self ${dest}`, dest);
  }

  /** @param {string} src @param {FileStats} source @param {string} dest @param {FileStats | undefined} existing @returns {import('internal/fs/plan').Steps<void>} */
  *#directory(src, source, dest, existing) {
    const { errorOnExist, force } = this.#options;
    if (existing === undefined) yield operations.mkdir(dest);
    else if (errorOnExist && !force && !(yield IS_SYNC))
      throw refusal('ERR_FS_CP_EEXIST', `${dest} already exists`, dest);
    const names = /** @type {string[]} */ (yield operations.readdir(src));
    for (const name of names) yield* this.entry(join(src, name), join(dest, name), false);
    if (existing === undefined) yield operations.chmod(dest, Number(source.mode));
  }

  /** @param {string} src @param {FileStats} source @param {string} dest @param {FileStats | undefined} existing @returns {Steps} */
  *#file(src, source, dest, existing) {
    const { errorOnExist, force, mode, preserveTimestamps } = this.#options;
    if (existing !== undefined) {
      if (!force && errorOnExist) throw refusal('ERR_FS_CP_EEXIST', `${dest} already exists`, dest);
      if (!force) return;
      yield operations.unlink(dest);
    }
    yield operations.copyFile(src, dest, mode);
    if (preserveTimestamps) {
      // Reading the source has moved its access time.
      const { atime, mtime } = /** @type {FileStats} */ (yield operations.stat(src));
      yield operations.utimes(dest, atime, mtime);
    }
    yield operations.chmod(dest, Number(source.mode));
  }

  /** @param {string} src @param {string} dest @param {FileStats | undefined} existing @returns {import('internal/fs/plan').Steps<void>} */
  *#link(src, dest, existing) {
    let target = /** @type {string} */ (yield operations.readlink(src));
    if (!this.#options.verbatimSymlinks && !isAbsolute(target)) target = resolve(dirname(src), target);
    if (existing?.isSymbolicLink()) {
      const replaced = resolve(dirname(dest), /** @type {string} */ (yield operations.readlink(dest)));
      const leadsToDirectory = /** @type {FileStats | undefined} */ (yield statIfThere(src, true))?.isDirectory();
      if (leadsToDirectory && contains(target, replaced))
        throw refusal('ERR_FS_CP_EINVAL', `cannot copy ${target} to a subdirectory of self ${replaced}`, dest);
      if (leadsToDirectory && contains(replaced, target))
        throw refusal('ERR_FS_CP_SYMLINK_TO_SUBDIRECTORY', `cannot overwrite ${replaced} with ${target}`, dest);
      yield operations.unlink(dest);
    }
    yield operations.symlink(target, dest);
  }
}

/** @param {unknown} src @param {unknown} dest @param {unknown} given */
function cp(src, dest, given = {}) {
  validateObject(given, 'options');
  /** @type {Fields} */
  const options = { ...SWITCHES, ...given };
  for (const name of Object.keys(SWITCHES)) validateBoolean(options[name], `options.${name}`);
  options.mode = toModeBits(options.mode);
  if (options.filter !== undefined) validateFunction(options.filter, 'options.filter');
  if (options.dereference && options.verbatimSymlinks) {
    const message = 'Option "dereference" cannot be used in combination with option "verbatimSymlinks"';
    throw codedError(TypeError, 'ERR_INCOMPATIBLE_OPTION_PAIR', message);
  }
  return new Copy(options).entry(pathText(toPath(src, 'src')), pathText(toPath(dest, 'dest')), true);
}

module.exports = { cp };
