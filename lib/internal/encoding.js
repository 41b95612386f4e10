// TextEncoder and TextDecoder.

const { isAnyArrayBuffer, isUint8Array, windowOn } = require('internal/buffer/bytes');
const { codedError, invalidArgType, invalidThis } = require('internal/errors');
const { defineInterface, kInspect } = require('internal/webidl');
const { validateObject, validateString } = require('internal/validators');

const buffer = internalBinding('buffer');
const binding = internalBinding('encoding');
const NO_BYTES = new Uint8Array(0);
const ANY_OBJECT = { nullable: true, allowArray: true, allowFunction: true };

/** @param {object} fields @param {object} options */
const show = (fields, options) => require('internal/util/inspect').inspect(fields, options);

class TextEncoder {
  #encoding = 'utf-8';

  /** @param {unknown} value */
  static #check(value) {
    if (Object(value) !== value || !(#encoding in /** @type {object} */ (value))) throw invalidThis('TextEncoder');
  }

  get encoding() {
    TextEncoder.#check(this);
    return this.#encoding;
  }

  /** @param {unknown} [input] */
  encode(input = '') {
    TextEncoder.#check(this);
    return new Uint8Array(buffer.encode(typeof input === 'string' ? input : `${input}`, 'utf8').buffer);
  }

  /** @param {string} source @param {Uint8Array} destination */
  encodeInto(source, destination) {
    TextEncoder.#check(this);
    validateString(source, 'src');
    if (!isUint8Array(destination)) throw invalidArgType('dest', 'Uint8Array', destination);
    return binding.encodeInto(source, destination);
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    TextEncoder.#check(this);
    return depth < 0 ? this : show({ encoding: this.#encoding }, options);
  }
}
defineInterface(TextEncoder);

/** How many bytes at the end are a good start of a UTF-8 character, but not all of it. @param {Uint8Array} bytes */
function unfinishedLength(bytes) {
  for (let count = 1; count <= 3 && count <= bytes.length; count++) {
    const lead = bytes[bytes.length - count];
    if (lead >> 6 === 0b10) continue;
    if (lead < 0xc2 || lead > 0xf4 || count >= (lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4)) return 0;
    // These leads narrow the range of the next byte, to rule out overlong forms, surrogates and too high a code point.
    const next = bytes[bytes.length - count + 1];
    const lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    const highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    return next < lowest || next > highest ? 0 : count;
  }
  return 0;
}

/** @param {unknown} input @returns {Uint8Array} */
function bytesOf(input) {
  if (isUint8Array(input)) return input;
  const isView = ArrayBuffer.isView(input);
  if (!isView && !isAnyArrayBuffer(input)) {
    const message = 'The "input" argument must be an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView.';
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', message);
  }
  if (input.byteLength === 0) return NO_BYTES;
  return isView ? windowOn(input, 0, input.byteLength) : new Uint8Array(input);
}

class TextDecoder {
  #encoding;
  #fatal;
  #ignoreBOM;
  #isAtStart = true;
  /** The start of a UTF-8 character that the next piece will finish. */
  #held = NO_BYTES;
  /** For other encodings, the host's decoder while a stream is under way. @type {number | undefined} */
  #stream;

  /** @param {unknown} [label] @param {unknown} [options] */
  constructor(label = 'utf-8', options = null) {
    const text = `${label}`;
    validateObject(options, 'options', ANY_OBJECT);
    const encoding = text === 'utf-8' || text === 'utf8' ? 'utf-8' : binding.nameOf(text);
    if (!encoding)
      throw codedError(RangeError, 'ERR_ENCODING_NOT_SUPPORTED', `The "${text}" encoding is not supported`);
    this.#encoding = encoding;
    this.#fatal = Boolean(options?.fatal);
    this.#ignoreBOM = Boolean(options?.ignoreBOM);
  }

  /** @param {unknown} value @returns {TextDecoder} */
  static #checked(value) {
    if (Object(value) !== value || !(#encoding in /** @type {object} */ (value))) throw invalidThis('TextDecoder');
    return /** @type {TextDecoder} */ (value);
  }

  /** @param {unknown} [input] @param {unknown} [options] */
  decode(input = NO_BYTES, options = null) {
    TextDecoder.#checked(this);
    if (options !== null) validateObject(options, 'options', ANY_OBJECT);
    const isLast = !options?.stream;
    const bytes = bytesOf(input);
    const wasAtStart = this.#isAtStart;
    // An error ends the stream.
    this.#isAtStart = true;
    const text = this.#encoding === 'utf-8' ? this.#decodeUtf8(bytes, isLast) : this.#decodeOnHost(bytes, isLast);
    this.#isAtStart = isLast || (wasAtStart && text === '');
    const dropsMark = wasAtStart && text[0] === '\ufeff' && !this.#ignoreBOM && this.#encoding.startsWith('utf-');
    return dropsMark ? text.slice(1) : text;
  }

  /** @param {Uint8Array} input @param {boolean} isLast */
  #decodeUtf8(input, isLast) {
    const bytes = this.#held === NO_BYTES ? input : require('buffer').Buffer.concat([this.#held, input]);
    this.#held = NO_BYTES;
    const end = isLast ? bytes.length : bytes.length - unfinishedLength(bytes);
    if (this.#fatal && end > 0 && !buffer.isUtf8(windowOn(bytes, 0, end))) {
      const message = 'The encoded data was not valid for encoding utf-8';
      throw codedError(TypeError, 'ERR_ENCODING_INVALID_ENCODED_DATA', message);
    }
    if (end < bytes.length) this.#held = new Uint8Array(windowOn(bytes, end, bytes.length));
    return buffer.decode(bytes, 'utf8', 0, end);
  }

  /** @param {Uint8Array} bytes @param {boolean} isLast */
  #decodeOnHost(bytes, isLast) {
    if (isLast && this.#stream === undefined) return binding.decode(this.#encoding, this.#fatal, bytes);
    const { own, release } = require('internal/loop/ownership');
    const id = this.#stream ?? own(this, binding.openStream(this.#encoding, this.#fatal));
    this.#stream = undefined;
    try {
      const text = binding.decodeStream(id, bytes, isLast);
      if (!isLast) this.#stream = id;
      return text;
    } finally {
      if (this.#stream === undefined) release(id);
    }
  }

  get encoding() {
    return TextDecoder.#checked(this).#encoding;
  }

  get fatal() {
    return TextDecoder.#checked(this).#fatal;
  }

  get ignoreBOM() {
    return TextDecoder.#checked(this).#ignoreBOM;
  }

  /** @param {number} depth @param {object} options */
  [kInspect](depth, options) {
    const { encoding, fatal, ignoreBOM } = TextDecoder.#checked(this);
    return depth < 0 ? this : `${this.constructor.name} ${show({ encoding, fatal, ignoreBOM }, options)}`;
  }
}
defineInterface(TextDecoder);

module.exports = { TextDecoder, TextEncoder };
