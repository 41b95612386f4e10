// Checks the options of a compressor, and fills in their defaults.

const { kMaxLength } = require('buffer');
const { isAnyArrayBuffer, isUint8Array, windowOn } = require('internal/buffer/bytes');
const { codedError, invalidArgType, outOfRange } = require('internal/errors');

/** @typedef {Parameters<ReturnType<typeof internalBinding<'zlib'>>['open']>} OpenArguments */
/** @typedef {OpenArguments[0]} Mode */
/** @typedef {ReturnType<typeof settingsFor>} Settings */

const constants = internalBinding('zlib').constants();

const FORMATS = {
  zlib: { finish: 4, fullFlush: 3, lastFlush: 5 },
  Brotli: { finish: 2, fullFlush: 1, lastFlush: 3 },
  zstd: { finish: 2, fullFlush: 1, lastFlush: 2 },
};
/** @type {Record<string, number>} */
const LAST_PARAMETER = { BrotliCompress: 8, BrotliDecompress: 8, ZstdCompress: 402, ZstdDecompress: 100 };
const READS_WINDOW_FROM_HEADER = ['Inflate', 'Gunzip', 'Unzip'];

/** @template T @param {unknown} value @param {string} name @param {number} min @param {number} max @param {T} fallback */
function numberOr(value, name, min, max, fallback) {
  if (value === undefined || Number.isNaN(value)) return fallback;
  if (typeof value !== 'number') throw invalidArgType(name, 'number', value);
  if (!Number.isFinite(value)) throw outOfRange(name, 'a finite number', value);
  if (value < min || value > max) throw outOfRange(name, `>= ${min}${max < Infinity ? ` and <= ${max}` : ''}`, value);
  return Math.trunc(value);
}

/** @param {unknown} value @returns {Uint8Array | undefined} */
function asBytes(value) {
  if (isUint8Array(value)) return value;
  if (ArrayBuffer.isView(value)) return windowOn(value, 0, value.byteLength);
  return isAnyArrayBuffer(value) ? new Uint8Array(value) : undefined;
}

/** @param {unknown} value */
function dictionaryFrom(value) {
  if (value === undefined) return undefined;
  const bytes = asBytes(value);
  if (!bytes) throw invalidArgType('options.dictionary', ['Buffer', 'TypedArray', 'DataView', 'ArrayBuffer'], value);
  return require('buffer').Buffer.from(bytes);
}

/** @param {Mode} mode @param {Fields} options @returns {OpenArguments[1]} */
function zlibOptions(mode, { windowBits, level, memLevel, strategy }) {
  const isFromHeader = (windowBits ?? 0) === 0 && READS_WINDOW_FROM_HEADER.includes(mode);
  return {
    windowBits: isFromHeader ? 0 : numberOr(windowBits, 'options.windowBits', mode === 'Gzip' ? 9 : 8, 15, 15),
    level: numberOr(level, 'options.level', -1, 9, -1),
    memLevel: numberOr(memLevel, 'options.memLevel', 1, 9, 8),
    strategy: numberOr(strategy, 'options.strategy', 0, 4, 0),
    params: [],
  };
}

/** @param {Mode} mode @param {string} format @param {Fields} options @returns {OpenArguments[1]} */
function parameterOptions(mode, format, options) {
  const seen = new Set();
  const params = Object.entries(options.params ?? {}).map(([name, value]) => {
    const key = Number(name);
    if (!Number.isInteger(key) || key < 0 || key > LAST_PARAMETER[mode] || seen.has(key)) {
      const code = `ERR_${format.toUpperCase()}_INVALID_PARAM`;
      throw codedError(RangeError, code, `${name} is not a valid ${format} parameter`);
    }
    if (typeof value !== 'number' && typeof value !== 'boolean') {
      throw invalidArgType('options.params[key]', 'number', value);
    }
    seen.add(key);
    return { key, value: Number(value) | 0 };
  });
  const pledgedSrcSize = numberOr(options.pledgedSrcSize, 'options.pledgedSrcSize', 0, 2 ** 32 - 1, undefined);
  return { params, pledgedSrcSize };
}

/** @param {Mode} mode @param {unknown} given */
function settingsFor(mode, given) {
  const options = /** @type {Fields} */ (given || {});
  const format = mode.startsWith('Brotli') ? 'Brotli' : mode.startsWith('Zstd') ? 'zstd' : 'zlib';
  const { finish, fullFlush, lastFlush } = FORMATS[format];
  const native = format === 'zlib' ? zlibOptions(mode, options) : parameterOptions(mode, format, options);
  native.dictionary = dictionaryFrom(options.dictionary);
  return {
    mode,
    native,
    fullFlush,
    lastFlush,
    chunkSize: numberOr(options.chunkSize, 'options.chunkSize', 64, Infinity, constants.Z_DEFAULT_CHUNK),
    flush: numberOr(options.flush, 'options.flush', 0, lastFlush, 0),
    finishFlush: numberOr(options.finishFlush, 'options.finishFlush', 0, lastFlush, finish),
    maxOutputLength: numberOr(
      options.maxOutputLength,
      'options.maxOutputLength',
      1,
      Number.MAX_SAFE_INTEGER,
      kMaxLength,
    ),
    rejectsGarbage: Boolean(options.rejectGarbageAfterEnd),
  };
}

module.exports = { asBytes, constants, numberOr, settingsFor };
