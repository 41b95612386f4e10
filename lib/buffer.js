const { Bytes, MAX_LENGTH, MAX_STRING_LENGTH } = require('internal/buffer/bytes');
const { methods } = require('internal/buffer/methods');
const { numberMethods } = require('internal/buffer/numbers');
const { allocate, statics } = require('internal/buffer/statics');
const { defineLazyExports } = require('internal/lazy');

/** @typedef {unknown} Buffer */

/** Programs call it with and without `new`, so it cannot be a class. */
const Buffer = /** @type {BufferClass} */ (
  /** @type {Function} */ (
    function Buffer(
      /** @type {unknown} */ value,
      /** @type {unknown} */ encodingOrOffset,
      /** @type {unknown} */ length,
    ) {
      require('internal/buffer/extras').warnOfConstructor(Buffer);
      if (typeof value !== 'number')
        return statics.from(/** @type {Parameters<typeof statics.from>[0]} */ (value), encodingOrOffset, length);
      if (typeof encodingOrOffset === 'string')
        throw require('internal/errors').invalidArgType('string', 'string', value);
      return allocate(value);
    }
  )
);
Buffer.prototype = /** @type {NodeBuffer} */ (Bytes.prototype);
Object.assign(Buffer, statics);
Object.setPrototypeOf(Buffer, Uint8Array);
Object.defineProperty(Buffer, Symbol.species, { value: Bytes, configurable: true });

Object.assign(Bytes.prototype, numberMethods, methods, {
  constructor: Buffer,
  [Symbol.for('nodejs.util.inspect.custom')]: methods.inspect,
});
Object.defineProperties(Bytes.prototype, {
  parent: {
    enumerable: true,
    get() {
      return this instanceof Bytes ? this.buffer : undefined;
    },
  },
  offset: {
    enumerable: true,
    get() {
      return this instanceof Bytes ? this.byteOffset : undefined;
    },
  },
});

let hasWarnedOfSlowBuffer = false;

const SlowBuffer = function SlowBuffer(/** @type {unknown} */ size) {
  if (!hasWarnedOfSlowBuffer) {
    hasWarnedOfSlowBuffer = true;
    const message = 'SlowBuffer() is deprecated. Please use Buffer.allocUnsafeSlow()';
    process.emitWarning(message, 'DeprecationWarning', 'DEP0030');
  }
  return allocate(size);
};
Object.setPrototypeOf(SlowBuffer.prototype, Uint8Array.prototype);
Object.setPrototypeOf(SlowBuffer, Uint8Array);

let inspectMaxBytes = 50;

module.exports = {
  Buffer,
  SlowBuffer,
  kMaxLength: MAX_LENGTH,
  kStringMaxLength: MAX_STRING_LENGTH,
  constants: Object.freeze({ MAX_LENGTH, MAX_STRING_LENGTH }),
  get INSPECT_MAX_BYTES() {
    return inspectMaxBytes;
  },
  set INSPECT_MAX_BYTES(value) {
    void require('internal/validators').validateNumber(value, 'INSPECT_MAX_BYTES', 0);
    inspectMaxBytes = value;
  },
};

/** @type {Record<string, string[]>} */
const LAZY_EXPORTS = {
  'internal/buffer/extras': ['transcode', 'isUtf8', 'isAscii', 'btoa', 'atob'],
  'internal/blob': ['Blob', 'resolveObjectURL', 'File'],
};
defineLazyExports(module.exports, LAZY_EXPORTS, () => true);
