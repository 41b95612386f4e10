const { Buffer } = require('buffer');
const { classOf } = require('internal/class_of');
const { isAnyArrayBuffer, viewOf } = require('internal/crypto/shared');
const { invalidArgType, outOfRange } = require('internal/errors');
const { setImmediate } = require('internal/loop/immediates');
const { validateBoolean, validateFunction, validateNumber, validateObject } = require('internal/validators');

const { fill, uuid } = internalBinding('random');

const MAX_SIZE = 2 ** 31 - 1;
const INT_RANGE = 2 ** 48;
const WEB_QUOTA = 65_536;

/** @param {unknown} value @param {string} name @param {number} unit @param {number} max */
function toByteCount(value, name, unit, max) {
  validateNumber(value, name);
  const bytes = value * unit;
  if (!(bytes >= 0 && bytes <= max)) throw outOfRange(name, `>= 0 && <= ${max}`, bytes);
  return Math.trunc(bytes);
}

/** @param {number} size @param {Function} [callback] */
function randomBytes(size, callback) {
  const length = toByteCount(size, 'size', 1, MAX_SIZE);
  if (callback !== undefined) validateFunction(callback, 'callback');
  const bytes = Buffer.allocUnsafeSlow(length);
  fill(bytes);
  if (callback === undefined) return bytes;
  setImmediate(() => callback(null, bytes));
}

/** @param {unknown} buf */
function validateTarget(buf) {
  if (!ArrayBuffer.isView(buf) && !isAnyArrayBuffer(buf))
    throw invalidArgType('buf', ['ArrayBuffer', 'ArrayBufferView'], buf);
}

/** @param {ArrayBufferView & { BYTES_PER_ELEMENT?: number }} buf @param {number} [offset] @param {number} [size] both in elements */
function randomFillSync(buf, offset = 0, size = undefined) {
  validateTarget(buf);
  const unit = buf.BYTES_PER_ELEMENT ?? 1;
  const { byteLength } = buf;
  const start = toByteCount(offset, 'offset', unit, Math.min(byteLength, MAX_SIZE));
  const end = size === undefined ? byteLength : start + toByteCount(size, 'size', unit, MAX_SIZE);
  if (end > byteLength) throw outOfRange('size + offset', `<= ${byteLength}`, end);
  fill(end - start === byteLength ? buf : viewOf(buf).subarray(start, end));
  return buf;
}

/** @param {ArrayBufferView & { BYTES_PER_ELEMENT?: number }} buf @param {...unknown} rest an offset and a size, both optional, then the callback */
function randomFill(buf, ...rest) {
  validateTarget(buf);
  const position = typeof rest[0] === 'function' ? 0 : typeof rest[1] === 'function' ? 1 : 2;
  const callback = rest[position];
  validateFunction(callback, 'callback');
  randomFillSync(buf, .../** @type {number[]} */ (rest.slice(0, position)));
  setImmediate(() => callback(null, buf));
}

/** Filled for each draw, never ahead of it: a snapshot would repeat what waited here. */
const words = new Uint16Array(3);

/** Uniform: a draw from the uneven top of the range is thrown away. @param {number} range */
function below(range) {
  for (;;) {
    fill(words);
    const draw = words[0] * 2 ** 32 + words[1] * 2 ** 16 + words[2];
    if (draw < INT_RANGE - (INT_RANGE % range)) return draw % range;
  }
}

/** @param {...unknown} args a minimum, a maximum and a callback, of which the first and the last are optional */
function randomInt(...args) {
  const hasMin = args[1] !== undefined && typeof args[1] !== 'function';
  const [min, max, callback] = /** @type {[number, number, unknown]} */ (hasMin ? args : [0, args[0], args[1]]);
  if (callback !== undefined) validateFunction(callback, 'callback');
  if (!Number.isSafeInteger(min)) throw invalidArgType('min', 'a safe integer', min);
  if (!Number.isSafeInteger(max)) throw invalidArgType('max', 'a safe integer', max);
  if (max <= min) throw outOfRange('max', `greater than the value of "min" (${min})`, max);
  if (max - min >= INT_RANGE) throw outOfRange(hasMin ? 'max - min' : 'max', `<= ${INT_RANGE - 1}`, max - min);
  const value = min + below(max - min);
  if (callback === undefined) return value;
  process.nextTick(callback, undefined, value);
}

/** @param {{ disableEntropyCache?: boolean }} [options] */
function randomUUID(options) {
  if (options !== undefined) {
    validateObject(options, 'options');
    if (options.disableEntropyCache !== undefined)
      validateBoolean(options.disableEntropyCache, 'options.disableEntropyCache');
  }
  return uuid();
}

/** @param {{ disableEntropyCache?: boolean }} [options] */
function randomUUIDv7(options) {
  const time = Date.now().toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID(options).slice(15)}`;
}

/** @param {ArrayBufferView} array */
function getRandomValues(array) {
  const isIntegers = /^(Big)?(Int|Uint)\d/.test(classOf(array));
  if (isIntegers && array.byteLength <= WEB_QUOTA) {
    fill(array);
    return array;
  }
  const { DOMException } = require('internal/dom_exception');
  throw isIntegers
    ? new DOMException('The requested length exceeds 65,536 bytes', 'QuotaExceededError')
    : new DOMException('The data argument must be an integer-type TypedArray', 'TypeMismatchError');
}

module.exports = { getRandomValues, randomBytes, randomFill, randomFillSync, randomInt, randomUUID, randomUUIDv7 };
