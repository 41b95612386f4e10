/** Defines members as the language does, hidden from enumeration. @param {object} target @param {object} members */
function defineMembers(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const isTag = key === Symbol.toStringTag;
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(target, key, { ...descriptor, enumerable: false, ...(isTag && { writable: false }) });
  }
  return target;
}

/**
 * A built-in's instance has its own class's prototype if that of `new.target` is not an object.
 * @param {object} instance @param {Function} target @param {Function} Class
 */
function ensurePrototype(instance, target, Class) {
  if (target !== Class && Object(target.prototype) !== target.prototype)
    Object.setPrototypeOf(instance, Class.prototype);
}

module.exports = { defineMembers, ensurePrototype };
