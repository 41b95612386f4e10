// The heap image is POSIX, as every sandbox is. On Windows, the command line's guest changes it before its program runs.

const { wordHostErrors } = require('internal/errors');
const { useWindows } = require('internal/path/native');
const path = require('path');

const POSIX_ONLY = 'getuid geteuid getgid getegid getgroups setuid seteuid setgid setegid setgroups initgroups';

/** In place, because modules of the image hold the object. */
function changePath() {
  const { win32 } = path;
  const posix = { ...path, win32: path };
  Object.assign(posix, { posix });
  Object.assign(path, win32, { posix, win32: path });
  useWindows();
}

/** A name stands for the variable that is set, whatever its case. */
function ignoreCaseOfVariables() {
  const { traps, variables } = require('internal/process/env');
  const { set, defineProperty, deleteProperty } = /** @type {Required<typeof traps>} */ (traps);
  /** @param {string | symbol} key */
  function stored(key) {
    if (typeof key === 'symbol' || Object.hasOwn(variables, key)) return key;
    const wanted = key.toUpperCase();
    return Object.keys(variables).find((name) => name.toUpperCase() === wanted) ?? key;
  }
  /** @type {typeof traps} */
  const ignoringCase = {
    get: (target, key) => target[stored(key)],
    has: (target, key) => stored(key) in target,
    getOwnPropertyDescriptor: (target, key) => Reflect.getOwnPropertyDescriptor(target, stored(key)),
    set: (target, key, value, receiver) => set(target, stored(key), value, receiver),
    defineProperty: (target, key, descriptor) => defineProperty(target, stored(key), descriptor),
    deleteProperty: (target, key) => deleteProperty(target, stored(key)),
  };
  Object.assign(traps, ignoringCase);
}

/** Node's errors name the absolute path there. @param {Record<string, unknown>} data */
function resolvePathsIn(data) {
  if (typeof data.errno !== 'number' || data.syscall === 'mkdtemp' || data.syscall === 'watch') return;
  for (const key of data.syscall === 'symlink' ? ['dest'] : ['path', 'dest']) {
    const given = data[key];
    if (typeof given !== 'string' || given === '') continue;
    const absolute = path.resolve(given);
    const opening = key === 'dest' ? '-> ' : `${data.syscall} `;
    data.message = `${data.message}`.replace(`${opening}'${given}'`, () => `${opening}'${absolute}'`);
    data[key] = absolute;
  }
}

/** @param {boolean} isWorker */
function becomeWindows(isWorker) {
  changePath();
  for (const name of POSIX_ONLY.split(' ')) delete process[name];
  // As in Node, a worker's own copy of the variables does mind their case.
  if (!isWorker) ignoreCaseOfVariables();
  wordHostErrors(resolvePathsIn);
}

module.exports = { becomeWindows, ignoreCaseOfVariables };
