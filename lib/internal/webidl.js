// What the web's interfaces have in common.

const { codedError, invalidArgType, invalidThis } = require('internal/errors');

const kInspect = Symbol.for('nodejs.util.inspect.custom');
/** A method that gives `structuredClone` its copy of the object, or throws. */
const kClone = Symbol('kClone');
/** A method that returns a function that gives the moved object. It throws if the object cannot move now. */
const kTransfer = Symbol('kTransfer');

/**
 * Gives a class the shape of an interface: a tag, and enumerable members.
 * @param {Function} Class
 * @param {string[]} [shown] the attributes that `inspect` shows
 */
function defineInterface(Class, shown) {
  const { prototype, name } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    if (key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  Object.defineProperty(prototype, Symbol.toStringTag, { value: name, configurable: true });
  if (shown !== undefined)
    defineInspect(Class, (self) => Object.fromEntries(shown.map((key) => [key, /** @type {Fields} */ (self)[key]])));
}

/** @template Self @param {{ prototype: Self } & Function} Class @param {(self: Self) => object} fieldsOf what `inspect` shows of an instance */
function defineInspect(Class, fieldsOf) {
  /** @this {unknown} @param {number} depth @param {unknown} options */
  function inspect(depth, options) {
    if (!(this instanceof Class)) throw invalidThis(Class.name);
    return inspectAs(
      this.constructor.name,
      fieldsOf(/** @type {Self} */ (this)),
      depth,
      /** @type {object} */ (options),
    );
  }
  defineHidden(Class.prototype, kInspect, inspect);
}

/** @param {object} target @param {PropertyKey} key @param {unknown} value */
function defineHidden(target, key, value) {
  Object.defineProperty(target, key, { value, writable: true, configurable: true, enumerable: false });
}

/** For a class whose state is all private, so that a copy would silently be empty. @param {Function} Class */
function forbidCloning(Class) {
  defineHidden(Class.prototype, kClone, () => {
    throw require('internal/structured_clone').unsupportedType();
  });
}

/** @param {Function} Class @param {Record<string, number>} constants */
function defineConstants(Class, constants) {
  for (const [name, value] of Object.entries(constants)) {
    Object.defineProperty(Class, name, { value, enumerable: true });
    Object.defineProperty(Class.prototype, name, { value, enumerable: true });
  }
}

/** @param {string} name @param {object} fields @param {number} depth @param {object} options */
function inspectAs(name, fields, depth, options) {
  if (depth < 0) return `[${name}]`;
  const inner = {
    ...options,
    depth: Number.isInteger(/** @type {Options} */ (options)?.depth)
      ? /** @type {{ depth: number }} */ (options).depth - 1
      : null,
  };
  return `${name} ${require('internal/util/inspect').inspect(fields, inner)}`;
}

/** @param {unknown} value @param {string} name @returns {Fields} */
function toDictionary(value, name) {
  if (value === undefined || value === null) return {};
  if (typeof value !== 'object' && typeof value !== 'function') throw invalidArgType(name, 'Object', value);
  return /** @type {Fields} */ (value);
}

/** @param {unknown} value @param {string} subject as a message starts @returns {unknown[]} */
function toSequence(value, subject) {
  if (Object(value) === value && typeof (/** @type {Fields} */ (value)[Symbol.iterator]) === 'function')
    return Array.from(/** @type {Iterable<unknown>} */ (value));
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `${subject} can not be converted to sequence.`);
}

/** @param {unknown} value */
const toUSVString = (value) => `${value}`.toWellFormed();

module.exports = {
  defineConstants,
  defineHidden,
  defineInspect,
  defineInterface,
  forbidCloning,
  inspectAs,
  kClone,
  kInspect,
  kTransfer,
  toDictionary,
  toSequence,
  toUSVString,
};
