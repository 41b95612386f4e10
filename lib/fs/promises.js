const { disposableDirectory, nativeRealpath, operations, readdirBy } = require('internal/fs/operations');
const { promiseForm, runPromise } = require('internal/fs/plan');
const { readFile, writingBy } = require('internal/fs/transfers');
const { defineLazy } = require('internal/lazy');

const handles = () => require('internal/fs/file_handle');

const promises = /** @type {Fields & { open(path: unknown): Promise<{ fd: number, close(): unknown }> }} */ ({});

for (const name of Object.keys(operations)) promises[name] = promiseForm(operations[name], name);

for (const [name, describe] of Object.entries({
  appendFile: writingBy('a', true),
  readFile,
  writeFile: writingBy('w', true),
})) {
  const byPath = promiseForm(describe, name);
  /** @param {unknown} file a path or a FileHandle @param {unknown} [second] @param {unknown} [third] */
  const form = (file, second, third) => {
    if (typeof file === 'object' && handles().isFileHandle(file))
      return handles().runOn(
        /** @type {InstanceType<typeof import('internal/fs/file_handle').FileHandle>} */ (file),
        name,
        (fd) => describe(fd, second, third),
      );
    return byPath(typeof file === 'number' ? rejectDescriptor(file) : file, second, third);
  };
  promises[name] = { [name]: async (/** @type {unknown[]} */ ...args) => form(args[0], args[1], args[2]) }[name];
}

/** The promise forms take a FileHandle in place of a number. @param {number} fd */
const rejectDescriptor = (fd) => require('internal/fs/arguments').toPath(fd);

Object.assign(promises, {
  readdir: promiseForm(readdirBy(false), 'readdir'),
  realpath: promiseForm(nativeRealpath, 'realpath'),
  /** @param {unknown} path @param {unknown} [flags] @param {unknown} [mode] */
  open: async (path, flags, mode) =>
    new (handles().FileHandle)(/** @type {number} */ (await runPromise(operations.open(path, flags, mode)))),
  async lchmod() {
    const message = 'The lchmod() method is not implemented';
    throw require('internal/errors').codedError(Error, 'ERR_METHOD_NOT_IMPLEMENTED', message);
  },
  /** @param {unknown} prefix @param {unknown} [options] */
  mkdtempDisposable: async (prefix, options) =>
    runPromise(disposableDirectory(prefix, options, runPromise, Symbol.asyncDispose)),
  /** @param {unknown} pattern @param {unknown} [options] */
  async *glob(pattern, options) {
    yield* /** @type {unknown[]} */ (await runPromise(require('internal/fs/glob').glob(pattern, options)));
  },
  /** @param {unknown} filename @param {unknown} [options] */
  watch: (filename, options) => require('internal/fs/watchers').changesOf(filename, options),
});

defineLazy(promises, 'constants', () => require('internal/constants').fs);

module.exports = promises;
