const { validateFunction } = require('internal/validators');

const CUSTOM = Symbol.for('nodejs.util.promisify.custom');
/** On a function whose callback gets several values: their names in the object that the promise gives. */
const customPromisifyArgs = Symbol('customPromisifyArgs');

/** @param {Function} promising */
const markPromisified = (promising) =>
  Object.defineProperty(promising, CUSTOM, { value: promising, configurable: true });

/** @param {unknown} original @returns {Function} */
function promisify(original) {
  validateFunction(original, 'original');
  const custom = /** @type {Callback & Fields} */ (original)[CUSTOM];
  if (custom) {
    validateFunction(custom, 'util.promisify.custom');
    return markPromisified(custom);
  }

  const names = /** @type {string[] | undefined} */ (/** @type {Callback & Fields} */ (original)[customPromisifyArgs]);

  /** @this {unknown} @param {...unknown} args */
  function promising(...args) {
    return new Promise((resolve, reject) => {
      args.push((/** @type {unknown} */ error, /** @type {unknown[]} */ ...values) => {
        if (error) reject(error);
        else if (names === undefined || values.length < 2) resolve(values[0]);
        else resolve(Object.fromEntries(names.map((name, index) => [name, values[index]])));
      });
      if (Reflect.apply(/** @type {Callback} */ (original), this, args) instanceof Promise) {
        const warning = 'Calling promisify on a function that returns a Promise is likely a mistake.';
        process.emitWarning(warning, 'DeprecationWarning', 'DEP0174');
      }
    });
  }
  Object.setPrototypeOf(promising, Object.getPrototypeOf(original));
  return Object.defineProperties(markPromisified(promising), Object.getOwnPropertyDescriptors(original));
}
promisify.custom = CUSTOM;

module.exports = { customPromisifyArgs, promisify };
