const { invalidArgType } = require('internal/errors');
const { defineLazy } = require('internal/lazy');
const { validateUint32 } = require('internal/validators');
const { convert, convertSync } = require('internal/zlib/one_shot');
const { constants } = require('internal/zlib/settings');

/** @type {import('internal/zlib/settings').Mode[]} */
const MODES = [
  'Deflate',
  'Inflate',
  'Gzip',
  'Gunzip',
  'DeflateRaw',
  'InflateRaw',
  'Unzip',
  'BrotliCompress',
  'BrotliDecompress',
  'ZstdCompress',
  'ZstdDecompress',
];
const STATUSES = 'OK STREAM_END NEED_DICT ERRNO STREAM_ERROR DATA_ERROR MEM_ERROR BUF_ERROR VERSION_ERROR'.split(' ');

const streams = () => require('internal/zlib/streams');

/** @param {unknown} data @param {number} [value] */
function crc32(data, value = 0) {
  if (typeof data !== 'string' && !ArrayBuffer.isView(data)) {
    throw invalidArgType('data', ['Buffer', 'TypedArray', 'DataView', 'string'], data);
  }
  validateUint32(value, 'value');
  return internalBinding('zlib').crc32(data, value);
}

/** @typedef {import('internal/zlib/settings').Mode} Mode */
/** @typedef {Record<`create${Mode}`, (options?: unknown) => Stream>} Makers */

const zlib = /** @type {Makers & Fields & { constants: typeof constants }} */ (/** @type {Fields} */ ({ crc32 }));

for (const mode of MODES) {
  const name = mode[0].toLowerCase() + mode.slice(1);
  defineLazy(zlib, mode, () => streams().streamClass(mode));
  Object.assign(zlib, {
    [name]: (/** @type {unknown} */ data, /** @type {unknown} */ options, /** @type {unknown} */ callback) =>
      convert(mode, data, options, callback),
    [`${name}Sync`]: (/** @type {unknown} */ data, /** @type {unknown} */ options) => convertSync(mode, data, options),
    // Old programs call these with `new`, which an arrow function would refuse.
    [`create${mode}`]: function (/** @type {unknown} */ options) {
      return streams().createStream(mode, options);
    },
  });
}

/** @type {Record<string, string | number>} */
const codes = {};
for (const status of STATUSES) {
  codes[`Z_${status}`] = constants[`Z_${status}`];
  codes[constants[`Z_${status}`]] = `Z_${status}`;
}

Object.defineProperties(zlib, {
  constants: { value: Object.freeze(Object.setPrototypeOf(constants, null)), enumerable: true },
  codes: { value: Object.freeze(codes), enumerable: true },
});
for (const name of Object.keys(constants)) {
  if (!name.startsWith('BROTLI')) Object.defineProperty(zlib, name, { value: constants[name] });
}

module.exports = zlib;
