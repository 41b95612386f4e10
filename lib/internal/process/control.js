// The members of `process` that change the process itself.

const { invalidArgValue } = require('internal/errors');
const { validateArray, validateObject, validateString, validateUint32 } = require('internal/validators');

const binding = internalBinding('process');

const abort = () => binding.abort();

/** @param {string} directory */
function chdir(directory) {
  validateString(directory, 'directory');
  internalBinding('fs').chdir(directory);
}

/** @param {unknown} [mask] */
function umask(mask) {
  if (mask === undefined) return binding.umask();
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask))
    throw invalidArgValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  const bits = typeof mask === 'string' ? Number.parseInt(mask, 8) : mask;
  validateUint32(bits, 'mask');
  return binding.umask(bits);
}

/** @param {unknown} value */
const isCString = (value) => typeof value === 'string' && !value.includes('\0');

/** @param {string} execPath @param {string[]} [args] @param {Record<string, string | undefined>} [env] */
function execve(execPath, args = [], env = process.env) {
  validateString(execPath, 'execPath');
  validateArray(args, 'args');
  const bad = args.findIndex((arg) => !isCString(arg));
  if (bad >= 0) throw invalidArgValue(`args[${bad}]`, args[bad], 'must be a string without null bytes');
  validateObject(env, 'env');
  if (!Object.entries(env).every((pair) => pair.every(isCString)))
    throw invalidArgValue('env', env, 'must be an object with string keys and values without null bytes');
  binding.execve(execPath, args, /** @type {Record<string, string>} */ ({ ...env }));
}

/** @param {...unknown} args */
function _rawDebug(...args) {
  internalBinding('stdio').write(2, `${require('internal/util/format').formatValues(undefined, args)}\n`);
}

module.exports = { _rawDebug, abort, chdir, execve, umask };
