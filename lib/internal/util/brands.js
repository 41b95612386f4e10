// Lets `util.types` recognise the classes of modules that it must not load: until one loads, it has no instances.

/** @typedef {'CryptoKey' | 'EventTarget' | 'External' | 'KeyObject' | 'URL'} Brand */

/** @type {Map<Brand, (value: object) => boolean>} */
const checks = new Map();

/** @param {Brand} brand @param {(value: object) => boolean} check */
function defineBrand(brand, check) {
  checks.set(brand, check);
}

/** @param {unknown} value @param {Brand} brand */
const hasBrand = (value, brand) => typeof value === 'object' && value !== null && checks.get(brand)?.(value) === true;

module.exports = { defineBrand, hasBrand };
