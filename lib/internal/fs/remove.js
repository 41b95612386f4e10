const { pathText, toPath } = require('internal/fs/arguments');
const { call } = require('internal/fs/plan');
const { toStats } = require('internal/fs/stats');
const { validateBoolean, validateInt32, validateObject, validateUint32 } = require('internal/validators');

const binding = internalBinding('fs');

/** @typedef {import('internal/fs/plan').Steps} Steps */

const PASSING_FAILURES = ['EBUSY', 'EMFILE', 'ENFILE', 'ENOTEMPTY', 'EPERM'];

/** @param {unknown} options */
function toRemoval(options = {}) {
  validateObject(options, 'options');
  const removal = { force: false, recursive: false, maxRetries: 0, retryDelay: 100, ...options };
  validateBoolean(removal.recursive, 'options.recursive');
  validateInt32(removal.retryDelay, 'options.retryDelay', 0);
  validateUint32(removal.maxRetries, 'options.maxRetries');
  return removal;
}

/** @param {number} delay @returns {import('internal/fs/plan').Fork} */
const pause = (delay) => ({
  now() {
    for (const end = Date.now() + delay; Date.now() < end; ) internalBinding('language').nap(end - Date.now());
  },
  later: (done) => void require('timers').setTimeout(done, delay),
});

/** @param {FilePath} path @param {ReturnType<typeof toRemoval>} removal @returns {Steps} */
function* remove(path, { force, recursive, maxRetries, retryDelay }) {
  const values = yield call(force ? binding.statIfThere : binding.stat, [path, false, false]);
  if (!values) return;
  if (!recursive && toStats(/** @type {number[]} */ (values)).isDirectory()) {
    throw require('internal/fs/failures').systemError('ERR_FS_EISDIR', 'Path is a directory', {
      code: 'EISDIR',
      message: 'is a directory',
      path: pathText(path),
      syscall: 'rm',
    });
  }
  for (let attempt = 1; ; attempt++) {
    try {
      return yield call(binding.removeTree, [path]);
    } catch (error) {
      if (/** @type {Failure} */ (error).code === 'ENOENT') return;
      if (attempt > maxRetries || !PASSING_FAILURES.includes(/** @type {Failure & { code: string }} */ (error).code))
        throw error;
      yield pause(attempt * retryDelay);
    }
  }
}

/** @param {unknown} path @param {unknown} options */
function rm(path, options) {
  const target = toPath(path);
  const removal = toRemoval(options);
  validateBoolean(removal.force, 'options.force');
  return remove(target, removal);
}

/** @param {FilePath} path @param {ReturnType<typeof toRemoval>} removal @returns {import('internal/fs/plan').Steps<void>} */
function* removeDirectoryTree(path, removal) {
  const stats = /** @type {FileStats} */ (yield call(binding.stat, [path, false, false], toStats));
  yield stats.isDirectory() ? remove(path, removal) : call(binding.rmdir, [path]);
}

let hasWarned = false;

/** @param {unknown} path @param {unknown} options */
function rmdir(path, options) {
  const directory = toPath(path);
  const removal = toRemoval(options);
  if (!removal.recursive) return call(binding.rmdir, [directory]);
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'In future versions of Node.js, fs.rmdir(path, { recursive: true }) will be removed. ' +
        'Use fs.rm(path, { recursive: true }) instead',
      'DeprecationWarning',
      'DEP0147',
    );
  }
  return removeDirectoryTree(directory, removal);
}

module.exports = { rm, rmdir };
