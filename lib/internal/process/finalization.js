// `process.finalization`: callbacks for objects that are still alive when the process ends.

const { validateFunction, validateObject } = require('internal/validators');

/** @type {{ reference: WeakRef<object>, event: string, listener: () => void }[]} */
let entries = [];

/** Drops the entries of `target`, and those whose objects have been collected. @param {object} [target] */
function unregister(target) {
  entries = entries.filter(({ reference, event, listener }) => {
    const held = reference.deref();
    if (held !== undefined && held !== target) return true;
    process.removeListener(event, listener);
    return false;
  });
}

/** @param {string} event @returns {(target: object, callback: Function) => void} */
const registerFor = (event) => (target, callback) => {
  validateObject(target, 'obj', { allowFunction: true });
  validateFunction(callback, 'fn');
  add(new WeakRef(target), event, callback);
};

/** Apart from its caller, so that the listener's scope does not hold the object.
 * @param {WeakRef<object>} reference @param {string} event @param {Function} callback */
function add(reference, event, callback) {
  const listener = () => {
    const target = reference.deref();
    if (target !== undefined) callback(target, event);
  };
  unregister();
  entries.push({ reference, event, listener });
  if (process.getMaxListeners() > 0 && process.listenerCount(event) >= process.getMaxListeners())
    process.setMaxListeners(process.getMaxListeners() + 1);
  process.once(event, listener);
}

module.exports = {
  finalization: { register: registerFor('exit'), registerBeforeExit: registerFor('beforeExit'), unregister },
};
