const { Buffer } = require('buffer');
const { codedError, invalidArgType } = require('internal/errors');
const { failure } = require('internal/http2/errors');
const { MAX_WINDOW, wordAt, words } = require('internal/http2/frames');
const { validateObject } = require('internal/validators');

const MAX_WORD = 2 ** 32 - 1;
const ENTRY_BYTES = 6;

/** Each one's number and range. One with no range is a boolean. @type {Record<string, [id: number, min?: number, max?: number]>} */
const KNOWN = {
  headerTableSize: [1, 0, MAX_WORD],
  enablePush: [2],
  maxConcurrentStreams: [3, 0, MAX_WORD],
  initialWindowSize: [4, 0, MAX_WINDOW],
  maxFrameSize: [5, 16_384, 2 ** 24 - 1],
  maxHeaderListSize: [6, 0, MAX_WORD],
  enableConnectProtocol: [8],
};

const getDefaultSettings = () => ({
  __proto__: null,
  headerTableSize: 4096,
  enablePush: true,
  initialWindowSize: 65_535,
  maxFrameSize: 16_384,
  maxConcurrentStreams: MAX_WORD,
  maxHeaderSize: 65_535,
  maxHeaderListSize: 65_535,
  enableConnectProtocol: false,
});

/** @typedef {ReturnType<typeof getDefaultSettings>} Settings */
/** @typedef {Record<string, unknown> & { customSettings?: Record<string, number> }} Changes */

/** @param {string} name @param {unknown} value @param {number} [min] @param {number} [max] */
function check(name, value, min, max = 0) {
  const isBoolean = min === undefined;
  if (isBoolean ? typeof value === 'boolean' : typeof value === 'number' && value >= min && value <= max) return;
  const message = `Invalid value for setting "${name}": ${value}`;
  throw codedError(isBoolean ? TypeError : RangeError, 'ERR_HTTP2_INVALID_SETTING_VALUE', message);
}

/** @param {Changes} changes */
function validateSettings(changes) {
  if (changes.maxHeaderSize !== undefined) check('maxHeaderSize', changes.maxHeaderSize, 0, MAX_WORD);
  for (const [name, [, min, max]] of Object.entries(KNOWN)) {
    if (changes[name] !== undefined) check(name, changes[name], min, max);
  }
  for (const [id, value] of Object.entries(changes.customSettings ?? {})) {
    check('customSettings:id', Number(id), 0, 0xffff);
    check('customSettings:value', value, 0, MAX_WORD);
  }
}

/** @param {Changes} [changes] @returns {Uint8Array} */
function getPackedSettings(changes = {}) {
  validateObject(changes, 'settings');
  validateSettings(changes);
  /** @type {Changes} */
  const named = { ...changes, maxHeaderListSize: changes.maxHeaderSize ?? changes.maxHeaderListSize };
  const entries = [
    ...Object.keys(KNOWN).flatMap((name) => (named[name] === undefined ? [] : [[KNOWN[name][0], named[name]]])),
    ...Object.entries(changes.customSettings ?? {}),
  ];
  return Buffer.concat(entries.map(([id, value]) => words(Number(id), Number(value)).subarray(2)));
}

/** @param {unknown} packed @param {{ validate?: boolean }} [options] */
function getUnpackedSettings(packed, options) {
  if (!ArrayBuffer.isView(packed) || !('length' in packed))
    throw invalidArgType('buf', ['Buffer', 'TypedArray'], packed);
  const bytes = Uint8Array.from(/** @type {Uint8Array} */ (packed));
  if (bytes.length % ENTRY_BYTES !== 0) throw failure('INVALID_PACKED_SETTINGS_LENGTH');
  /** @type {Changes} */
  const changes = {};
  for (let at = 0; at < bytes.length; at += ENTRY_BYTES) {
    const id = wordAt(bytes, at) >>> 16;
    const value = wordAt(bytes, at + 2);
    const name = Object.keys(KNOWN).find((each) => KNOWN[each][0] === id);
    if (name === undefined) changes.customSettings = { ...changes.customSettings, [id]: value };
    else changes[name] = KNOWN[name].length === 1 ? value !== 0 : value;
    if (name === 'maxHeaderListSize') changes.maxHeaderSize = value;
  }
  if (options?.validate) validateSettings(changes);
  return changes;
}

module.exports = { getDefaultSettings, getPackedSettings, getUnpackedSettings };
