// The rare parts of built-ins, which the engine leaves to `lib`. `askLib` in `tools/engine` calls them by name.

const { parseDecimal, printShortest } = internalBinding('language');

/** @type {Record<string, Function>} */
const calls = {
  parseDecimal,
  /** A built-in that loads on first use must not show as an accessor. @param {object} global @param {string} name */
  settleGlobal: (global, name) => require('internal/language/index').settleGlobal(global, name),
  refuseArguments() {
    throw require('internal/errors').unsupported("The 'arguments' property of a running function");
  },
  printShortest,
  rawText: (/** @type {object} */ object) => require('internal/language/json').rawText(object),
  reviveWithSource: (/** @type {string} */ text, /** @type {unknown} */ value, /** @type {Function} */ reviver) =>
    require('internal/language/json').reviveWithSource(text, value, reviver),
};

module.exports = { calls };
