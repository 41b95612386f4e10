const { DONT_CONTEXTIFY, contextOf, createContext, isContext } = require('internal/vm/context');
const { USE_MAIN_CONTEXT_DEFAULT_LOADER } = require('internal/vm/dynamic_import');
const { compileFunction } = require('internal/vm/function');
const { Script, newContext, runOnce } = require('internal/vm/script');

module.exports = {
  Script,
  createContext,
  /** @param {string} code @param {object | string} [options] */
  createScript: (code, options) => new Script(code, options),
  /** @param {string} code @param {object} object @param {object | string} [options] */
  runInContext: (code, object, options) => runOnce(code, contextOf(object), options),
  /** @param {string} code @param {object} [object] @param {object | string} [options] */
  runInNewContext: function runInNewContext(code, object, options) {
    return runOnce(code, contextOf(newContext(object, /** @type {object} */ (options))), options);
  },
  /** @param {string} code @param {object | string} [options] */
  runInThisContext: (code, options) => runOnce(code, undefined, options),
  isContext,
  compileFunction,
  measureMemory: (options = {}) => require('internal/vm/measure').measureMemory(options),
  constants: Object.freeze({ __proto__: null, USE_MAIN_CONTEXT_DEFAULT_LOADER, DONT_CONTEXTIFY }),
};
