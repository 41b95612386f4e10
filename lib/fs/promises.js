const { disposableDirectory, nativeRealpath, operations, readdirBy } = require('internal/fs/operations');
const { promiseForm, runPromise } = require('internal/fs/plan');
const { readFile, writingBy } = require('internal/fs/transfers');
const { defineLazy } = require('internal/lazy');

const handles = () => require('internal/fs/file_handle');

/** @type {Record<string, any>} */
const promises = {};

for (const name of Object.keys(operations)) promises[name] = promiseForm(operations[name], name);

for (const [name, describe] of Object.entries({
  appendFile: writingBy('a', true),
  readFile,
  writeFile: writingBy('w', true),
})) {
  const byPath = promiseForm(describe, name);
  /** @param {any} file a path or a FileHandle @param {any} [second] @param {any} [third] */
  const form = (file, second, third) => {
    if (typeof file === 'object' && handles().isFileHandle(file))
      return handles().runOn(file, name, (fd) => describe(fd, second, third));
    return byPath(typeof file === 'number' ? rejectDescriptor(file) : file, second, third);
  };
  promises[name] = { [name]: async (/** @type {any[]} */ ...args) => form(args[0], args[1], args[2]) }[name];
}

/** The promise forms take a FileHandle in place of a number. @param {number} fd */
const rejectDescriptor = (fd) => require('internal/fs/arguments').toPath(fd);

Object.assign(promises, {
  readdir: promiseForm(readdirBy(false), 'readdir'),
  realpath: promiseForm(nativeRealpath, 'realpath'),
  /** @param {any} path @param {any} [flags] @param {any} [mode] */
  open: async (path, flags, mode) => new (handles().FileHandle)(await runPromise(operations.open(path, flags, mode))),
  async lchmod() {
    const message = 'The lchmod() method is not implemented';
    throw require('internal/errors').codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', message);
  },
  /** @param {any} prefix @param {any} [options] */
  mkdtempDisposable: async (prefix, options) =>
    runPromise(disposableDirectory(prefix, options, runPromise, Symbol.asyncDispose)),
  /** @param {any} pattern @param {any} [options] */
  async *glob(pattern, options) {
    yield* await runPromise(require('internal/fs/glob').glob(pattern, options));
  },
  /** @param {any} filename @param {any} [options] */
  watch: (filename, options) => require('internal/fs/watchers').changesOf(filename, options),
});

defineLazy(promises, 'constants', () => require('internal/constants').fs);

module.exports = promises;
