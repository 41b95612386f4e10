const { afterPreloads } = require('internal/modules/entry');
const { getFlag } = require('internal/process/start');
const { setFatalHandler } = require('internal/process/uncaught');
const { REPLServer } = require('internal/repl/server');

const HISTORY_SIZE = 1000;

/** Under `--permission` the home folder is out of reach, so there is a history file only if one is named. */
function historyPath() {
  const named = process.env.MINIRT_REPL_HISTORY;
  if (named !== undefined || getFlag('permission')) return named?.trim();
  return require('path').join(require('os').homedir(), '.minirt_repl_history');
}

function startRepl() {
  const { stdout } = process;
  stdout.write(`Welcome to minirt v${BUILD.minirtVersion}.\nType ".help" for more information.\n`);
  if (getFlag('eval') !== undefined)
    require('internal/modules/eval_source').runSource(/** @type {string} */ (getFlag('eval')), '[eval]');
  const server = new REPLServer({ useGlobal: true, breakEvalOnSigint: true, historySize: HISTORY_SIZE });
  const path = server.terminal && historyPath();
  if (path) server.setupHistory(path);
  const crash = setFatalHandler((error, exitCode) =>
    exitCode === undefined && !process._exiting ? server._showUncaught(error) : crash(error, exitCode),
  );
  server.on('exit', () => {
    if (server.terminal && server.getCursorPos().cols > 0) stdout.write('\r\x1b[K');
    process.exit();
  });
}

const run = () => afterPreloads(startRepl);

module.exports = { run };
