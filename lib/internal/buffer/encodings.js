/** @typedef {'utf8' | 'utf16le' | 'latin1' | 'ascii' | 'base64' | 'base64url' | 'hex'} Encoding */

/** @type {Record<string, Encoding | undefined>} */
const ENCODINGS = /** @type {Record<string, Encoding | undefined>} */ (
  /** @type {object} */ ({
    __proto__: null,
    utf8: 'utf8',
    'utf-8': 'utf8',
    utf16le: 'utf16le',
    'utf-16le': 'utf16le',
    ucs2: 'utf16le',
    'ucs-2': 'utf16le',
    latin1: 'latin1',
    binary: 'latin1',
    ascii: 'ascii',
    base64: 'base64',
    base64url: 'base64url',
    hex: 'hex',
  })
);

/**
 * The usual name of an encoding, or undefined if there is none such. Nothing at all means UTF-8.
 * @param {unknown} name
 * @returns {Encoding | undefined}
 */
function normalizeEncoding(name) {
  if (name === undefined || name === null || name === '') return 'utf8';
  return typeof name === 'string' ? (ENCODINGS[name] ?? ENCODINGS[name.toLowerCase()]) : undefined;
}

/**
 * The same for a Buffer's methods, which turn their argument into a string and refuse what they do not know.
 * @param {unknown} name
 * @returns {Encoding}
 */
function requireEncoding(name) {
  if (name === undefined) return 'utf8';
  const text = `${name}`;
  const encoding = ENCODINGS[text] ?? ENCODINGS[text.toLowerCase()];
  if (encoding === undefined) throw require('internal/errors').unknownEncoding(text);
  return encoding;
}

module.exports = { normalizeEncoding, requireEncoding };
