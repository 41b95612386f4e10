/** A string that is not a port names a Unix socket or a pipe. @param {unknown} value @returns {value is string} */
const isPath = (value) => typeof value === 'string' && !(Number(value) >= 0);

const normalized = new WeakSet();

/**
 * `(options)`, `(path)` or `(port, host)`, each with an optional callback last.
 * @param {unknown[]} args
 * @returns {[options: NetOptions, callback: Callback | null]}
 */
function normalizeArgs(args) {
  const [first, second] = args;
  if (normalized.has(/** @type {object} */ (first))) return /** @type {[NetOptions, Callback | null]} */ (first);
  let options = first;
  if (args.length === 0) options = {};
  else if (isPath(first)) options = { path: first };
  else if (typeof first !== 'object' || first === null) {
    options = typeof second === 'string' ? { port: first, host: second } : { port: first };
  }
  /** @type {[unknown, unknown]} */
  const result = [options, typeof args.at(-1) === 'function' ? args.at(-1) : null];
  normalized.add(result);
  return /** @type {[NetOptions, Callback | null]} */ (result);
}

/** The host is given an absolute path, since it does not share the guest's working folder. @param {string} path */
const absoluteSocketPath = (path) => (/^(\0|\\\\)/.test(path) ? path : require('path').resolve(path));

module.exports = { absoluteSocketPath, isPath, normalizeArgs };
