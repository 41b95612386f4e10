// The guest's half of copying values to and from the host. `runtime/values/kinds.ts` explains descriptions.

const { classOf } = require('internal/class_of');
const { errorNamed } = require('internal/errors');

/** @type {Record<string, (new (buffer: ArrayBuffer, offset: number, length: number) => object) & { BYTES_PER_ELEMENT?: number }>} */
const VIEWS = {
  DataView,
  Int8Array,
  Uint8Array,
  Uint8ClampedArray,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  Float16Array,
  Float32Array,
  Float64Array,
  BigInt64Array,
  BigUint64Array,
};

/** @type {Record<string, { prototype: { valueOf(): unknown } }>} */
const BOXES = { Number, String, Boolean, BigInt };

const live = () => require('internal/embed/live/index');

/** @param {object} target @param {PropertyKey} key @param {unknown} value @param {boolean} enumerable */
function setOwn(target, key, value, enumerable) {
  Object.defineProperty(
    target,
    key,
    /** @type {PropertyDescriptor} */ ({ __proto__: null, value, enumerable, writable: true, configurable: true }),
  );
}

/**
 * Stands for a function among the fields of a description, where the host cannot see what holds it. It extends a
 * built-in class only so that the host does not read it as plain data.
 */
class Method extends WeakSet {
  /** @param {Function} callable @param {object} holder */
  constructor(callable, holder) {
    super();
    this.callable = callable;
    this.holder = holder;
  }
}

/** @param {object} value */
function fieldsOf(value) {
  const fields = [];
  for (const key of Object.keys(value)) {
    const field = /** @type {Fields} */ (value)[key];
    fields.push(key, typeof field === 'function' ? new Method(field, value) : field);
  }
  return fields;
}

/** @param {Failure} error */
function describeError(error) {
  const fields = fieldsOf(error);
  for (const key of ['cause', 'errors']) if (Object.hasOwn(error, key)) fields.push(key, error[key]);
  if (error.code !== undefined) fields.push('code', error.code);
  return ['Error', [`${error.name}`, `${error.message}`, `${error.stack}`], fields];
}

/** A `FormData` has a tag and keeps its content out of sight, as does a class with only private fields. @param {object} value */
function describeInstance(value) {
  const prototype = Object.getPrototypeOf(value);
  const isPlain = prototype === null || Object.getPrototypeOf(prototype) === null;
  const tag = isPlain ? undefined : prototype[Symbol.toStringTag];
  const description = (typeof tag === 'string' || Symbol.asyncIterator in value) && live().describeLive(value);
  if (description) return description;
  if (isPlain) return ['Object', [], fieldsOf(value)];
  const fields = typeof tag === 'string' ? undefined : fieldsOf(value);
  const hasMembers = () => Object.getOwnPropertyNames(prototype).some((name) => name !== 'constructor');
  if (fields !== undefined && (fields.length > 0 || !hasMembers())) return ['Object', [], fields];
  return ['Unsupported', [`${tag ?? prototype.constructor?.name}`]];
}

/** A new RegExp takes the pattern from the old one's own record, whatever properties that has been given. @param {RegExp} regExp */
function patternOf(regExp) {
  const { source, flags } = new RegExp(regExp);
  return [source, flags];
}

/** @param {Map<unknown, unknown> | Set<unknown>} collection @param {boolean} withValues */
function partsOf(collection, withValues) {
  /** @type {unknown[]} */
  const parts = [];
  collection.forEach((value, key) => void (withValues ? parts.push(key, value) : parts.push(key)));
  return parts;
}

/**
 * @param {Fields} value
 * @param {object} [holder] the object it is a property of
 * @returns {unknown[]} a kind, a head and perhaps parts.
 */
function describe(value, holder) {
  if (typeof value === 'function')
    return [
      'Function',
      [require('internal/embed/functions').toReference(value, holder), `${/** @type {Function} */ (value).name}`],
    ];
  if (Array.isArray(value)) return ['Array', [value.length], fieldsOf(value)];
  const kind = classOf(value);
  if (kind in VIEWS) {
    const isBuffer =
      require('internal/bootstrap/loaders').isLoaded('buffer') && value instanceof require('buffer').Buffer;
    return isBuffer ? ['Buffer'] : ['View', [kind, value.byteOffset, value.byteLength, value.buffer]];
  }
  if (kind in BOXES) return ['Boxed', [BOXES[kind].prototype.valueOf.call(value)]];
  if (kind === 'Error' || value instanceof Error) return describeError(/** @type {Failure} */ (value));
  switch (kind) {
    case 'WeakSet':
      return value instanceof Method
        ? describe(/** @type {Function & Fields} */ (value.callable), value.holder)
        : ['Unsupported', [kind]];
    case 'Date':
      return [kind, [Date.prototype.getTime.call(value)]];
    case 'RegExp':
      return [kind, patternOf(/** @type {Fields & RegExp} */ (value))];
    case 'Map':
    case 'Set':
      return [kind, [], partsOf(/** @type {Fields & Set<unknown>} */ (value), kind === 'Map')];
    case 'Object':
      return describeInstance(value);
    case 'Promise':
    case 'AsyncGenerator':
      return live().describeLive(value) ?? ['Unsupported', [kind]];
    case 'Proxy':
      return typeof value[Symbol.toStringTag] === 'string' ? describeInstance(value) : ['Object', [], fieldsOf(value)];
    case 'Module':
    case 'Arguments':
      return ['Object', [], fieldsOf(value)];
    default:
      return ['Unsupported', [kind]];
  }
}

/**
 * @param {string} kind
 * @param {Parameters<ReturnType<typeof live>['reviveLive']>[1] & unknown[]} head
 */
function revive(kind, head) {
  switch (kind) {
    case 'Function':
      return require('internal/embed/functions').fromReference(head[0], head[1]);
    case 'Array':
      return new Array(head[0]);
    case 'View':
      return new VIEWS[head[0]](head[3], head[1], head[2] / (VIEWS[head[0]].BYTES_PER_ELEMENT ?? 1));
    case 'Error':
      return errorNamed(head[0], head[1]);
    case 'Date':
      return new Date(head[0]);
    case 'RegExp':
      return new RegExp(head[0], head[1]);
    case 'Map':
      return new Map();
    case 'Set':
      return new Set();
    case 'Boxed':
      return Object(head[0]);
    default:
      return live().reviveLive(kind, head);
  }
}

/**
 * @param {object} target
 * @param {unknown[]} body
 */
function fill(target, body) {
  const kind = classOf(target);
  // Only the reason of a signal comes alone.
  if (kind === 'Object' && body.length === 1)
    return live().abortMirror(/** @type {Parameters<ReturnType<typeof live>['abortMirror']>[0]} */ (target), body[0]);
  for (let index = 0; index < body.length; index += kind === 'Set' ? 1 : 2) {
    const key = /** @type {PropertyKey} */ (body[index]);
    if (kind === 'Map') /** @type {Map<unknown, unknown>} */ (target).set(key, body[index + 1]);
    else if (kind === 'Set') /** @type {Set<unknown>} */ (target).add(key);
    else setOwn(target, key, body[index + 1], kind !== 'Error' || (key !== 'cause' && key !== 'errors'));
  }
}

module.exports = { describe, revive, fill };
