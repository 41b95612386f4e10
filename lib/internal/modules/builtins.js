// Which names mean a built-in module.

const { publicIds } = require('internal/bootstrap/loaders');

const PREFIX_ONLY = ['sea', 'sqlite', 'test', 'test/reporters'];

/** Node's modules that `lib` lacks. They resolve all the same, so that no package of the same name stands in. */
const MISSING_IDS = `_stream_wrap _tls_common _tls_wrap sea
trace_events wasi`
  .split(/\s/)
  .filter((id) => !publicIds.has(id));

/**
 * The id of the built-in module that `request` names, if it names one.
 * @param {string} request
 */
function builtinId(request) {
  const isPrefixed = request.startsWith('node:');
  const id = isPrefixed ? request.slice(5) : request;
  if (!publicIds.has(id) && !MISSING_IDS.includes(id)) return undefined;
  return isPrefixed || !PREFIX_ONLY.includes(id) ? id : undefined;
}

/** @param {string} id @returns {unknown} */
const loadBuiltin = (id) => (publicIds.has(id) ? require(id) : require('internal/modules/missing').missingModule(id));

/** As `module.builtinModules` lists them. */
const builtinNames = () => [
  ...[...publicIds, ...MISSING_IDS].filter((id) => !PREFIX_ONLY.includes(id)).sort(),
  ...PREFIX_ONLY.map((id) => `node:${id}`),
];

/** @param {string} request */
const unknownBuiltin = (request) =>
  require('internal/errors').codedError(Error, 'ERR_UNKNOWN_BUILTIN_MODULE', `No such built-in module: ${request}`);

module.exports = { builtinId, builtinNames, loadBuiltin, unknownBuiltin };
