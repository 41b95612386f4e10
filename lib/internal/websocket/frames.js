// A client's side of the framing of RFC 6455.

const { Buffer } = require('buffer');

const random = internalBinding('random');

const Opcode = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };
const CloseCode = { protocolError: 1002, none: 1005, abnormal: 1006, badData: 1007, tooBig: 1009 };
const MAX_CONTROL_BYTES = 125;
/** Of a whole message, after it is inflated. */
const MAX_MESSAGE_BYTES = 128 * 1024 * 1024;
const MASK_BYTES = 4;
const LONGEST_HEAD = 10;

/** @typedef {{ opcode: number, isLast: boolean, isCompressed: boolean, payload: Uint8Array }} Frame */

/** A fault of the server's, with the code that the closing frame gives for it. */
class ProtocolError extends Error {
  /** @param {string} message */
  constructor(message, closeCode = CloseCode.protocolError) {
    super(message);
    this.closeCode = closeCode;
  }
}

const tooBig = () => new ProtocolError(`A message is limited to ${MAX_MESSAGE_BYTES} bytes`, CloseCode.tooBig);

/** @param {number} opcode @param {Uint8Array} payload @returns {Uint8Array} one whole, masked frame */
function encodeFrame(opcode, payload) {
  const { length } = payload;
  const lengthBytes = length <= MAX_CONTROL_BYTES ? 0 : length <= 0xffff ? 2 : 8;
  // The mask starts at a multiple of four, so that it is applied a word at a time.
  const maskAt = 12;
  const start = maskAt - lengthBytes - 2;
  const words = new Int32Array((maskAt + MASK_BYTES + length + 3) >>> 2);
  const bytes = new Uint8Array(words.buffer);
  bytes[start] = 0x80 | opcode;
  bytes[start + 1] = 0x80 | (lengthBytes === 0 ? length : lengthBytes === 2 ? 126 : 127);
  for (let index = 0; index < Math.min(lengthBytes, 4); index++) bytes[maskAt - 1 - index] = length >>> (8 * index);
  random.fill(bytes.subarray(maskAt, maskAt + MASK_BYTES));
  bytes.set(payload, maskAt + MASK_BYTES);
  const mask = words[maskAt / 4];
  for (let index = maskAt / 4 + 1; index < words.length; index++) words[index] ^= mask;
  return bytes.subarray(start, maskAt + MASK_BYTES + length);
}

/** Cuts what arrives into frames. Chunks are joined once, when a frame is whole. */
class FrameReader {
  /** @type {Uint8Array[]} */
  #chunks = [];
  #length = 0;
  #needed = 2;

  /** @param {Uint8Array} chunk */
  add(chunk) {
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  /** @returns {Frame | undefined} */
  next() {
    if (this.#length < this.#needed) return undefined;
    if (this.#chunks.length > 1) this.#chunks = [Buffer.concat(this.#chunks)];
    const bytes = this.#chunks[0];
    const opcode = bytes[0] & 0x0f;
    const isLast = bytes[0] >= 0x80;
    if (bytes[0] & 0x30) throw new ProtocolError('RSV2 and RSV3 must be clear');
    if (bytes[1] & 0x80) throw new ProtocolError('Frame cannot be masked');
    if ((opcode & 7) > Opcode.binary) throw new ProtocolError('Invalid opcode received');
    if (opcode >= Opcode.close && (!isLast || bytes[1] > MAX_CONTROL_BYTES)) {
      throw new ProtocolError('Control frame either too large or fragmented');
    }
    const headLength = bytes[1] === 127 ? LONGEST_HEAD : bytes[1] === 126 ? 4 : 2;
    this.#needed = headLength;
    if (this.#length < headLength) return undefined;
    let length = headLength === 2 ? bytes[1] : 0;
    for (let index = 2; index < headLength; index++) length = length * 256 + bytes[index];
    if (length > MAX_MESSAGE_BYTES) throw tooBig();
    const end = headLength + length;
    this.#needed = end;
    if (this.#length < end) return undefined;
    this.#chunks = this.#length > end ? [bytes.subarray(end)] : [];
    this.#length -= end;
    this.#needed = 2;
    return { opcode, isLast, isCompressed: (bytes[0] & 0x40) !== 0, payload: bytes.subarray(headLength, end) };
  }
}

module.exports = { CloseCode, FrameReader, MAX_MESSAGE_BYTES, Opcode, ProtocolError, encodeFrame, tooBig };
