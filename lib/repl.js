const { builtinNames } = require('internal/modules/builtins');
const { addRefusals } = require('internal/refusals');
const { REPL_MODE_SLOPPY, REPL_MODE_STRICT, Recoverable } = require('internal/repl/evaluation');
const { REPLServer, writer } = require('internal/repl/server');

module.exports = {
  start: (/** @type {unknown} */ options) => new REPLServer(options),
  writer,
  REPLServer,
  REPL_MODE_SLOPPY,
  REPL_MODE_STRICT,
  Recoverable,
  builtinModules: builtinNames().filter((name) => !/^(_|node:)/.test(name)),
};
addRefusals(module.exports, 'repl', 'isValidSyntax');
addRefusals(REPLServer.prototype, 'replServer', 'completeOnEditorMode createContext');
