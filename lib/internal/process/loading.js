// The ways in which `process` hands out modules and bindings.

const { defineLazy } = require('internal/lazy');
const { builtinId, loadBuiltin } = require('internal/modules/builtins');
const { linkedBinding } = require('internal/modules/linked');
const { validateBoolean, validateString } = require('internal/validators');

const TYPE_CHECKS = `isAnyArrayBuffer isArrayBuffer isArrayBufferView isAsyncFunction isDataView isDate isExternal isMap
  isMapIterator isNativeError isPromise isRegExp isSet isSetIterator isTypedArray isUint8Array`.split(/\s+/);

function natives() {
  const { manifest, moduleSource } = internalBinding('loader');
  const sources = {};
  for (const id of manifest().ids) defineLazy(sources, id, () => moduleSource(id));
  return sources;
}

/** Copies, so that a script which patches one does not reach `lib`. @type {Record<string, () => object>} */
const PUBLIC_BINDINGS = {
  constants: () => require('internal/constants'),
  fs: () => ({ ...internalBinding('fs') }),
  natives,
  os: () => ({ ...internalBinding('os') }),
  util: () => Object.fromEntries(TYPE_CHECKS.map((name) => [name, Reflect.get(require('util/types'), name)])),
};

/** @type {Map<string, object>} */
const opened = new Map();

/** @param {unknown} request */
function binding(request) {
  const name = String(request);
  if (!Object.hasOwn(PUBLIC_BINDINGS, name)) throw new Error(`No such module: ${name}`);
  if (!opened.has(name)) opened.set(name, PUBLIC_BINDINGS[name]());
  return opened.get(name);
}

/** @param {string} request */
function getBuiltinModule(request) {
  validateString(request, 'id');
  const id = builtinId(request);
  return id === undefined ? undefined : loadBuiltin(id);
}

/** @param {boolean} enabled */
function setSourceMapsEnabled(enabled) {
  validateBoolean(enabled, 'enabled');
  require('internal/source_map/cache').setSourceMapsSupport(enabled, { nodeModules: true, generatedCode: true });
}

module.exports = {
  _linkedBinding: (/** @type {unknown} */ name) => linkedBinding(String(name)),
  binding,
  getBuiltinModule,
  setSourceMapsEnabled,
};
