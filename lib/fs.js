const { toUnixTimestamp } = require('internal/fs/arguments');
const { functions } = require('internal/fs/callbacks');
const {
  descriptorOperations,
  disposableDirectory,
  nativeRealpath,
  operations,
  realpath,
} = require('internal/fs/operations');
const { callbackForm, runSync, syncForm } = require('internal/fs/plan');
const { Dirent, publicStats } = require('internal/fs/stats');
const { readFile, readv, writev, writingBy } = require('internal/fs/transfers');
const { defineLazy } = require('internal/lazy');

const fs = /** @type {FileSystem} */ ({});

/** @type {Record<string, import('internal/fs/plan').Operation>} */
const described = {
  appendFile: writingBy('a', false),
  ...operations,
  ...descriptorOperations,
  glob: (pattern, options = undefined) => require('internal/fs/glob').glob(pattern, options),
  readFile,
  readv,
  realpath,
  writeFile: writingBy('w', false),
  writev,
};
for (const name of Object.keys(described)) {
  fs[name] = callbackForm(described[name], name);
  fs[`${name}Sync`] = syncForm(described[name], `${name}Sync`);
}
fs.realpath.native = callbackForm(nativeRealpath, 'native');
fs.realpathSync.native = syncForm(nativeRealpath, 'native');

const streams = () => require('internal/fs/streams');
const watchers = () => require('internal/fs/watchers');

/** Programs call this and the next with `new` as well. @param {unknown} path @param {unknown} [options] */
function createReadStream(path, options) {
  return new fs.ReadStream(path, options);
}

/** @param {unknown} path @param {unknown} [options] */
function createWriteStream(path, options) {
  return new fs.WriteStream(path, options);
}

Object.assign(fs, functions, {
  // Only macOS has these.
  lchmod: undefined,
  lchmodSync: undefined,
  /** @param {unknown} prefix @param {unknown} [options] */
  mkdtempDisposableSync: (prefix, options) => runSync(disposableDirectory(prefix, options, runSync, Symbol.dispose)),
  createReadStream,
  createWriteStream,
  /** @param {unknown} filename @param {unknown} [options] @param {unknown} [listener] */
  watch: (filename, options, listener) => watchers().watch(filename, options, listener),
  /** @param {unknown} filename @param {unknown} [options] @param {unknown} [listener] */
  watchFile: (filename, options, listener) => watchers().watchFile(filename, options, listener),
  /** @param {unknown} filename @param {unknown} [listener] */
  unwatchFile: (filename, listener) => watchers().unwatchFile(filename, listener),
  Dirent,
  _toUnixTimestamp: toUnixTimestamp,
});

defineLazy(fs, 'Stats', publicStats);
defineLazy(fs, 'Dir', () => require('internal/fs/dir').Dir);
for (const name of ['ReadStream', 'FileReadStream']) defineLazy(fs, name, () => streams().ReadStream);
for (const name of ['WriteStream', 'FileWriteStream']) defineLazy(fs, name, () => streams().WriteStream);
defineLazy(fs, 'Utf8Stream', () => require('internal/fs/utf8_stream').Utf8Stream);
Object.defineProperty(fs, 'constants', { get: () => require('internal/constants').fs, enumerable: true });
Object.defineProperty(fs, 'promises', { get: () => require('fs/promises'), enumerable: true, configurable: true });

let hasWarnedOfAccessModes = false;
for (const name of /** @type {const} */ (['F_OK', 'R_OK', 'W_OK', 'X_OK'])) {
  Object.defineProperty(fs, name, {
    get() {
      if (!hasWarnedOfAccessModes)
        process.emitWarning(
          `fs.${name} is deprecated, use fs.constants.${name} instead`,
          'DeprecationWarning',
          'DEP0176',
        );
      hasWarnedOfAccessModes = true;
      return require('internal/constants').fs[name];
    },
  });
}

module.exports = fs;
