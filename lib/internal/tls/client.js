const { codedError } = require('internal/errors');
const { normalizeArgs } = require('internal/net/arguments');
const { connectionReset } = require('internal/net/errors');
const { isIP } = require('internal/net/ip');
const { TLSSocket, kJudge } = require('internal/tls/socket');
const { validateFunction, validateNumber, validateString } = require('internal/validators');

const DISABLED_WARNING =
  "Setting the NODE_TLS_REJECT_UNAUTHORIZED environment variable to '0' makes TLS connections and HTTPS requests " +
  'insecure by disabling certificate verification.';
let hasWarned = false;

function verifiesByDefault() {
  if (process.env.NODE_TLS_REJECT_UNAUTHORIZED !== '0') return true;
  if (!hasWarned) process.emitWarning(DISABLED_WARNING);
  hasWarned = true;
  return false;
}

/**
 * @typedef {NetOptions & { socket?: NetSocket, minDHSize: number,
 *   checkServerIdentity(host: unknown, certificate: unknown): Error | undefined }} ClientOptions
 */

/** @param {TlsSocket} socket @param {ClientOptions} options @returns {Error | undefined} */
function identityFault(socket, options) {
  // The connection that gave out the session has been through this.
  if (/** @type {TlsSocket & { isSessionReused(): boolean }} */ (socket).isSessionReused()) return undefined;
  const hostname = options.servername || options.host || options.socket?._host || 'localhost';
  return options.checkServerIdentity(hostname, socket.getPeerCertificate(true));
}

/** @param {TlsSocket} socket @param {ClientOptions} options @param {Failure | undefined} distrust */
function judgeServer(socket, options, distrust) {
  const { type, size } =
    /** @type {TlsSocket & { getEphemeralKeyInfo(): { type: string, size: number } | null }} */ (
      socket
    ).getEphemeralKeyInfo() ?? {};
  if (type === 'DH' && /** @type {number} */ (size) < options.minDHSize) {
    return socket.destroy(codedError(Error, 'ERR_TLS_DH_PARAM_SIZE', `DH parameter size ${size} is less than 2048`));
  }
  const fault = distrust ?? identityFault(socket, options);
  socket.authorized = !fault;
  if (!fault) return;
  socket.authorizationError = /** @type {Failure} */ (fault).code || fault.message;
  if (options.rejectUnauthorized) socket.destroy(fault);
}

/** @param {TlsSocket} socket @param {NetOptions} options */
function failIfCutShort(socket, { path, host, port, localAddress }) {
  if (!socket.secureConnecting || socket._hadError) return;
  const error = connectionReset('Client network socket disconnected before secure TLS connection was established');
  socket._hadError = true;
  socket.destroy(Object.assign(error, { path, host, port, localAddress }));
}

/** @param {...unknown} args `(options)`, `(path)` or `(port, host)`, then more options and a callback */
function connect(...args) {
  const [target, callback] = normalizeArgs(args);
  /** @type {ClientOptions} */
  const options = {
    rejectUnauthorized: verifiesByDefault(),
    checkServerIdentity: require('tls').checkServerIdentity,
    minDHSize: 1024,
    ...target,
    ...args.slice(1, 3).find((each) => typeof each === 'object'),
  };
  validateFunction(options.checkServerIdentity, 'options.checkServerIdentity');
  validateNumber(options.minDHSize, 'options.minDHSize', 1);
  if (options.servername) validateString(options.servername, 'options.servername');
  if (options.servername && isIP(options.servername)) {
    const reason = 'Setting the TLS ServerName to an IP address is not permitted by RFC 6066.';
    process.emitWarning(`${reason} This will be ignored in a future version.`, 'DeprecationWarning', 'DEP0123');
  }
  const judge = (/** @type {Failure | undefined} */ distrust) => judgeServer(socket, options, distrust);
  options.rejectUnauthorized = options.rejectUnauthorized !== false;
  const socket = new TLSSocket(options.socket, { ...options, isServer: false, [kJudge]: judge });
  if (callback !== null) socket.once('secureConnect', callback);
  socket.prependListener('end', () => failIfCutShort(socket, options));
  if (options.socket) return socket;
  if (options.timeout) socket.setTimeout(options.timeout);
  return socket.connect(options);
}

module.exports = { connect };
