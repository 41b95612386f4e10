// The operations that move bytes. Each returns a plan: see `plan.js`.

const { checkAborted, isUtf8, toDescriptor, toFile, toFlags, toMode, toOptions } = require('internal/fs/arguments');
const { answeringLate, call, result, runSync, start } = require('internal/fs/plan');
const {
  validateBoolean,
  validateBuffer,
  validateInt32,
  validateInteger,
  validateObject,
} = require('internal/validators');

const binding = internalBinding('fs');
const errors = () => require('internal/errors');

/** @typedef {import('internal/fs/plan').Plan} Plan */
/** @typedef {import('internal/fs/plan').Steps} Steps */

const CURRENT = -1;
const BUFFER_TYPES = ['Buffer', 'TypedArray', 'DataView'];

/** @param {ArrayBufferView} view */
const bytesOf = (view, offset = 0, length = view.byteLength) =>
  new Uint8Array(view.buffer, view.byteOffset + offset, length);

/** @param {string} text @param {unknown} encoding @returns {string | Uint8Array} */
const encode = (text, encoding) =>
  !encoding || isUtf8(encoding) ? text : require('buffer').Buffer.from(text, encoding);

/** @param {unknown} position @param {number} length */
function toReadPosition(position, length) {
  if (position === undefined || position === null) return CURRENT;
  if (typeof position === 'number') validateInteger(position, 'position', -1);
  else if (typeof position === 'bigint') {
    const last = 2n ** 63n - 1n - BigInt(length);
    if (position < -1n || position > last) throw errors().outOfRange('position', `>= -1 && <= ${last}`, position);
  } else throw errors().invalidArgType('position', ['integer', 'bigint'], position);
  // The largest double below 2 ** 63, which rounding must not pass.
  return Math.min(Number(position), 2 ** 63 - 1024);
}

/** @param {unknown} position */
const toLoosePosition = (position) =>
  typeof position === 'number' || typeof position === 'bigint' ? Number(position) : CURRENT;

/** @param {number} fd @param {Uint8Array} into @param {number} position @returns {Plan} */
const readInto = (fd, into, position) => ({
  now: () => binding.read(fd, into, position),
  later(done) {
    const keep = (/** @type {Uint8Array} */ chunk) => {
      into.set(chunk);
      return chunk.length;
    };
    try {
      const mayWait = binding.mayWait(fd);
      start(
        mayWait ? call(binding.readChunk, [fd, into.length, position], keep) : result(binding.read(fd, into, position)),
        done,
      );
    } catch (error) {
      start(result(), () => done(error));
    }
  },
});

/** @param {unknown} fd @param {unknown} buffer @param {unknown} offset @param {unknown} length @param {unknown} position @returns {Plan} */
function read(fd, buffer, offset, length, position) {
  validateBuffer(buffer);
  const from = offset ?? 0;
  validateInteger(from, 'offset', 0);
  const count = /** @type {number} */ (length) | 0;
  const at = toReadPosition(position, count);
  if (count === 0) return result(0);
  if (buffer.byteLength === 0) throw errors().invalidArgValue('buffer', buffer, 'is empty and cannot be written');
  if (count < 0) throw errors().outOfRange('length', '>= 0', count);
  if (from + count > buffer.byteLength) throw errors().outOfRange('length', `<= ${buffer.byteLength - from}`, count);
  return readInto(toDescriptor(fd), bytesOf(buffer, from, count), at);
}

/** @param {unknown} fd @param {unknown} buffer @param {unknown} options */
function readWithOptions(fd, buffer, options) {
  if (options !== undefined) validateObject(options, 'options', { nullable: true });
  validateBuffer(buffer);
  const {
    offset = 0,
    length = buffer.byteLength - offset,
    position,
  } = /** @type {{ offset?: number, length?: unknown, position?: unknown }} */ (options ?? {});
  return read(fd, buffer, offset, length, position);
}

/**
 * @param {unknown} fd
 * @param {unknown} data
 * @param {unknown} [offset] or options, or for a string its position
 * @param {unknown} [length] for a string its encoding
 * @param {unknown} [position]
 * @returns {Plan}
 */
function write(fd, data, offset, length, position) {
  if (typeof data === 'string') {
    const isHex = require('internal/buffer/encodings').normalizeEncoding(length) === 'hex';
    if (isHex && data.length % 2 !== 0)
      throw errors().invalidArgValue('encoding', length, `is invalid for data of length ${data.length}`);
    const encoding = require('internal/buffer/encodings').normalizeEncoding(length);
    return call(binding.write, [toDescriptor(fd), encode(data, encoding), toLoosePosition(offset)]);
  }
  if (!ArrayBuffer.isView(data)) throw errors().invalidArgType('buffer', ['string', ...BUFFER_TYPES], data);
  if (typeof offset === 'object' && offset !== null)
    return write(
      fd,
      data,
      /** @type {Fields} */ (offset).offset === undefined ? 0 : toOffset(/** @type {Fields} */ (offset).offset),
      /** @type {Fields} */ (offset).length,
      /** @type {Fields} */ (offset).position,
    );
  const from = toOffset(offset);
  const size = data.byteLength;
  if (from > size) throw errors().outOfRange('offset', `<= ${size}`, from);
  const count = typeof length === 'number' ? length : size - from;
  if (count > size - from) throw errors().outOfRange('length', `<= ${size - from}`, count);
  if (count < 0) throw errors().outOfRange('length', '>= 0', count);
  validateInt32(count, 'length', 0);
  const bytes = count === size ? data : bytesOf(data, from, count);
  return call(binding.write, [toDescriptor(fd), bytes, toLoosePosition(position)]);
}

/** @param {unknown} offset @returns {number} */
function toOffset(offset) {
  validateInteger(offset ?? 0, 'offset', 0);
  return /** @type {number | undefined} */ (offset) ?? 0;
}

/** @param {unknown} buffers @returns {Uint8Array[]} */
function toViews(buffers) {
  if (!Array.isArray(buffers) || !Array.from(buffers).every((view) => ArrayBuffer.isView(view)))
    throw errors().invalidArgType('buffers', 'ArrayBufferView[]', buffers);
  return buffers.map((view) => bytesOf(view));
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} [position] */
function readv(fd, buffers, position) {
  const views = toViews(buffers);
  const total = views.reduce((sum, view) => sum + view.length, 0);
  return call(binding.readChunk, [toDescriptor(fd), total, toLoosePosition(position)], (chunk) => {
    let offset = 0;
    for (const view of views) {
      view.set(chunk.subarray(offset, offset + view.length));
      offset += view.length;
    }
    return chunk.length;
  });
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} [position] */
function writev(fd, buffers, position) {
  const views = toViews(buffers);
  toDescriptor(fd);
  if (views.length === 0) return result(0);
  return call(binding.write, [
    /** @type {number} */ (fd),
    require('buffer').Buffer.concat(views),
    toLoosePosition(position),
  ]);
}

/** @param {Plan} plan @param {Signal | undefined} signal @returns {Steps} */
function* unlessAborted(plan, signal) {
  checkAborted(signal);
  // Leaves the caller time to abort before anything has happened.
  yield result();
  checkAborted(signal);
  const value = yield plan;
  checkAborted(signal);
  return value;
}

/** @param {FilePath | number} file @param {number} flags @param {unknown} encoding @returns {Plan} */
function readBytes(file, flags, encoding) {
  const decode = (/** @type {TextOrBytes} */ bytes) =>
    encoding ? /** @type {NodeBuffer} */ (bytes).toString(encoding) : bytes;
  return {
    now: () => decode(require('buffer').Buffer.from(/** @type {ArrayBuffer} */ (binding.readFileInPlace(file, flags)))),
    later: (done) => start(call(binding.readFile, [file, flags, false], decode), done),
  };
}

/** @param {unknown} path @param {unknown} [options] @returns {Plan} */
function readFile(path, options = undefined) {
  const { encoding, flag, signal } = toOptions(options);
  const file = toFile(path);
  const flags = toFlags(flag);
  const plan = answeringLate(
    isUtf8(encoding) ? call(binding.readFile, [file, flags, true]) : readBytes(file, flags, encoding),
  );
  return signal === undefined ? plan : unlessAborted(plan, signal);
}

/** @param {unknown} data @param {unknown} encoding @returns {string | ArrayBufferView} */
function toData(data, encoding) {
  if (typeof data === 'string') return encode(data, encoding);
  if (ArrayBuffer.isView(data)) return data;
  throw errors().invalidArgType('data', ['string', ...BUFFER_TYPES], data);
}

/** Goes through the public module, where programs watch for it. @param {number} fd @returns {Plan} */
const flushing = (fd) => ({
  now: () => require('fs').fsyncSync(fd),
  later: (done) => require('fs').fsync(fd, done),
});

/** @param {Iterator<unknown> | AsyncIterator<unknown>} iterator @returns {Plan} */
const nextOf = (iterator) => ({
  now: () => iterator.next(),
  later: (done) => Promise.resolve(iterator.next()).then((step) => done(null, step), done),
});

/**
 * @param {string | Uint8Array | number} file
 * @param {Iterator<unknown> | AsyncIterator<unknown>} chunks an iterator, which may be asynchronous
 * @param {{ flags: number, mode: number, encoding: unknown, flush: boolean, signal: Signal | undefined }} options
 * @returns {import('internal/fs/plan').Steps<void>}
 */
function* writeChunks(file, chunks, { flags, mode, encoding, flush, signal }) {
  checkAborted(signal);
  const fd = typeof file === 'number' ? file : /** @type {number} */ (yield call(binding.open, [file, flags, mode]));
  try {
    for (
      let step = /** @type {IteratorResult<unknown, undefined>} */ (yield nextOf(chunks));
      !step.done;
      step = /** @type {IteratorResult<unknown, undefined>} */ (yield nextOf(chunks))
    ) {
      checkAborted(signal);
      const { value } = step;
      const data =
        typeof value === 'string' || ArrayBuffer.isView(value) ? value : require('buffer').Buffer.from(value);
      yield call(binding.writeFile, [fd, toData(data, encoding), flags, mode]);
    }
    checkAborted(signal);
    if (flush) yield flushing(fd);
  } catch (error) {
    Promise.resolve(chunks.return?.()).catch(() => {});
    throw error;
  } finally {
    if (fd !== file) yield call(binding.close, [fd]);
  }
}

/** @param {Partial<Record<symbol, () => Iterator<unknown>>>} data */
const iteratorOf = (data) =>
  typeof data === 'object' && data !== null && !ArrayBuffer.isView(data)
    ? (data[Symbol.asyncIterator] ?? data[Symbol.iterator])
    : undefined;

/**
 * @param {'w' | 'a'} defaultFlag
 * @param {boolean} takesIterables only the promise forms do
 * @returns {(path: unknown, data: unknown, options?: unknown) => Plan}
 */
const writingBy =
  (defaultFlag, takesIterables) =>
  (path, data, options = undefined) => {
    const { encoding, flag, flush: asked, mode: givenMode, signal } = toOptions(options);
    const flush = asked ?? false;
    validateBoolean(flush, 'options.flush');
    const iterate = takesIterables ? iteratorOf(/** @type {Parameters<typeof iteratorOf>[0]} */ (data)) : undefined;
    const content = iterate === undefined ? toData(data, encoding) : undefined;
    const file = toFile(path);
    const flags = toFlags(flag || defaultFlag);
    const mode = toMode(givenMode, 0o666);
    if (iterate === undefined && !flush) {
      const plan = answeringLate(call(binding.writeFile, [file, content, flags, mode]));
      return signal === undefined ? plan : unlessAborted(plan, signal);
    }
    const chunks = iterate === undefined ? [data].values() : Reflect.apply(iterate, data, []);
    return writeChunks(file, chunks, { flags, mode, encoding, flush, signal });
  };

/** A file's bytes for a Blob, which can only be read while the file stays as it was. @returns {import('internal/blob').LazyPart} */
function blobPart(
  /** @type {unknown} */ path,
  /** @type {FileStats} */ seen,
  /** @type {number} */ from,
  /** @type {number} */ length,
) {
  const fs = require('fs');
  return {
    length,
    /** @param {number} first @param {number} end */
    subarray: (first, end) => blobPart(path, seen, from + first, end - first),
    async read() {
      const now = fs.statSync(path, { throwIfNoEntry: false });
      if (now?.size !== seen.size || now.mtimeMs !== seen.mtimeMs)
        throw new (require('internal/dom_exception').DOMException)('The blob could not be read', 'NotReadableError');
      const fd = fs.openSync(path);
      try {
        return /** @type {Uint8Array} */ (runSync(call(binding.readChunk, [fd, length, from])));
      } finally {
        fs.closeSync(fd);
      }
    },
  };
}

module.exports = { blobPart, read, readFile, readWithOptions, readv, write, writev, writingBy };
