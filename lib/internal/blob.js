const { Buffer } = require('buffer');
const { classOf } = require('internal/class_of');
const { invalidArgType, invalidArgValue, invalidState, invalidThis, missingArgs } = require('internal/errors');
const { defineInterface, kClone, toDictionary, toUSVString } = require('internal/webidl');

/**
 * A run of a blob's bytes: in memory, where nothing changes it, or read on demand from a source such as a file.
 * @typedef {{ length: number, subarray(start: number, end: number): Part, read(): Promise<Uint8Array> }} LazyPart
 * @typedef {Uint8Array | LazyPart} Part
 */

const STREAM_CHUNK_BYTES = 64 * 1024;

/** @type {(value: unknown) => value is Blob} */
let isBlob;
/** @type {(blob: unknown) => { parts: Part[], size: number, type: string }} */
let contentsOf;

/** A view of what the web calls a BufferSource, or undefined for any other value. @param {unknown} value */
function viewOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return /ArrayBuffer$/.test(classOf(value)) ? new Uint8Array(/** @type {ArrayBuffer} */ (value)) : undefined;
}

/** @param {Uint8Array[]} chunks @returns {Uint8Array<ArrayBuffer>} a copy with a buffer of its own */
function joinBytes(chunks) {
  const joined = new Uint8Array(chunks.reduce((total, chunk) => total + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** @type {{ decode(bytes: Uint8Array): string } | undefined} */
let decoder;

/** @param {Uint8Array} bytes @returns {string} without a leading byte order mark */
function decodeText(bytes) {
  decoder ??= new (require('internal/encoding').TextDecoder)();
  return decoder.decode(bytes);
}

/** @param {unknown} type */
function normalizeType(type) {
  const text = `${type}`;
  return /[^\x20-\x7e]/.test(text) ? '' : text.toLowerCase();
}

/** @param {unknown} source @param {boolean} hasNativeEndings @returns {Part[]} */
function partsOf(source, hasNativeEndings) {
  if (isBlob(source)) return contentsOf(source).parts;
  const view = viewOf(source);
  if (view !== undefined) return [new Uint8Array(view)];
  const text = `${source}`;
  return [Buffer.from(hasNativeEndings ? text.replace(/\r?\n/g, process.platform === 'win32' ? '\r\n' : '\n') : text)];
}

/** @param {Part} part */
const load = (part) => ('read' in part ? part.read() : part);

/** @param {unknown} blob */
const readAll = async (blob) => joinBytes(await Promise.all(contentsOf(blob).parts.map(load)));

/** @param {unknown} position @param {number} size */
function clampPosition(position, size) {
  const whole = Math.trunc(Number(position)) || 0;
  return whole < 0 ? Math.max(size + whole, 0) : Math.min(whole, size);
}

class Blob {
  #contents;

  static {
    isBlob = (value) => typeof value === 'object' && value !== null && #contents in value;
    contentsOf = (blob) => {
      if (!isBlob(blob)) throw invalidThis('Blob');
      return /** @type {Blob} */ (blob).#contents;
    };
  }

  /** @param {Iterable<unknown>} [sources] @param {unknown} [options] */
  constructor(sources = [], options = undefined) {
    if (typeof sources !== 'object' || typeof sources?.[Symbol.iterator] !== 'function') {
      throw invalidArgType('sources', 'a sequence', sources);
    }
    const { endings = 'transparent', type = '' } = toDictionary(options, 'options');
    if (!['transparent', 'native'].includes(`${endings}`)) throw invalidArgValue('options.endings', endings);
    const parts = Array.from(sources).flatMap((source) => partsOf(source, `${endings}` === 'native'));
    this.#contents = { parts, size: parts.reduce((total, part) => total + part.length, 0), type: normalizeType(type) };
  }

  get size() {
    return contentsOf(this).size;
  }

  get type() {
    return contentsOf(this).type;
  }

  slice(start = 0, end = contentsOf(this).size, type = '') {
    const { parts, size } = contentsOf(this);
    let from = clampPosition(start, size);
    let to = clampPosition(end, size);
    const kept = [];
    for (const part of parts) {
      if (from < to && from < part.length && to > 0)
        kept.push(part.subarray(Math.max(from, 0), Math.min(to, part.length)));
      from -= part.length;
      to -= part.length;
    }
    return blobOfParts(kept, type);
  }

  async arrayBuffer() {
    return (await readAll(this)).buffer;
  }

  async text() {
    return decodeText(await readAll(this));
  }

  bytes() {
    return readAll(this);
  }

  stream() {
    const { parts } = contentsOf(this);
    let index = 0;
    let offset = 0;
    return new (require('internal/webstreams/core').ReadableStream)({
      type: 'bytes',
      async pull(controller) {
        while (index < parts.length) {
          const end = Math.min(offset + STREAM_CHUNK_BYTES, parts[index].length);
          const chunk = await load(parts[index].subarray(offset, end));
          offset = end < parts[index].length ? end : 0;
          if (offset === 0) index++;
          if (chunk.length > 0) return controller.enqueue(new Uint8Array(chunk));
        }
        controller.close();
        controller.byobRequest?.respond(0);
      },
    });
  }

  /** @returns {Blob} */
  [kClone]() {
    const { parts, type } = contentsOf(this);
    if (parts.some((part) => 'read' in part)) throw invalidState('File-backed Blobs are not cloneable', TypeError);
    return blobOfParts(parts, type);
  }
}

class File extends Blob {
  #name;
  #lastModified;

  /** @param {Iterable<unknown>} sources @param {unknown} name @param {Options} [options] */
  constructor(sources, name, options = undefined) {
    if (arguments.length < 2) throw missingArgs('fileBits', 'fileName');
    super(sources, options);
    const lastModified = options?.lastModified;
    this.#name = toUSVString(name);
    this.#lastModified = lastModified === undefined ? Date.now() : +(/** @type {number} */ (lastModified)) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }

  [kClone]() {
    return new File([super[kClone]()], this.#name, { type: this.type, lastModified: this.#lastModified });
  }
}

defineInterface(Blob, ['size', 'type']);
defineInterface(File, ['size', 'type', 'name', 'lastModified']);

/** A blob that takes `parts` as they are, with no copy. @param {Part[]} parts @param {unknown} [type] */
function blobOfParts(parts, type = '') {
  const blob = new Blob([], { type });
  Object.assign(contentsOf(blob), { parts, size: parts.reduce((total, part) => total + part.length, 0) });
  return blob;
}

/** What `URL.createObjectURL` has registered, by URL. @type {Map<string, Blob>} */
const objectUrls = new Map();

/** @param {unknown} url */
function resolveObjectURL(url) {
  const blob = objectUrls.get(`${url}`.replace(/[?#].*/s, ''));
  return blob?.slice(0, blob.size, blob.type);
}

module.exports = {
  Blob,
  File,
  blobOfParts,
  contentsOf,
  decodeText,
  isBlob,
  joinBytes,
  objectUrls,
  partsOfBlob: (/** @type {Blob} */ blob) => contentsOf(blob[kClone]()).parts,
  resolveObjectURL,
  viewOf,
};
