// The many forms of `send`.

const { Buffer } = require('buffer');
const { codedError, invalidArgType } = require('internal/errors');
const { validatePort } = require('internal/net/errors');
const { validateString } = require('internal/validators');

const BYTES_OR_TEXT = ['Buffer', 'TypedArray', 'DataView', 'string'];

const alreadyConnected = () => codedError(Error, 'ERR_SOCKET_DGRAM_IS_CONNECTED', 'Already connected');

/** @param {unknown} part @returns {Uint8Array | undefined} */
function bytesOf(part) {
  if (typeof part === 'string') return Buffer.from(part);
  return ArrayBuffer.isView(part) ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength) : undefined;
}

/** @param {unknown} message @returns {Uint8Array} */
function whole(message) {
  const parts = Array.isArray(message) ? message.map(bytesOf) : [bytesOf(message)];
  if (!parts.includes(undefined)) return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
  throw invalidArgType(Array.isArray(message) ? 'buffer list arguments' : 'buffer', BYTES_OR_TEXT, message);
}

/** @param {unknown} message @param {unknown} offset @param {unknown} length */
function part(message, offset, length) {
  const bytes = bytesOf(message);
  if (bytes === undefined) throw invalidArgType('buffer', BYTES_OR_TEXT, message);
  const start = Number(offset) >>> 0;
  const end = start + (Number(length) >>> 0);
  if (end <= bytes.length) return bytes.subarray(start, end);
  const name = start > bytes.length ? 'offset' : 'length';
  throw codedError(RangeError, 'ERR_BUFFER_OUT_OF_BOUNDS', `"${name}" is outside of buffer bounds`);
}

/**
 * `send(message[, offset, length][, port][, address][, callback])`, where a connected socket takes no port or address.
 * @param {unknown} message
 * @param {unknown[]} rest
 * @param {boolean} isConnected
 */
function readSend(message, rest, isConnected) {
  const hasRange = isConnected
    ? typeof rest[1] === 'number'
    : Boolean(rest[3] || (rest[2] && typeof rest[2] !== 'function'));
  const bytes = hasRange ? part(message, rest[0], rest[1]) : whole(message);
  const tail = rest.slice(hasRange ? 2 : 0);
  const callback = /** @type {Function | undefined} */ (tail.find((each) => typeof each === 'function'));
  const [port, address] = tail.map((each) => (each === callback ? undefined : each));
  if (isConnected) {
    if (port || address) throw alreadyConnected();
    return { bytes, callback };
  }
  const to = { port: validatePort(port, 'Port', false), host: address ? `${String(address)}` : undefined };
  if (address !== undefined && address !== null) validateString(address, 'address');
  return { bytes, callback, to };
}

module.exports = { alreadyConnected, readSend };
