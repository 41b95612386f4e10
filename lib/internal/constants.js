const binding = internalBinding('constants');

/**
 * A null-prototype copy whose values can be listed, but neither changed nor deleted.
 * @template {object} Group
 * @param {Group} values
 * @returns {Readonly<Group>}
 */
function readOnly(values) {
  const group = Object.create(null);
  for (const [name, value] of Object.entries(values)) {
    const descriptor = {
      __proto__: null,
      value: typeof value === 'object' ? readOnly(value) : value,
      enumerable: true,
    };
    Object.defineProperty(group, name, descriptor);
  }
  return group;
}

/** @type {Fields} */
const groups = Object.create(null);

/** Each group is built when it is first read. */
module.exports = {
  /** @returns {Readonly<ReturnType<typeof binding.fs>>} */
  get fs() {
    groups.fs ??= readOnly(binding.fs());
    return /** @type {ReturnType<typeof binding.fs>} */ (groups.fs);
  },
  /** @returns {Readonly<ReturnType<typeof binding.os>>} */
  get os() {
    groups.os ??= readOnly(binding.os());
    return /** @type {ReturnType<typeof binding.os>} */ (groups.os);
  },
  /** @returns {Readonly<ReturnType<typeof binding.crypto>>} */
  get crypto() {
    groups.crypto ??= readOnly(binding.crypto());
    return /** @type {ReturnType<typeof binding.crypto>} */ (groups.crypto);
  },
};
