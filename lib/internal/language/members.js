/** Defines members as the language does, hidden from enumeration. @param {object} target @param {object} members */
function defineMembers(target, members) {
  for (const key of Reflect.ownKeys(members)) {
    const isTag = key === Symbol.toStringTag;
    const descriptor = Object.getOwnPropertyDescriptor(members, key);
    Object.defineProperty(target, key, { ...descriptor, enumerable: false, ...(isTag && { writable: false }) });
  }
  return target;
}

module.exports = { defineMembers };
