// Many of Node's classes are older than `class`. Programs call them without `new`, inherit from them with
// `util.inherits` and `Parent.call(this)`, and copy their methods with `for...in`.

/**
 * Gives a plain function the name, prototype and statics of a class, with members enumerable as assignment leaves them.
 * @template {Function} T
 * @param {Function} body
 * @param {T} Class
 * @returns {T}
 */
function standIn(body, Class) {
  const { prototype } = Class;
  for (const key of Object.getOwnPropertyNames(prototype)) {
    const isMethod = typeof Object.getOwnPropertyDescriptor(prototype, key)?.value === 'function';
    if (isMethod && key !== 'constructor') Object.defineProperty(prototype, key, { enumerable: true });
  }
  for (const key of Reflect.ownKeys(Class)) {
    const descriptor = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(Class, key));
    if (typeof key === 'string' && typeof descriptor.value === 'function') descriptor.enumerable = true;
    if (key !== 'prototype') Object.defineProperty(body, key, descriptor);
  }
  const Parent = Object.getPrototypeOf(Class);
  if (Parent !== Object) Object.setPrototypeOf(body, Parent);
  body.prototype = prototype;
  prototype.constructor = body;
  return /** @type {T} */ (body);
}

/**
 * Runs the constructor of `Class` on an object that exists already. What `super()` returns becomes `this`, so for this
 * one call the class gets a parent that returns the object.
 * @param {Function} Class
 * @param {object} target
 * @param {unknown[]} args
 */
function initialize(Class, target, args) {
  const Parent = Object.getPrototypeOf(Class);
  /** @param {...unknown} parentArgs */
  function Adopter(...parentArgs) {
    Object.setPrototypeOf(Class, Parent);
    Reflect.apply(Parent, target, parentArgs);
    return target;
  }
  Object.setPrototypeOf(Class, Adopter);
  try {
    Reflect.construct(Class, args, typeof target.constructor === 'function' ? target.constructor : Class);
  } finally {
    Object.setPrototypeOf(Class, Parent);
  }
}

/**
 * The form of a class to export: `Socket()` makes an instance, and `Socket.call(this)` sets up an heir. The class must
 * extend `Object`, a plain function (such as EventEmitter or a stream), or a result of this function.
 * @template {Function} T
 * @param {T} Class
 * @returns {T}
 */
function callable(Class) {
  /** @this {object} @param {...unknown} args @returns {unknown} */
  function body(...args) {
    if (new.target !== undefined) return Reflect.construct(Class, args, new.target);
    if (!Object.prototype.isPrototypeOf.call(Class.prototype, this)) return Reflect.construct(Class, args, body);
    initialize(Class, this, args);
  }
  return standIn(body, Class);
}

module.exports = { callable, standIn };
