// The rare parts of built-ins, which the engine leaves to `lib`. `askLib` in `tools/engine` calls them by name.

const { parseDecimal, printShortest } = internalBinding('language');

/** @type {Record<string, Function>} */
const calls = {
  parseDecimal,
  printShortest,
  rawText: (/** @type {object} */ object) => require('internal/language/json').rawText(object),
  reviveWithSource: (/** @type {string} */ text, /** @type {unknown} */ value, /** @type {Function} */ reviver) =>
    require('internal/language/json').reviveWithSource(text, value, reviver),
};

module.exports = { calls };
