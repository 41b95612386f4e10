// The functions of `fs` whose arguments or results do not follow the common pattern.

const { toDescriptor, toPath } = require('internal/fs/arguments');
const { descriptorOperations } = require('internal/fs/operations');
const { call, runCallback, runSync, start } = require('internal/fs/plan');
const transfers = require('internal/fs/transfers');
const { getFlag } = require('internal/process/start');
const { validateFunction, validateObject, validateString } = require('internal/validators');

const binding = internalBinding('fs');

const DEFAULT_READ_BYTES = 16_384;

/** Calls back with a count and the buffer. @param {import('internal/fs/plan').Plan} plan @param {unknown} callback @param {unknown} buffer */
function transfer(plan, callback, buffer) {
  validateFunction(callback, 'cb');
  start(plan, (error, count) => callback(error, count ?? 0, buffer));
}

/** Takes the callback out of the arguments that follow the required ones. @param {unknown[]} rest */
function takeCallback(rest) {
  const at = rest.findIndex((argument) => typeof argument === 'function');
  return at < 0 ? undefined : rest.splice(at)[0];
}

/** @param {unknown} fd @param {...unknown} rest */
function read(fd, ...rest) {
  toDescriptor(fd);
  const callback = rest.length > 4 ? rest[4] : rest.pop();
  if (rest.length > 2) return transfer(transfers.read(fd, rest[0], rest[1], rest[2], rest[3]), callback, rest[0]);
  const hasBuffer = rest.length === 2 || ArrayBuffer.isView(rest[0]);
  const options = hasBuffer ? rest[1] : rest[0];
  const given = hasBuffer ? rest[0] : /** @type {Options} */ (options)?.buffer;
  const buffer = hasBuffer || given !== undefined ? given : require('buffer').Buffer.alloc(DEFAULT_READ_BYTES);
  transfer(transfers.readWithOptions(fd, buffer, options), callback, buffer);
}

/** @param {unknown} fd @param {unknown} buffer @param {unknown} [offset] @param {unknown} [length] @param {unknown} [position] */
function readSync(fd, buffer, offset, length, position) {
  const hasOptions = arguments.length <= 3 || typeof offset === 'object';
  return runSync(
    hasOptions ? transfers.readWithOptions(fd, buffer, offset) : transfers.read(fd, buffer, offset, length, position),
  );
}

/** @param {unknown} fd @param {unknown} data @param {...unknown} rest */
function write(fd, data, ...rest) {
  const callback = takeCallback(rest);
  transfer(transfers.write(toDescriptor(fd), data, rest[0], rest[1], rest[2]), callback, data);
}

/** @param {unknown} fd @param {unknown} data @param {unknown} [offset] @param {unknown} [length] @param {unknown} [position] */
function writeSync(fd, data, offset, length, position) {
  return runSync(transfers.write(fd, data, offset, length, position));
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} position @param {unknown} [callback] */
function readv(fd, buffers, position, callback) {
  transfer(transfers.readv(toDescriptor(fd), buffers, position), callback ?? position, buffers);
}

/** @param {unknown} fd @param {unknown} buffers @param {unknown} position @param {unknown} [callback] */
function writev(fd, buffers, position, callback) {
  transfer(transfers.writev(toDescriptor(fd), buffers, position), callback ?? position, buffers);
}

/** @param {unknown} error */
function throwIfFailed(error) {
  if (error) throw error;
}

/** @param {unknown} fd @param {unknown} [callback] */
function close(fd, callback = throwIfFailed) {
  runCallback(descriptorOperations.close(fd), callback);
}

const warnOfBadPath = require('internal/util/deprecate').deprecate(
  () => {},
  'Passing invalid argument types to fs.existsSync is deprecated',
  'DEP0187',
);

/** @param {unknown} path */
function existsSync(path) {
  try {
    const name = toPath(path);
    if (binding.exists(name)) return true;
    if (getFlag('permission')) binding.statIfThere(name, true, false);
    return false;
  } catch (error) {
    if (/** @type {Failure} */ (error).code === 'ERR_ACCESS_DENIED') throw error;
    if (/** @type {Failure} */ (error).code === 'ERR_INVALID_ARG_TYPE') warnOfBadPath();
    return false;
  }
}

/** @param {unknown} path @param {unknown} callback */
function exists(path, callback) {
  validateFunction(callback, 'cb');
  let plan;
  try {
    plan = call(binding.exists, [toPath(path)]);
  } catch {
    return callback(false);
  }
  start(plan, (_error, isThere) => callback(isThere === true));
}

Object.defineProperty(exists, Symbol.for('nodejs.util.promisify.custom'), {
  value: { exists: (/** @type {unknown} */ path) => new Promise((resolve) => require('fs').exists(path, resolve)) }
    .exists,
});

const { customPromisifyArgs } = require('internal/util/promisify');
Object.defineProperty(read, customPromisifyArgs, { value: ['bytesRead', 'buffer'] });
Object.defineProperty(readv, customPromisifyArgs, { value: ['bytesRead', 'buffers'] });
Object.defineProperty(write, customPromisifyArgs, { value: ['bytesWritten', 'buffer'] });
Object.defineProperty(writev, customPromisifyArgs, { value: ['bytesWritten', 'buffer'] });

/** @param {unknown} path @param {unknown} [options] */
function openAsBlob(path, options = {}) {
  validateObject(options, 'options');
  const type = options.type || '';
  validateString(type, 'options.type');
  const name = toPath(path);
  if (!binding.exists(name))
    throw require('internal/errors').codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'Unable to open file as blob');
  const file = binding.realpath(name, true);
  const stats = require('fs').statSync(file);
  return Promise.resolve(require('internal/blob').blobOfParts([transfers.blobPart(file, stats, 0, stats.size)], type));
}

module.exports = {
  DEFAULT_READ_BYTES,
  functions: { close, exists, existsSync, openAsBlob, read, readSync, readv, write, writeSync, writev },
};
