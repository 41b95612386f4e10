// Copies within one guest. A class takes part through the `kClone` and `kTransfer` methods of `internal/webidl`.

const { classOf } = require('internal/class_of');
const { codedError, errorNamed, missingArgs } = require('internal/errors');
const { defineHidden, kClone, kTransfer, toSequence } = require('internal/webidl');

/** @typedef {Map<object, unknown>} Copies by original */

const ERROR_NAME = /^(Eval|Range|Reference|Syntax|Type|URI)Error$/;
/** @type {WeakSet<object>} */
const uncloneable = new WeakSet();
/** @type {WeakSet<object>} */
const untransferable = new WeakSet();

const exceptions = () => require('internal/dom_exception');

/** @param {string} message */
const dataCloneError = (message) => new (exceptions().DOMException)(message, 'DataCloneError');

const unsupportedType = () => dataCloneError('Cannot clone object of unsupported type.');

/** @param {string} shown */
const refusal = (shown) => dataCloneError(`${shown} could not be cloned.`);

/** @param {object} source @param {Fields} target @param {Copies} copies */
function copyFields(source, target, copies) {
  copies.set(source, target);
  const keys = Object.keys(source);
  for (let index = 0; index < keys.length; index++) {
    const key = keys[index];
    let value = /** @type {Fields} */ (source)[key];
    if (typeof value !== 'string' && typeof value !== 'number') value = copy(value, copies);
    // Assignment would run an inherited setter, such as that of `__proto__`.
    if (key in target)
      Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
    else target[key] = value;
  }
  return target;
}

/** @param {Failure} error @param {Copies} copies */
function copyError(error, copies) {
  const { DOMException, isDOMException } = exceptions();
  const { name, message, stack } = error;
  /** @type {Error} */
  const result = isDOMException(error)
    ? new DOMException(message, name)
    : errorNamed(
        ERROR_NAME.test(name) ? name : 'Error',
        /** @type {string} */ (Object.hasOwn(error, 'message') ? message : undefined),
      );
  copies.set(error, result);
  result.stack = stack;
  if (Object.hasOwn(error, 'cause')) defineHidden(result, 'cause', copy(error.cause, copies));
  return result;
}

/** @param {ArrayBuffer} buffer */
function copyBuffer(buffer) {
  if (buffer.detached) throw dataCloneError('An ArrayBuffer is detached and could not be cloned.');
  const result = new ArrayBuffer(
    buffer.byteLength,
    buffer.resizable ? { maxByteLength: buffer.maxByteLength } : undefined,
  );
  new Uint8Array(result).set(new Uint8Array(buffer));
  return result;
}

/** Whether its buffer has shrunk from under it. @param {ArrayBufferView} view */
function isOutOfBounds(view) {
  const { resizable, detached } = /** @type {ArrayBuffer} */ (view.buffer);
  if (!resizable || detached) return false;
  try {
    void (classOf(view) === 'DataView' ? view.byteLength : Uint8Array.prototype.at.call(view, 0));
    return false;
  } catch {
    return true;
  }
}

/** @param {object} value @param {string} kind @param {Copies} copies */
function copyBuiltin(value, kind, copies) {
  const Class = /** @type {(new (...args: unknown[]) => object) & { BYTES_PER_ELEMENT?: number }} */ (
    /** @type {Fields} */ (globalThis)[kind]
  );
  if (ArrayBuffer.isView(value)) {
    if (isOutOfBounds(value)) throw refusal('[object Object]');
    const tracksLength = internalBinding('engine').tracksLength(value);
    const length = value.byteLength / (Class.BYTES_PER_ELEMENT ?? 1);
    return new Class(copy(value.buffer, copies), value.byteOffset, tracksLength ? undefined : length);
  }
  switch (kind) {
    case 'ArrayBuffer':
      return copyBuffer(/** @type {ArrayBuffer} */ (value));
    case 'SharedArrayBuffer':
      return value;
    case 'Date':
      return new Date(Date.prototype.getTime.call(value));
    case 'RegExp':
      return new RegExp(/** @type {RegExp} */ (value).source, /** @type {RegExp} */ (value).flags);
    case 'Number':
    case 'String':
    case 'Boolean':
    case 'BigInt':
      return Object(Class.prototype.valueOf.call(value));
    case 'Error':
      return copyError(/** @type {Failure} */ (value), copies);
    case 'Map': {
      const map = new Map();
      copies.set(value, map);
      Map.prototype.forEach.call(value, (item, key) => map.set(copy(key, copies), copy(item, copies)));
      return map;
    }
    case 'Set': {
      const set = new Set();
      copies.set(value, set);
      Set.prototype.forEach.call(value, (item) => set.add(copy(item, copies)));
      return set;
    }
    default:
      throw refusal(`#<${kind === 'Proxy' ? 'Object' : kind}>`);
  }
}

/** @param {unknown} value @param {Copies} copies @returns {unknown} */
function copy(value, copies) {
  if (typeof value !== 'object') {
    if (typeof value === 'function' || typeof value === 'symbol') throw refusal(String(value));
    return value;
  }
  if (value === null) return null;
  let result = copies.get(value);
  if (result !== undefined) return result;
  const kind = classOf(value);
  if (kind !== 'ArrayBuffer' && uncloneable.has(value)) throw unsupportedType();
  if (kind === 'Proxy' && value === process.env) return copyFields(value, {}, copies);
  if (kind === 'Array') {
    result = copyFields(value, /** @type {Fields & never[]} */ ([]), copies);
    /** @type {unknown[]} */ (result).length = /** @type {unknown[]} */ (value).length;
    return result;
  }
  if (kind !== 'Object') result = copyBuiltin(value, kind, copies);
  else if (/** @type {Fields} */ (value)[kClone] !== undefined && !Object.hasOwn(value, 'constructor'))
    result = /** @type {Record<symbol, Callback>} */ (value)[kClone]();
  else if (/** @type {Fields} */ (value)[kTransfer] === undefined) return copyFields(value, {}, copies);
  else throw dataCloneError('Object that needs transfer was found in message but not listed in transferList');
  copies.set(value, result);
  return result;
}

/**
 * Checks that an item can move, and returns the function that moves it.
 * @param {ArrayBuffer & Record<symbol, (() => () => unknown) | undefined>} item
 * @returns {() => unknown}
 */
function prepareTransfer(item) {
  if (Object(item) !== item) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', 'Found invalid object in transferList');
  }
  const isBuffer = classOf(item) === 'ArrayBuffer';
  if (untransferable.has(item) || (!isBuffer && item[kTransfer] === undefined)) {
    throw dataCloneError('Cannot transfer object of unsupported type.');
  }
  if (!isBuffer) return /** @type {() => () => unknown} */ (item[kTransfer])();
  if (item.detached) throw dataCloneError('An ArrayBuffer is detached and could not be cloned.');
  return () => item.transfer(0);
}

/** @param {object[]} transfer */
function prepareTransfers(transfer) {
  const moves = /** @type {Parameters<typeof prepareTransfer>[0][]} */ (transfer).map(prepareTransfer);
  if (new Set(transfer).size === transfer.length) return moves;
  const twice = transfer.find((item, index) => transfer.indexOf(item) < index);
  throw dataCloneError(`Transfer list contains duplicate ${twice?.constructor.name}`);
}

/**
 * Nothing moves until the whole value is known to be cloneable, so a refusal loses nothing.
 * @param {unknown} value
 * @param {object[]} transfer
 * @returns {{ value: unknown, moved: unknown[] }} `moved` has the new objects, other than buffers
 */
function cloneWithTransfer(value, transfer) {
  const moves = prepareTransfers(transfer);
  const isBuffer = transfer.map((item) => classOf(item) === 'ArrayBuffer');
  /** @type {Copies} */
  const copies = new Map();
  const objects = transfer.filter((_, index) => !isBuffer[index]);
  if (objects.length > 0) {
    // A trial with the objects left in place. Its result, whose getters have run, is what is copied.
    value = copy(value, new Map(transfer.map((item) => [item, item])));
    for (const [index, item] of transfer.entries()) if (!isBuffer[index]) copies.set(item, moves[index]());
  }
  const result = copy(value, copies);
  for (const [index, move] of moves.entries()) if (isBuffer[index]) move();
  return { value: result, moved: objects.map((item) => copies.get(item)) };
}

/** @param {unknown} value @param {Options} [options] */
function structuredClone(value, options = undefined) {
  if (arguments.length === 0) throw missingArgs('value');
  const failure = "Failed to execute 'structuredClone':";
  if (options !== undefined && options !== null && Object(options) !== options) {
    throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `${failure} Options cannot be converted to a dictionary`);
  }
  if (options?.transfer === undefined) return copy(value, new Map());
  return cloneWithTransfer(
    value,
    /** @type {object[]} */ (toSequence(options.transfer, `${failure} transfer in Options`)),
  ).value;
}

/** @param {WeakSet<object>} marks @returns {(value: unknown) => void} */
const marker = (marks) => (value) => void (Object(value) === value && marks.add(/** @type {object} */ (value)));

module.exports = {
  isOutOfBounds,
  cloneWithTransfer,
  dataCloneError,
  isMarkedAsUntransferable: (/** @type {object} */ value) => untransferable.has(value),
  isMarkedAsUncloneable: (/** @type {object} */ value) => uncloneable.has(value),
  markAsUncloneable: marker(uncloneable),
  markAsUntransferable: marker(untransferable),
  prepareTransfers,
  structuredClone,
  unsupportedType,
};
