const { isLoaded } = require('internal/bootstrap/loaders');

/**
 * Times an operation of the runtime's for the observers of its type. It costs nothing while there are none.
 * @param {string} entryType @param {string} name
 * @returns {((detail: object) => void) | undefined} to call when the operation has succeeded
 */
function startTiming(entryType, name) {
  if (!isLoaded('internal/perf/observers')) return undefined;
  const { isObserved, report } = require('internal/perf/observers');
  if (!isObserved(entryType)) return undefined;
  const { now } = internalBinding('loop');
  const startTime = now();
  return (detail) => report({ name, entryType, startTime, duration: now() - startTime, detail });
}

module.exports = { startTiming };
