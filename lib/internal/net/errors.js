const { codedError, describeReceived, fromHost } = require('internal/errors');

/** @typedef {{ code?: string, errno?: number, syscall?: string, name?: string, message?: string }} Failure */

/** @type {Record<string, string>} */
const DESCRIPTIONS = {
  EACCES: 'permission denied',
  EADDRINUSE: 'address already in use',
  EADDRNOTAVAIL: 'address not available',
  EAFNOSUPPORT: 'address family not supported',
  EINVAL: 'invalid argument',
  ENOENT: 'no such file or directory',
  ENOTSUP: 'operation not supported on socket',
};

/** @param {string} syscall @param {string} code @param {number} errno */
const systemError = (syscall, code, errno) => Object.assign(new Error(`${syscall} ${code}`), { errno, code, syscall });

/** @param {string} text @param {Failure} failure @param {string} syscall @param {string} [address] @param {number} [port] */
function errorAt(text, { errno, code }, syscall, address, port) {
  const error = new Error(`${syscall} ${text} ${address}${port ? `:${port}` : ''}`);
  return Object.assign(error, { errno, code, syscall, address }, port ? { port } : {});
}

/** @param {Failure} failure @returns {Error & Failure} */
const asError = (failure) =>
  failure instanceof Error ? failure : fromHost(/** @type {{ name: string, message: string }} */ (failure));

/** @param {Failure} failure @param {string} address @param {number} [port] */
const connectError = (failure, address, port) =>
  failure.errno === undefined
    ? asError(failure)
    : errorAt(`${failure.code}`, failure, failure.syscall ?? 'connect', address, port);

/** @param {Failure} failure @param {string} address @param {number} [port] */
function listenError(failure, address, port) {
  if (failure.errno === undefined) return asError(failure);
  const code = `${failure.code}`;
  return errorAt(`${code}: ${DESCRIPTIONS[code] ?? 'system error'}`, failure, 'listen', address, port);
}

/** @param {string} message */
const connectionReset = (message) => Object.assign(new Error(message), { code: 'ECONNRESET' });

/** @param {unknown} port @param {string} [name] @returns {number} */
function validatePort(port, name = 'Port', allowZero = true) {
  const isNumeric = typeof port === 'number' || (typeof port === 'string' && port.trim() !== '');
  if (isNumeric && +port === +port >>> 0 && +port <= 0xffff && (allowZero || +port > 0)) return +port;
  const message = `${name} should be ${allowZero ? '>=' : '>'} 0 and < 65536. Received ${describeReceived(port)}.`;
  throw codedError(RangeError, 'ERR_SOCKET_BAD_PORT', message);
}

module.exports = { asError, connectError, connectionReset, listenError, systemError, validatePort };
