// Argument checks that throw what Node throws. They are for programs' benefit; the host never relies on them.

const errors = () => require('internal/errors');

/** @param {string} type @param {string} [expected] @returns {(value: unknown, name: string) => void} */
const ofType =
  (type, expected = type) =>
  (value, name) => {
    if (typeof value !== type) throw errors().invalidArgType(name, expected, value);
  };

/** @type {(value: unknown, name: string) => asserts value is string} */
const validateString = ofType('string');
/** @type {(value: unknown, name: string) => asserts value is boolean} */
const validateBoolean = ofType('boolean');
/** @type {(value: unknown, name: string) => asserts value is Callback} */
const validateFunction = ofType('function', 'Function');

/** @param {unknown} value @param {string} name @param {number} [min] @param {number} [max] @returns {asserts value is number} */
function validateNumber(value, name, min, max) {
  if (typeof value !== 'number') throw errors().invalidArgType(name, 'number', value);
  if ((min === undefined || value >= min) && (max === undefined || value <= max)) return;
  const bounds = [min !== undefined && `>= ${min}`, max !== undefined && `<= ${max}`];
  throw errors().outOfRange(name, bounds.filter(Boolean).join(' && '), value);
}

/** @param {unknown} value @param {string} name @returns {asserts value is number} */
function validateInteger(value, name, min = Number.MIN_SAFE_INTEGER, max = Number.MAX_SAFE_INTEGER) {
  if (Number.isInteger(value) && /** @type {number} */ (value) >= min && /** @type {number} */ (value) <= max) return;
  if (typeof value === 'number' && !Number.isInteger(value)) throw errors().outOfRange(name, 'an integer', value);
  validateNumber(value, name, min, max);
}

/** @param {unknown} value @param {string} name @returns {asserts value is number} */
function validateInt32(value, name, min = -(2 ** 31), max = 2 ** 31 - 1) {
  validateInteger(value, name, min, max);
}

/** @param {unknown} value @param {string} name @returns {asserts value is number} */
function validateUint32(value, name, positive = false) {
  validateInteger(value, name, positive ? 1 : 0, 2 ** 32 - 1);
}

/**
 * @param {unknown} value
 * @param {string} name
 * @param {{ nullable?: boolean, allowArray?: boolean, allowFunction?: boolean }} [allow]
 * @returns {asserts value is Fields} or null, if that is allowed
 */
function validateObject(value, name, allow) {
  let isValid = typeof value === 'object' || (typeof value === 'function' && allow?.allowFunction);
  if (value === null) isValid = allow?.nullable;
  else if (Array.isArray(value)) isValid = allow?.allowArray;
  if (!isValid) throw errors().invalidArgType(name, 'Object', value);
}

/** @param {unknown} value @param {string} name @returns {asserts value is unknown[]} */
function validateArray(value, name, minLength = 0) {
  if (!Array.isArray(value)) throw errors().invalidArgType(name, 'Array', value);
  if (value.length < minLength)
    throw errors().invalidArgValue(name, value, `must have a length of at least ${minLength}`);
}

/** @param {unknown} value @param {string} name @returns {asserts value is string[]} */
function validateStringArray(value, name) {
  validateArray(value, name);
  for (let index = 0; index < value.length; index++) validateString(value[index], `${name}[${index}]`);
}

/**
 * @template const Choice
 * @param {unknown} value @param {string} name @param {readonly Choice[]} choices
 * @returns {asserts value is Choice}
 */
function validateOneOf(value, name, choices) {
  if (choices.includes(/** @type {Choice} */ (value))) return;
  const shown = choices.map((choice) => (typeof choice === 'string' ? `'${choice}'` : `${choice}`));
  throw errors().invalidArgValue(name, value, `must be one of: ${shown.join(', ')}`);
}

/** @param {unknown} value @returns {asserts value is ArrayBufferView} */
function validateBuffer(value, name = 'buffer') {
  if (!ArrayBuffer.isView(value)) throw errors().invalidArgType(name, ['Buffer', 'TypedArray', 'DataView'], value);
}

/** @param {unknown} signal @param {string} name @returns {asserts signal is Signal | undefined} */
function validateAbortSignal(signal, name) {
  if (signal === undefined || (typeof signal === 'object' && signal !== null && 'aborted' in signal)) return;
  throw errors().invalidArgType(name, 'AbortSignal', signal);
}

// One by one, or the type checker would not let them narrow a type.
exports.validateAbortSignal = validateAbortSignal;
exports.validateArray = validateArray;
exports.validateBoolean = validateBoolean;
exports.validateBuffer = validateBuffer;
exports.validateFunction = validateFunction;
exports.validateInt32 = validateInt32;
exports.validateInteger = validateInteger;
exports.validateNumber = validateNumber;
exports.validateObject = validateObject;
exports.validateOneOf = validateOneOf;
exports.validateString = validateString;
exports.validateStringArray = validateStringArray;
exports.validateUint32 = validateUint32;
