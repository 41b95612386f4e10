// Tells the host which hidden environment variables a program looks for. Nothing else would show it: they are just absent.

const { traps } = require('internal/process/env');
const { findCaller } = require('internal/trace/places');

const { refused } = internalBinding('trace');

/** What the library reads for itself, such as `NO_COLOR`, is not the program's wish. @param {string | symbol} name */
function note(name) {
  if (typeof name === 'string' && findCaller().isDirect) refused('Env', name);
}

function watchVariables() {
  const has = traps.has ?? Reflect.has;
  for (const trap of /** @type {const} */ (['get', 'has'])) {
    const original = traps[trap] ?? Reflect[trap];
    traps[trap] = (/** @type {Record<string | symbol, string>} */ target, /** @type {string | symbol} */ name) => {
      if (!has(target, name)) note(name);
      return original(target, name, target);
    };
  }
  traps.ownKeys = (target) => {
    note('*');
    return Reflect.ownKeys(target);
  };
}

module.exports = { watchVariables };
