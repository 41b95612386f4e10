// Puts a server's frames together as messages, and inflates those that RFC 7692 has compressed.

const { Buffer } = require('buffer');
const { isUtf8 } = require('internal/buffer/extras');
const { CloseCode, MAX_MESSAGE_BYTES, Opcode, ProtocolError, tooBig } = require('internal/websocket/frames');

const WINDOW_BYTES = 32 * 1024;
/** The sender takes this empty block off the end of each message. */
const FLUSH_MARK = Uint8Array.of(0, 0, 0xff, 0xff);

/** @param {Uint8Array} bytes */
function textOf(bytes) {
  if (!isUtf8(bytes)) throw new ProtocolError('Received invalid UTF-8 in text frame.', CloseCode.badData);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
}

/** @param {Uint8Array} payload of a closing frame */
function parseClose(payload) {
  if (payload.length === 0) return { code: CloseCode.none, reason: '' };
  const code = payload.length === 1 ? 0 : payload[0] * 256 + payload[1];
  const isAssigned = (code >= 1000 && code <= 1003) || (code >= 1007 && code <= 1014);
  if (!isAssigned && (code < 3000 || code > 4999)) throw new ProtocolError('Invalid status code');
  return { code, reason: textOf(payload.subarray(2)) };
}

class MessageAssembler {
  #allowsCompression;
  /** The message's first frame. @type {import('internal/websocket/frames').Frame | undefined} */
  #first;
  /** @type {Uint8Array[]} */
  #parts = [];
  #length = 0;
  /** What a later message may refer back to. @type {Uint8Array | undefined} */
  #window;

  /** @param {boolean} allowsCompression */
  constructor(allowsCompression) {
    this.#allowsCompression = allowsCompression;
  }

  /** @param {import('internal/websocket/frames').Frame} frame @returns {string | Uint8Array | undefined} a message that it completes */
  add(frame) {
    const isFirst = frame.opcode !== Opcode.continuation;
    if (isFirst !== (this.#first === undefined)) {
      throw new ProtocolError(isFirst ? 'Expected continuation frame' : 'Unexpected continuation frame');
    }
    if (frame.isCompressed && !(isFirst && this.#allowsCompression))
      throw new ProtocolError('Expected RSV1 to be clear.');
    this.#first ??= frame;
    this.#length += frame.payload.length;
    if (this.#length > MAX_MESSAGE_BYTES) throw tooBig();
    if (frame.payload.length > 0) this.#parts.push(frame.payload);
    if (!frame.isLast) return undefined;
    const { opcode, isCompressed } = this.#first;
    const parts = this.#parts;
    this.#first = undefined;
    this.#parts = [];
    this.#length = 0;
    const bytes = isCompressed ? this.#inflate(parts) : parts.length === 1 ? parts[0] : Buffer.concat(parts);
    return opcode === Opcode.text ? textOf(bytes) : bytes;
  }

  /** @param {Uint8Array[]} parts @returns {Uint8Array} */
  #inflate(parts) {
    const { constants, inflateRawSync } =
      /** @type {{ constants: Record<string, number>, inflateRawSync: Function }} */ (
        /** @type {unknown} */ (require('zlib'))
      );
    const dictionary = this.#window;
    let bytes;
    try {
      const options = { dictionary, finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_MESSAGE_BYTES };
      bytes = inflateRawSync(Buffer.concat([...parts, FLUSH_MARK]), options);
    } catch (error) {
      throw error instanceof RangeError ? tooBig() : new ProtocolError(`${error}`, CloseCode.badData);
    }
    const recent = bytes.subarray(-WINDOW_BYTES);
    this.#window = Buffer.concat(dictionary === undefined ? [recent] : [dictionary, recent]).subarray(-WINDOW_BYTES);
    return bytes;
  }
}

module.exports = { MessageAssembler, parseClose };
