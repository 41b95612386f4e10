const { builtinNames } = require('internal/modules/builtins');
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
