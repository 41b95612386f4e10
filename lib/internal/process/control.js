// The members of `process` that change the process itself.

const { invalidArgValue, unsupported } = require('internal/errors');
const { validateString, validateUint32 } = require('internal/validators');

const binding = internalBinding('process');

const abort = () => binding.abort();

/** @param {string} directory */
function chdir(directory) {
  validateString(directory, 'directory');
  internalBinding('fs').chdir(directory);
}

/** @param {any} [mask] */
function umask(mask) {
  if (mask === undefined) return binding.umask();
  if (typeof mask === 'string' && !/^[0-7]+$/.test(mask))
    throw invalidArgValue('mask', mask, 'must be a 32-bit unsigned integer or an octal string');
  const bits = typeof mask === 'string' ? Number.parseInt(mask, 8) : mask;
  validateUint32(bits, 'mask');
  return binding.umask(bits);
}

function execve() {
  throw unsupported('process.execve()');
}

/** @param {...unknown} args */
function _rawDebug(...args) {
  internalBinding('stdio').write(2, `${require('internal/util/inspect').format(...args)}\n`);
}

module.exports = { _rawDebug, abort, chdir, execve, umask };
