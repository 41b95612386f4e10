// What `%s` and `%j` make of an object.

const { classOf } = require('internal/class_of');
const { inspect } = require('internal/util/inspect');
const { isBuiltInName } = require('internal/util/inspect/names');

/** Whether the program, and not the language, says how this object turns into a string. @param {Fields} value */
function hasOwnConversion(value) {
  let target = value;
  while (classOf(target) === 'Proxy') target = internalBinding('engine').proxyDetails(target).target;
  if (target === null) return false;
  const keys = ['toString', Symbol.toPrimitive].filter((key) => typeof target[key] === 'function');
  for (let holder = target; holder !== null; holder = Object.getPrototypeOf(holder)) {
    if (!keys.some((key) => Object.hasOwn(holder, key))) continue;
    return holder === target || !isBuiltInName(Object.getOwnPropertyDescriptor(holder, 'constructor')?.value?.name);
  }
  return false;
}

/** @param {object} value @param {object | undefined} options */
const objectAsString = (value, options) =>
  hasOwnConversion(/** @type {Fields} */ (value))
    ? String(value)
    : inspect(value, { ...options, depth: 0, colors: false, compact: 3 });

/** @param {unknown} value */
function asJson(value) {
  try {
    return `${JSON.stringify(value)}`;
  } catch (error) {
    if (error instanceof TypeError && error.message.includes('circular')) return '[Circular]';
    throw error;
  }
}

module.exports = { asJson, objectAsString };
