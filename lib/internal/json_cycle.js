// The lines with which V8 explains "Converting circular structure to JSON". Finding them runs none of the program's code.

const { classOf } = require('internal/class_of');

/** @typedef {{ holder: object, key: string, value: object }} Link */

/** @param {object} object @param {string} key */
function inheritedData(object, key) {
  for (let holder = object; holder !== null && classOf(holder) !== 'Proxy'; holder = Object.getPrototypeOf(holder)) {
    const descriptor = Object.getOwnPropertyDescriptor(holder, key);
    if (descriptor !== undefined) return descriptor.value;
  }
}

/** @param {unknown} value */
const isWalked = (value) =>
  typeof value === 'object' && value !== null && classOf(value) !== 'Proxy' && !inheritedData(value, 'toJSON');

/** The links from the first object that leads back to itself. @param {object} root @returns {Link[] | undefined} */
function findCycle(root) {
  /** The depth of each object on the way, and -1 for those that are done. @type {Map<object, number>} */
  const depths = new Map();
  /** @type {Link[]} */
  const path = [];
  /** @param {object} holder @returns {Link[] | undefined} */
  function walk(holder) {
    const depth = depths.get(holder);
    if (depth !== undefined) return depth === -1 ? undefined : path.slice(depth);
    depths.set(holder, path.length);
    for (const key of Object.keys(holder)) {
      const value = Object.getOwnPropertyDescriptor(holder, key)?.value;
      if (!isWalked(value)) continue;
      path.push({ holder, key, value });
      const cycle = walk(value);
      if (cycle !== undefined) return cycle;
      path.pop();
    }
    depths.set(holder, -1);
    return undefined;
  }
  return walk(root);
}

/** @param {object} object */
function objectText(object) {
  const name = inheritedData(inheritedData(object, 'constructor') ?? Object, 'name');
  return `object with constructor '${typeof name === 'string' && name !== '' ? name : 'Object'}'`;
}

/** @param {Link} link */
const keyText = ({ holder, key }) => (Array.isArray(holder) ? `index ${key}` : `property '${key}'`);

/** Empty if the cycle runs through a getter, a proxy or `toJSON`. @param {unknown} value */
function describeCycle(value) {
  const cycle = isWalked(value) ? findCycle(/** @type {object} */ (value)) : undefined;
  const last = cycle?.pop();
  if (cycle === undefined || last === undefined) return '';
  const steps = cycle.map((link) => `|     ${keyText(link)} -> ${objectText(link.value)}`);
  if (steps.length > 3) steps.splice(2, steps.length - 3, '|     ...');
  const lines = ['', `--> starting at ${objectText(last.value)}`, ...steps, `--- ${keyText(last)} closes the circle`];
  return lines.join('\n    ');
}

module.exports = { describeCycle };
