/**
 * Ends the program over an error that nothing handled.
 * @param {any} error
 */
let onFatal = (error) => {
  internalBinding('stdio').write(2, `${require('internal/util/inspect').inspect(error)}\n`);
  process.exit(1);
};

/**
 * A sandbox hands such an error to its host instead of printing it.
 * @param {(error: unknown) => void} handler
 * @returns {(error: unknown) => void} the handler it replaces
 */
function setFatalHandler(handler) {
  const previous = onFatal;
  onFatal = handler;
  return previous;
}

/** @param {unknown} error @param {'uncaughtException' | 'unhandledRejection'} origin */
function reportUncaught(error, origin) {
  if (!process.emit('uncaughtException', error, origin)) onFatal(error);
}

module.exports = { reportUncaught, setFatalHandler };
