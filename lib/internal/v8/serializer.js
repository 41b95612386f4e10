const { Buffer } = require('buffer');
const { viewOf } = require('internal/blob');
const { classOf } = require('internal/class_of');
const { codedError } = require('internal/errors');
const { isOutOfBounds } = require('internal/structured_clone');
const { ERROR_TAGS, ErrorTag, NODE_VIEWS, REGEXP_FLAGS, Tag, VERSION, VIEW_TAGS } = require('internal/v8/format');
const { kClone, kTransfer } = require('internal/webidl');

const INDEX = /^(0|[1-9]\d{0,9})$/;
const LONGEST_VARINT = 10;
const kIsHostObject = Symbol('kIsHostObject');

/** @param {string} key */
const isIndex = (key) => key.charCodeAt(0) <= 57 && INDEX.test(key) && Number(key) < 2 ** 32 - 1;

/** @param {object} value */
const showBriefly = (value) => `#<${value.constructor?.name ?? 'Object'}>`;

class Serializer {
  #bytes = Buffer.allocUnsafeSlow(64);
  #length = 0;
  /** @type {Map<object, number>} */
  #ids = new Map();
  /** @type {Map<object, number>} */
  #transferred = new Map();
  #viewsAreHostObjects = false;

  writeHeader() {
    this.#tagged(Tag.version, VERSION);
  }

  /** @param {unknown} value */
  writeValue(value) {
    this.#value(value);
    return true;
  }

  releaseBuffer() {
    const written = Buffer.from(this.#bytes.buffer.slice(0, this.#length));
    this.#length = 0;
    return written;
  }

  /** @param {number} id @param {object} buffer */
  transferArrayBuffer(id, buffer) {
    if (classOf(buffer) !== 'ArrayBuffer') {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'arrayBuffer must be an ArrayBuffer');
    }
    this.#transferred.set(buffer, id >>> 0);
  }

  /** @param {number} value */
  writeUint32(value) {
    this.#varint(value >>> 0);
  }

  /** @param {number} high @param {number} low */
  writeUint64(high, low) {
    let rest = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
    for (; rest > 0x7fn; rest >>= 7n) this.#byte(Number(rest & 0x7fn) | 0x80);
    this.#byte(Number(rest));
  }

  /** @param {number} value */
  writeDouble(value) {
    this.#reserve(8);
    this.#length = this.#bytes.writeDoubleLE(Number(value), this.#length);
  }

  /** @param {unknown} source */
  writeRawBytes(source) {
    if (!ArrayBuffer.isView(source)) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'source must be a TypedArray or a DataView');
    }
    this.#raw(source);
  }

  /** @param {unknown} flag */
  _setTreatArrayBufferViewsAsHostObjects(flag) {
    this.#viewsAreHostObjects = Boolean(flag);
  }

  /** @param {string} message */
  _getDataCloneError(message) {
    return new Error(message);
  }

  /** @param {object} value @param {string} kind */
  [kIsHostObject](value, kind) {
    return ArrayBuffer.isView(value) || (kind === 'Object' && (kClone in value || kTransfer in value));
  }

  /** @param {string} shown */
  #refusal(shown) {
    return this._getDataCloneError(`${shown} could not be cloned.`);
  }

  /** @param {number} count */
  #reserve(count) {
    if (this.#length + count <= this.#bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(this.#length * 2 + count);
    larger.set(this.#bytes);
    this.#bytes = larger;
  }

  /** @param {number} value */
  #byte(value) {
    this.#reserve(1);
    this.#bytes[this.#length++] = value;
  }

  /** @param {number} value */
  #varint(value) {
    this.#reserve(LONGEST_VARINT);
    let rest = value;
    for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) this.#bytes[this.#length++] = (rest % 0x80) | 0x80;
    this.#bytes[this.#length++] = rest;
  }

  /** @param {number} tag @param {number} value */
  #tagged(tag, value) {
    this.#byte(tag);
    this.#varint(value);
  }

  /** @param {object} source */
  #raw(source) {
    const bytes = /** @type {Uint8Array} */ (viewOf(source));
    this.#reserve(bytes.length);
    this.#bytes.set(bytes, this.#length);
    this.#length += bytes.length;
  }

  /** @param {string} text */
  #string(text) {
    const isWide = /[^\0-\xff]/.test(text);
    const size = isWide ? text.length * 2 : text.length;
    const sizeBytes = Math.ceil((32 - Math.clz32(size)) / 7);
    if (isWide && (this.#length + 1 + sizeBytes) % 2 === 1) this.#byte(Tag.padding);
    this.#tagged(isWide ? Tag.utf16 : Tag.latin1, size);
    this.#reserve(size);
    if (size > 0) this.#length += this.#bytes.write(text, this.#length, size, isWide ? 'utf16le' : 'latin1');
  }

  /** @param {bigint} value */
  #bigint(value) {
    const digits = value === 0n ? '' : (value < 0n ? -value : value).toString(16);
    const bytes = Buffer.from(digits.padStart(Math.ceil(digits.length / 16) * 16, '0'), 'hex');
    this.#varint(bytes.length * 2 + Number(value < 0n));
    this.#raw(bytes.reverse());
  }

  /** @param {number} tag @param {number} value */
  #double(tag, value) {
    this.#byte(tag);
    this.writeDouble(value);
  }

  /** @param {unknown} value */
  #value(value) {
    switch (typeof value) {
      case 'string':
        return this.#string(value);
      case 'number':
        if (!Object.is(value, value | 0)) return this.#double(Tag.double, value);
        return this.#tagged(Tag.int32, ((value << 1) ^ (value >> 31)) >>> 0);
      case 'boolean':
        return this.#byte(value ? Tag.true : Tag.false);
      case 'undefined':
        return this.#byte(Tag.undefined);
      case 'bigint':
        this.#byte(Tag.bigint);
        return this.#bigint(value);
      case 'object':
        return value === null ? this.#byte(Tag.null) : this.#object(value);
      default:
        throw this.#refusal(String(value));
    }
  }

  /** @param {object} value */
  #object(value) {
    const id = this.#ids.get(value);
    if (id !== undefined) return this.#tagged(Tag.reference, id);
    const kind = classOf(value);
    const isOwnView = ArrayBuffer.isView(value) && !this.#viewsAreHostObjects;
    // A view follows its buffer, and is numbered after it.
    if (isOwnView) this.#object(value.buffer);
    this.#ids.set(value, this.#ids.size);
    if (isOwnView) this.#view(value, /** @type {keyof typeof VIEW_TAGS} */ (kind));
    else if (this[kIsHostObject](value, kind)) this.#hostObject(value);
    else if (kind === 'Object' || value === process.env) {
      this.#byte(Tag.object);
      this.#tagged(Tag.objectEnd, this.#properties(value, Object.keys(value)));
    } else if (kind === 'Array') this.#array(/** @type {unknown[]} */ (value));
    else this.#builtIn(value, kind);
  }

  /** @param {object} value @param {string} kind */
  #builtIn(value, kind) {
    switch (kind) {
      case 'Date':
        return this.#double(Tag.date, Date.prototype.getTime.call(value));
      case 'Number':
        return this.#double(Tag.numberObject, Number.prototype.valueOf.call(value));
      case 'Boolean':
        return this.#byte(Boolean.prototype.valueOf.call(value) ? Tag.trueObject : Tag.falseObject);
      case 'BigInt':
        this.#byte(Tag.bigintObject);
        return this.#bigint(BigInt.prototype.valueOf.call(value));
      case 'String':
        this.#byte(Tag.stringObject);
        return this.#string(String.prototype.valueOf.call(value));
      case 'RegExp': {
        const { source, flags } = /** @type {RegExp} */ (value);
        this.#byte(Tag.regExp);
        this.#string(source);
        return this.#varint([...flags].reduce((bits, flag) => bits | (1 << REGEXP_FLAGS.indexOf(flag)), 0));
      }
      case 'Map':
        return this.#items(Tag.map, [...Map.prototype.entries.call(value)].flat(), Tag.mapEnd);
      case 'Set':
        return this.#items(Tag.set, [...Set.prototype.values.call(value)], Tag.setEnd);
      case 'ArrayBuffer':
        return this.#buffer(/** @type {ArrayBuffer} */ (value));
      case 'SharedArrayBuffer': {
        const getId = Reflect.get(this, '_getSharedArrayBufferId');
        if (typeof getId !== 'function') throw this.#refusal(showBriefly(value));
        return this.#tagged(Tag.sharedBuffer, Reflect.apply(getId, this, [value]) >>> 0);
      }
      case 'Error':
        return this.#error(/** @type {Error} */ (value));
      default:
        throw this.#refusal(kind === 'Proxy' ? '#<Object>' : showBriefly(value));
    }
  }

  /** @param {number} start @param {unknown[]} items @param {number} end */
  #items(start, items, end) {
    this.#byte(start);
    for (const item of items) this.#value(item);
    this.#tagged(end, items.length);
  }

  /** @param {object} object @param {string[]} keys @returns {number} how many a getter did not delete on the way */
  #properties(object, keys) {
    let count = 0;
    for (const key of keys) {
      if (!Object.hasOwn(object, key)) continue;
      const value = Reflect.get(object, key);
      this.#value(isIndex(key) ? Number(key) : key);
      this.#value(value);
      count++;
    }
    return count;
  }

  /** @param {unknown[]} array */
  #array(array) {
    const { length } = array;
    const keys = Object.keys(array);
    const isDense = length === 0 || keys[length - 1] === `${length - 1}`;
    this.#tagged(isDense ? Tag.denseArray : Tag.sparseArray, length);
    for (let index = 0; isDense && index < length; index++) this.#value(array[index]);
    const count = this.#properties(array, isDense ? keys.slice(length) : keys);
    this.#tagged(isDense ? Tag.denseArrayEnd : Tag.sparseArrayEnd, count);
    this.#varint(length);
  }

  /** @param {ArrayBuffer} buffer */
  #buffer(buffer) {
    const id = this.#transferred.get(buffer);
    if (id !== undefined) return this.#tagged(Tag.transferredBuffer, id);
    if (buffer.detached) throw this._getDataCloneError('An ArrayBuffer is detached and could not be cloned.');
    this.#tagged(buffer.resizable ? Tag.resizableBuffer : Tag.buffer, buffer.byteLength);
    if (buffer.resizable) this.#varint(buffer.maxByteLength);
    this.#raw(buffer);
  }

  /** @param {ArrayBufferView} view @param {keyof typeof VIEW_TAGS} kind */
  #view(view, kind) {
    if (isOutOfBounds(view)) throw this.#refusal('[object Object]');
    this.#tagged(Tag.view, VIEW_TAGS[kind]);
    this.#varint(view.byteOffset);
    const tracksLength = internalBinding('engine').tracksLength(view);
    this.#varint(tracksLength ? 0 : view.byteLength);
    const { resizable } = /** @type {ArrayBuffer} */ (view.buffer);
    this.#varint((resizable ? 2 : 0) | Number(tracksLength));
  }

  /** @param {Error} error */
  #error(error) {
    const { name, stack } = error;
    this.#byte(Tag.error);
    if (Object.hasOwn(ERROR_TAGS, name)) this.#byte(Reflect.get(ERROR_TAGS, name));
    const message = Object.getOwnPropertyDescriptor(error, 'message');
    const cause = Object.getOwnPropertyDescriptor(error, 'cause');
    /** @param {number} tag @param {unknown} value */
    const field = (tag, value) => {
      this.#byte(tag);
      this.#value(value);
    };
    if (message && 'value' in message) field(ErrorTag.message, `${message.value}`);
    if (typeof stack === 'string') field(ErrorTag.stack, stack);
    if (cause && 'value' in cause) field(ErrorTag.cause, cause.value);
    this.#byte(ErrorTag.end);
  }

  /** @param {object} value */
  #hostObject(value) {
    const write = Reflect.get(this, '_writeHostObject');
    if (typeof write !== 'function') throw this.#refusal(showBriefly(value));
    this.#byte(Tag.hostObject);
    Reflect.apply(write, this, [value]);
  }
}

class DefaultSerializer extends Serializer {
  constructor() {
    super();
    this._setTreatArrayBufferViewsAsHostObjects(true);
  }

  /** @param {ArrayBufferView} view */
  _writeHostObject(view) {
    const place = NODE_VIEWS.indexOf(view.constructor === Buffer ? 'Buffer' : classOf(view));
    if (place < 0) {
      throw this._getDataCloneError(`Unserializable host object: ${require('internal/util/inspect').inspect(view)}`);
    }
    this.writeUint32(place);
    this.writeUint32(view.byteLength);
    this.writeRawBytes(view);
  }
}

/** @param {unknown} value */
function serialize(value) {
  const serializer = new DefaultSerializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

module.exports = { DefaultSerializer, Serializer, kIsHostObject, serialize };
