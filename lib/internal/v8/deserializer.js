const { Buffer } = require('buffer');
const { classOf } = require('internal/class_of');
const { codedError, errorNamed } = require('internal/errors');
const { ERROR_TAGS, ErrorTag, NODE_VIEWS, REGEXP_FLAGS, Tag, VERSION, VIEW_TAGS } = require('internal/v8/format');
const { defineHidden } = require('internal/webidl');

const OLDEST_VERSION = 13;
/** From this version on, a view ends with flags, of which the first says that it follows its buffer's length. */
const VIEW_FLAGS_VERSION = 14;

const damaged = () => new Error('Unable to deserialize cloned data.');

/** @param {Record<string, number>} tags @param {number} tag */
const nameIn = (tags, tag) => Object.keys(tags).find((name) => tags[name] === tag);

/** @param {string | undefined} name @param {ArrayBufferLike} buffer @param {number} offset @param {number} [size] in bytes */
function viewNamed(name, buffer, offset, size) {
  const Class = name && Reflect.get(globalThis, name);
  const length = size === undefined ? undefined : size / (Class?.BYTES_PER_ELEMENT ?? 1);
  if (!Class || !Number.isInteger(length ?? 0) || offset + (size ?? 0) > buffer.byteLength) throw damaged();
  return new Class(buffer, offset, length);
}

class Deserializer {
  #bytes;
  #at = 0;
  #version = 0;
  /** @type {unknown[]} */
  #objects = [];
  /** @type {Map<number, object>} */
  #transferred = new Map();

  /** @param {unknown} buffer */
  constructor(buffer) {
    if (!ArrayBuffer.isView(buffer)) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'buffer must be a TypedArray or a DataView');
    }
    this.buffer = buffer;
    this.#bytes = Buffer.from(buffer.buffer, buffer.byteOffset, buffer.byteLength);
  }

  readHeader() {
    if (this.#bytes[this.#at] === Tag.version) {
      this.#at++;
      this.#version = this.#varint();
    }
    if (this.#version >= OLDEST_VERSION && this.#version <= VERSION) return true;
    throw new Error('Unable to deserialize cloned data due to invalid or unsupported version.');
  }

  getWireFormatVersion() {
    return this.#version;
  }

  /** @returns {unknown} */
  readValue() {
    const value = this.#value();
    return typeof value === 'object' && classOf(value).endsWith('ArrayBuffer') && this.#takes(Tag.view)
      ? this.#view(/** @type {ArrayBuffer} */ (value))
      : value;
  }

  /** @param {number} id @param {object} buffer */
  transferArrayBuffer(id, buffer) {
    if (!classOf(buffer).endsWith('ArrayBuffer')) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'arrayBuffer must be an ArrayBuffer or SharedArrayBuffer');
    }
    this.#transferred.set(id >>> 0, buffer);
  }

  readUint32() {
    this.#need(1, 'ReadUint32');
    return this.#varint() >>> 0;
  }

  readUint64() {
    let value = 0n;
    for (let shift = 0n, byte = 0x80; byte >= 0x80; shift += 7n) {
      this.#need(1, 'ReadUint64');
      byte = this.#bytes[this.#at++];
      if (shift < 64n) value |= BigInt(byte & 0x7f) << shift;
    }
    return [Number((value >> 32n) & 0xffffffffn), Number(value & 0xffffffffn)];
  }

  readDouble() {
    this.#need(8, 'ReadDouble');
    return this.#double();
  }

  /** @param {number} length */
  readRawBytes(length) {
    this.#need(length, 'ReadRawBytes');
    return this.#raw(length);
  }

  /** @param {number} count @param {string} [step] that a program asked for by itself */
  #need(count, step) {
    if (count >= 0 && this.#at + count <= this.#bytes.length) return;
    throw step === undefined ? damaged() : new Error(`${step}() failed`);
  }

  #byte() {
    this.#need(1);
    return this.#bytes[this.#at++];
  }

  #varint() {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      byte = this.#byte();
      value += (byte & 0x7f) * scale;
      if (scale > 2 ** 63) throw damaged();
    }
    return value;
  }

  #double() {
    return this.#raw(8).readDoubleLE(0);
  }

  /** @param {number} length */
  #raw(length) {
    this.#need(length);
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  /** @param {string} encoding @returns {string} */
  #text(encoding) {
    const length = this.#varint();
    this.#need(length);
    this.#at += length;
    return this.#bytes.toString(encoding, this.#at - length, this.#at);
  }

  #string() {
    const text = this.#value();
    if (typeof text !== 'string') throw damaged();
    return text;
  }

  #bigint() {
    const header = this.#varint();
    const digits = Buffer.from(this.#raw(Math.floor(header / 2))).reverse();
    return BigInt(`0x0${digits.toString('hex')}`) * (header % 2 === 1 ? -1n : 1n);
  }

  /** Passes the next tag, if it is this one. @param {number} tag */
  #takes(tag) {
    while (this.#bytes[this.#at] === Tag.padding) this.#at++;
    if (this.#bytes[this.#at] !== tag) return false;
    this.#at++;
    return true;
  }

  /** @param {number} count that the data must state next */
  #confirm(count) {
    if (this.#varint() !== count) throw damaged();
  }

  /** @template T @param {T} object */
  #numbered(object) {
    this.#objects.push(object);
    return object;
  }

  /** @returns {unknown} */
  #value() {
    const tag = this.#byte();
    switch (tag) {
      case Tag.latin1:
        return this.#text('latin1');
      case Tag.int32: {
        const zigzag = this.#varint();
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
      case Tag.object:
        return this.#properties(this.#numbered({}), Tag.objectEnd);
      case Tag.denseArray:
      case Tag.sparseArray:
        return this.#array(tag === Tag.denseArray);
      case Tag.double:
        return this.#double();
      case Tag.true:
      case Tag.false:
        return tag === Tag.true;
      case Tag.null:
        return null;
      case Tag.undefined:
        return undefined;
      case Tag.padding:
        while (this.#bytes[this.#at] === Tag.padding) this.#at++;
        return this.#value();
      case Tag.utf16:
        return this.#text('utf16le');
      case Tag.utf8:
        return this.#text('utf8');
      case Tag.uint32:
        return this.#varint() >>> 0;
      case Tag.bigint:
        return this.#bigint();
      case Tag.reference:
        return this.#objects[this.#varint()] ?? this.#fail();
      case Tag.map:
      case Tag.set:
        return this.#collection(tag === Tag.map);
      case Tag.error:
        return this.#error();
      case Tag.hostObject:
        return this.#hostObject();
      default:
        return this.#numbered(this.#leaf(tag));
    }
  }

  /** @returns {never} */
  #fail() {
    throw damaged();
  }

  /** An object that holds no other. @param {number} tag */
  #leaf(tag) {
    switch (tag) {
      case Tag.date:
        return new Date(this.#double());
      case Tag.trueObject:
      case Tag.falseObject:
        return Object(tag === Tag.trueObject);
      case Tag.numberObject:
        return Object(this.#double());
      case Tag.bigintObject:
        return Object(this.#bigint());
      case Tag.stringObject:
        return Object(this.#string());
      case Tag.regExp: {
        const source = this.#string();
        const bits = this.#varint();
        return new RegExp(source, [...REGEXP_FLAGS].filter((_, place) => bits & (1 << place)).join(''));
      }
      case Tag.buffer:
      case Tag.resizableBuffer: {
        const length = this.#varint();
        const options = tag === Tag.buffer ? undefined : { maxByteLength: this.#varint() };
        const bytes = this.#raw(length);
        const buffer = new ArrayBuffer(length, options);
        new Uint8Array(buffer).set(bytes);
        return buffer;
      }
      case Tag.sharedBuffer:
      case Tag.transferredBuffer:
        return this.#transferred.get(this.#varint()) ?? this.#fail();
      default:
        throw damaged();
    }
  }

  /** @template {object} T @param {T} target @param {number} end */
  #properties(target, end) {
    let count = 0;
    for (; !this.#takes(end); count++) {
      const key = this.#value();
      if (typeof key !== 'string' && typeof key !== 'number') throw damaged();
      const value = this.readValue();
      // Assignment would run an inherited setter, such as that of `__proto__`.
      if (!(key in target)) Reflect.set(target, key, value);
      else if (!Reflect.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true })) {
        throw damaged();
      }
    }
    this.#confirm(count);
    return target;
  }

  /** @param {boolean} isDense */
  #array(isDense) {
    const length = this.#varint();
    /** @type {unknown[]} */
    const array = this.#numbered([]);
    for (let index = 0; isDense && index < length; index++) if (!this.#takes(Tag.hole)) array[index] = this.readValue();
    this.#properties(array, isDense ? Tag.denseArrayEnd : Tag.sparseArrayEnd);
    this.#confirm(length);
    array.length = length;
    return array;
  }

  /** @param {boolean} isMap */
  #collection(isMap) {
    const collection = this.#numbered(isMap ? new Map() : new Set());
    let count = 0;
    for (; !this.#takes(isMap ? Tag.mapEnd : Tag.setEnd); count += isMap ? 2 : 1) {
      if (collection instanceof Map) collection.set(this.readValue(), this.readValue());
      else collection.add(this.readValue());
    }
    this.#confirm(count);
    return collection;
  }

  /** @param {ArrayBuffer} buffer */
  #view(buffer) {
    const name = nameIn(VIEW_TAGS, this.#varint());
    const offset = this.#varint();
    const size = this.#varint();
    const tracksLength = this.#version >= VIEW_FLAGS_VERSION && this.#varint() & 1;
    return this.#numbered(viewNamed(name, buffer, offset, tracksLength ? undefined : size));
  }

  #error() {
    const name = nameIn(ERROR_TAGS, this.#bytes[this.#at]);
    if (name !== undefined) this.#at++;
    const error = this.#numbered(errorNamed(name ?? 'Error', ''));
    Reflect.deleteProperty(error, 'message');
    error.stack = undefined;
    for (let tag = this.#byte(); tag !== ErrorTag.end; tag = this.#byte()) {
      const field = nameIn(ErrorTag, tag) ?? this.#fail();
      defineHidden(error, field, field === 'cause' ? this.readValue() : this.#string());
    }
    return error;
  }

  #hostObject() {
    const read = Reflect.get(this, '_readHostObject');
    if (typeof read !== 'function') throw damaged();
    const id = this.#objects.push(undefined) - 1;
    const object = Reflect.apply(read, this, []);
    if (Object(object) !== object) throw new TypeError('readHostObject must return an object');
    this.#objects[id] = object;
    return object;
  }
}

class DefaultDeserializer extends Deserializer {
  _readHostObject() {
    const name = NODE_VIEWS[this.readUint32()];
    const bytes = this.readRawBytes(this.readUint32());
    return name === 'Buffer' ? bytes : viewNamed(name, new Uint8Array(bytes).buffer, 0, bytes.length);
  }
}

/** @param {unknown} buffer */
function deserialize(buffer) {
  const deserializer = new DefaultDeserializer(buffer);
  deserializer.readHeader();
  return deserializer.readValue();
}

module.exports = { DefaultDeserializer, Deserializer, deserialize };
