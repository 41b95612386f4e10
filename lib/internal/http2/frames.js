// The framing of RFC 9113.

const { Buffer } = require('buffer');

const Type = {
  data: 0,
  headers: 1,
  priority: 2,
  reset: 3,
  settings: 4,
  pushPromise: 5,
  ping: 6,
  goaway: 7,
  windowUpdate: 8,
  continuation: 9,
  altsvc: 10,
  origin: 12,
};
const Flag = { endStream: 1, ack: 1, endHeaders: 4, padded: 8, priority: 32 };
const ErrorCode = {
  none: 0,
  protocol: 1,
  internal: 2,
  flowControl: 3,
  streamClosed: 5,
  frameSize: 6,
  refused: 7,
  cancel: 8,
  compression: 9,
  calm: 11,
};
const PREFACE = 'PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n';
const HEAD_BYTES = 9;
const MAX_WINDOW = 2 ** 31 - 1;

/** @typedef {{ type: number, flags: number, id: number, payload: Uint8Array }} Frame */

/** A fault of the peer's that ends the connection. */
class ConnectionError extends Error {
  /** The program's error, if it has a code of its own. @type {string | undefined} */
  failure;

  /** @param {number} errorCode @param {string} message */
  constructor(errorCode, message) {
    super(message);
    this.errorCode = errorCode;
  }
}

/** @param {Uint8Array} bytes @param {number} at */
const wordAt = (bytes, at) => ((bytes[at] << 24) | (bytes[at + 1] << 16) | (bytes[at + 2] << 8) | bytes[at + 3]) >>> 0;

/** @param {...number} values */
const words = (...values) =>
  Uint8Array.from(values.flatMap((value) => [value >>> 24, value >>> 16, value >>> 8, value]));

/** @param {number} type @param {number} flags @param {number} id @param {number} length */
const frameHead = (type, flags, id, length) =>
  Uint8Array.of(length >>> 16, length >>> 8, length, type, flags, id >>> 24, id >>> 16, id >>> 8, id);

/** What a frame carries besides its padding. @param {Frame} frame */
function unpadded({ flags, payload }) {
  if (!(flags & Flag.padded)) return payload;
  if (!(payload[0] < payload.length)) throw new ConnectionError(ErrorCode.protocol, 'The padding is too long');
  return payload.subarray(1, payload.length - payload[0]);
}

class FrameReader {
  /** @type {Uint8Array} */
  #bytes = new Uint8Array(0);
  #preface;

  /** @param {boolean} expectsPreface */
  constructor(expectsPreface) {
    this.#preface = expectsPreface ? PREFACE : '';
  }

  /** @param {Uint8Array} chunk */
  add(chunk) {
    const matched = Math.min(this.#preface.length, chunk.length);
    if (matched > 0 && !this.#preface.startsWith(String.fromCharCode(...chunk.subarray(0, matched)))) {
      throw new ConnectionError(ErrorCode.protocol, 'Received bad client magic byte string');
    }
    this.#preface = this.#preface.slice(matched);
    const rest = chunk.subarray(matched);
    this.#bytes = this.#bytes.length === 0 ? rest : Buffer.concat([this.#bytes, rest]);
  }

  /** @param {number} maxLength @returns {Frame | undefined} */
  next(maxLength) {
    const bytes = this.#bytes;
    if (bytes.length < HEAD_BYTES) return undefined;
    const end = HEAD_BYTES + (wordAt(bytes, 0) >>> 8);
    if (end - HEAD_BYTES > maxLength) throw new ConnectionError(ErrorCode.frameSize, 'Protocol error');
    if (bytes.length < end) return undefined;
    this.#bytes = bytes.subarray(end);
    return {
      type: bytes[3],
      flags: bytes[4],
      id: wordAt(bytes, 5) & MAX_WINDOW,
      payload: bytes.subarray(HEAD_BYTES, end),
    };
  }
}

module.exports = {
  ConnectionError,
  ErrorCode,
  Flag,
  FrameReader,
  MAX_WINDOW,
  PREFACE,
  Type,
  frameHead,
  unpadded,
  wordAt,
  words,
};
