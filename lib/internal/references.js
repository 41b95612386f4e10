// Functions cross to and from the host by number: ours are positive, the host's negative.

/** @type {Map<number, Function>} */
const functions = new Map();
/** @type {WeakMap<Function, number>} */
const numbers = new WeakMap();

/** @param {Function} callable */
function toReference(callable) {
  let id = numbers.get(callable);
  if (id === undefined) {
    id = functions.size + 1;
    functions.set(id, callable);
    numbers.set(callable, id);
  }
  return id;
}

/** @param {number} id @param {string} _name */
const fromReference = (id, _name) => functions.get(id);

module.exports = { toReference, fromReference };
