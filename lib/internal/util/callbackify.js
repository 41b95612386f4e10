const { codedError } = require('internal/errors');
const { validateFunction } = require('internal/validators');

/** @param {unknown} reason @param {Function} callback */
function passRejection(reason, callback) {
  callback(
    reason || codedError(Error, 'ERR_FALSY_VALUE_REJECTION', 'Promise was rejected with falsy value', { reason }),
  );
}

/** @param {Function} original */
function callbackify(original) {
  validateFunction(original, 'original');

  /** @this {unknown} @param {...unknown} args */
  function callbackified(...args) {
    const last = args.pop();
    validateFunction(last, 'last argument');
    const callback = last.bind(this);
    // The callback runs on a tick of its own, so that what it throws is no rejection.
    Reflect.apply(original, this, args).then(
      (/** @type {unknown} */ value) => process.nextTick(callback, null, value),
      (/** @type {unknown} */ reason) => process.nextTick(passRejection, reason, callback),
    );
  }
  /** @type {Record<string, PropertyDescriptor>} */
  const descriptors = Object.getOwnPropertyDescriptors(original);
  if (typeof descriptors.length?.value === 'number') descriptors.length.value++;
  if (typeof descriptors.name?.value === 'string') descriptors.name.value += 'Callbackified';
  return Object.defineProperties(callbackified, descriptors);
}

module.exports = { callbackify };
