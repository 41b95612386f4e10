const { close, listen } = require('internal/loop/resources');

let isCatching = false;

/**
 * Makes Ctrl-C stop whatever `runInterruptibly` is running, where it would have ended the process.
 * @param {() => void} [listener] hears of it once the loop has control again
 * @returns {() => void} puts things back
 */
function catchInterrupts(listener = () => {}) {
  const id = isCatching ? 0 : internalBinding('interrupt').watch();
  if (id === 0) return () => {};
  isCatching = true;
  listen(id, listener);
  return () => {
    isCatching = false;
    close(id);
  };
}

module.exports = { catchInterrupts };
