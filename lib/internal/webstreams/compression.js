const { viewOf } = require('internal/blob');
const { invalidArgType, invalidArgValue } = require('internal/errors');
const { defineInterface } = require('internal/webidl');
const { Duplex } = require('stream');

/** The classes of `zlib` that compress and decompress each format. @type {Record<string, string[]>} */
const FORMATS = {
  deflate: ['Deflate', 'Inflate'],
  'deflate-raw': ['DeflateRaw', 'InflateRaw'],
  gzip: ['Gzip', 'Gunzip'],
  brotli: ['BrotliCompress', 'BrotliDecompress'],
};

/** @param {string} format @param {0 | 1} direction */
function pairFor(format, direction) {
  if (!Object.hasOwn(FORMATS, format)) throw invalidArgValue('format', format);
  const codec = new /** @type {StreamClass} */ (require('zlib')[FORMATS[format][direction]])({
    rejectGarbageAfterEnd: true,
  });
  const { destroy, write } = codec;
  codec.write = (/** @type {unknown} */ chunk) => {
    const bytes = typeof chunk === 'string' ? chunk : viewOf(chunk);
    if (bytes !== undefined) return write.call(codec, bytes);
    const error = invalidArgType('chunk', ['ArrayBuffer', 'Buffer', 'TypedArray', 'DataView'], chunk);
    codec.destroy(error);
    throw error;
  };
  // The standard reports bad data as a TypeError.
  codec.destroy = (/** @type {Failure | undefined} */ error) => {
    if (error?.errno === undefined) return destroy.call(codec, error);
    return destroy.call(codec, Object.assign(new TypeError(error.message, { cause: error }), { code: error.code }));
  };
  return Duplex.toWeb(codec);
}

class CompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = pairFor(format, 0);
  }

  get readable() {
    return this.#pair.readable;
  }

  get writable() {
    return this.#pair.writable;
  }
}

class DecompressionStream {
  #pair;

  /** @param {string} format */
  constructor(format) {
    this.#pair = pairFor(format, 1);
  }

  get readable() {
    return this.#pair.readable;
  }

  get writable() {
    return this.#pair.writable;
  }
}

defineInterface(CompressionStream, ['readable', 'writable']);
defineInterface(DecompressionStream, ['readable', 'writable']);

module.exports = { CompressionStream, DecompressionStream };
