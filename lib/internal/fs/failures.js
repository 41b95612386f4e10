const { codedError } = require('internal/errors');

const ERRNO = { EEXIST: 17, ENOTDIR: 20, EISDIR: 21, EINVAL: 22 };

/**
 * An error in the shape of Node's SystemError, for what `lib` finds wrong without asking the system.
 * @param {string} code
 * @param {string} summary
 * @param {{ code: keyof typeof ERRNO, message: string, path: string, syscall: string }} details
 */
function systemError(code, summary, details) {
  const { message, path, syscall } = details;
  const errno = ERRNO[details.code];
  const error = codedError(Error, code, `${summary}: ${syscall} returned ${details.code} (${message}) ${path}`);
  Object.defineProperty(error, 'name', { value: 'SystemError', writable: true, configurable: true });
  return Object.assign(error, { info: { ...details, errno }, errno, syscall, path });
}

module.exports = { systemError };
