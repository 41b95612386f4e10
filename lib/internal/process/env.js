// `process.env`. Reads go straight to the target, which holds every variable; only changes are trapped.

const { onStart } = require('internal/process/start');

const binding = internalBinding('process');

/** @type {Record<string, string>} */
const variables = binding.env();

/** @param {string} message */
const refusal = (message) =>
  require('internal/errors').codedError(TypeError, 'ERR_INVALID_OBJECT_DEFINE_PROPERTY', `'process.env' ${message}`);

/** The system keeps C strings. @param {unknown} value */
function asCString(value) {
  const text = `${value}`;
  return text.includes('\0') ? text.slice(0, text.indexOf('\0')) : text;
}

/** @param {string} name @param {string} value */
function store(name, value) {
  /** @type {PropertyDescriptor & Fields} */
  const descriptor = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  Reflect.defineProperty(variables, name, descriptor);
}

/** @param {unknown} _target @param {string | symbol} key @param {unknown} value */
function set(_target, key, value) {
  const name = asCString(key);
  const text = asCString(value);
  if (name === '' || name.includes('=')) return true;
  store(name, text);
  if (name === 'TZ') binding.setTimeZone(text);
  return true;
}

/** @type {ProxyHandler<Record<string | symbol, string>>} */
const traps = {
  set: (target, key, value, receiver) =>
    receiver === env ? set(target, key, value) : Reflect.set(target, key, value, receiver),
  defineProperty(target, key, descriptor) {
    if (Object.hasOwn(descriptor, 'get') || Object.hasOwn(descriptor, 'set'))
      throw refusal('does not accept an accessor(getter/setter) descriptor');
    if (!(descriptor.configurable && descriptor.writable && descriptor.enumerable))
      throw refusal('only accepts a configurable, writable, and enumerable data descriptor');
    return set(target, key, descriptor.value);
  },
  deleteProperty(target, key) {
    if (key === 'TZ') binding.setTimeZone(undefined);
    return delete target[key];
  },
  preventExtensions: () => false,
};

/** @type {Record<string, string | undefined>} */
const env = new Proxy(variables, Object.setPrototypeOf(traps, null));

// In place, because modules in a snapshot may have kept the object.
onStart(() => {
  for (const name of Object.keys(variables)) delete variables[name];
  for (const [name, value] of Object.entries(binding.env())) store(name, value);
});

module.exports = { env, traps, variables };
