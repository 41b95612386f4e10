const path = require('path');
const { builtinId, builtinNames } = require('internal/modules/builtins');
const { Module, makeRequire, moduleAt } = require('internal/modules/cjs');
const { preloadModules } = require('internal/modules/entry');
const files = require('internal/modules/files');
const { defineLazy } = require('internal/lazy');

const { cacheDirectory } = internalBinding('compiler');

const errors = () => require('internal/errors');
const urls = () => require('internal/modules/urls');
const sourceMaps = () => require('internal/source_map/cache');

/** The path that a file URL or an absolute path stands for. @param {unknown} location @returns {string | undefined} */
function pathOf(location) {
  const text = typeof location === 'string' ? location : /** @type {Options} */ (location)?.href;
  if (typeof text !== 'string') return undefined;
  return text.startsWith('file:') ? urls().toPath(text) : files.isAbsolute(text) ? text : undefined;
}

/** @param {unknown} filename */
function createRequire(filename) {
  const file = pathOf(filename);
  if (file !== undefined) return makeRequire(moduleAt(files.lastName(file) === '' ? path.join(file, 'noop.js') : file));
  throw errors().invalidArgValue(
    'filename',
    filename,
    'must be a file URL object, file URL string, or absolute path string',
  );
}

/** @param {unknown} specifier @param {unknown} [base] */
function findPackageJSON(specifier, base) {
  if (specifier === undefined) throw errors().missingArgs('specifier');
  if (typeof specifier === 'symbol') throw errors().invalidArgType('specifier', 'string', specifier);
  const from = pathOf(base);
  if (base !== undefined && from === undefined) throw errors().invalidArgType('base', ['string', 'URL'], base);
  const request = `${specifier}`;
  const absolute = pathOf(request);
  if (absolute === undefined && from === undefined) {
    const message = `Failed to resolve module specifier "${request}" without a base`;
    throw errors().codedError(TypeError, 'ERR_UNSUPPORTED_RESOLVE_REQUEST', message);
  }
  const folder = files.parentOf(from ?? '/');
  if (absolute !== undefined || files.isRelative(request)) {
    const target = path.resolve(folder, absolute ?? request);
    return files.packageScope(files.kindOf(target) === files.DIRECTORY ? `${target}/` : target)?.path;
  }
  const { name } = files.splitPackageName(request);
  for (const container of files.nodeModulesFolders(folder)) {
    if (files.kindOf(`${container}/${name}`) === files.DIRECTORY)
      return files.readPackage(files.childOf(container, name))?.path;
  }
  throw errors().codedError(Error, 'ERR_MODULE_NOT_FOUND', `Cannot find package '${name}' imported from ${from}`);
}

const compileCacheStatus = Object.freeze({ __proto__: null, FAILED: 0, ENABLED: 1, ALREADY_ENABLED: 2, DISABLED: 3 });

Object.assign(Module, {
  Module,
  builtinModules: Object.freeze(builtinNames()),
  constants: Object.freeze({ __proto__: null, compileCacheStatus }),
  createRequire,
  findPackageJSON,
  isBuiltin: (/** @type {unknown} */ name) => typeof name === 'string' && builtinId(name) !== undefined,
  syncBuiltinESMExports: () => require('internal/modules/esm/records').syncBuiltinESMExports(),
  registerHooks: (/** @type {{ resolve?: Function, load?: Function }} */ hooks) =>
    require('internal/modules/hooks').registerHooks(hooks),
  register: (/** @type {Parameters<typeof import('internal/modules/register').register>} */ ...args) =>
    require('internal/modules/register').register(...args),
  stripTypeScriptTypes: (
    /** @type {string} */ code,
    /** @type {Parameters<typeof import('internal/modules/typescript').stripTypeScriptTypes>[1]} */ options,
  ) => require('internal/modules/typescript').stripTypeScriptTypes(code, options),

  findSourceMap: (/** @type {string} */ name) => sourceMaps().findSourceMap(name),
  getSourceMapsSupport: () => sourceMaps().getSourceMapsSupport(),
  setSourceMapsSupport: (
    /** @type {boolean} */ enabled,
    /** @type {{ nodeModules?: boolean, generatedCode?: boolean }} */ options,
  ) => sourceMaps().setSourceMapsSupport(enabled, options),

  // The cache is on from the start or not at all, and each entry is written as soon as it is compiled.
  enableCompileCache() {
    const directory = cacheDirectory();
    return directory === undefined
      ? { status: compileCacheStatus.DISABLED, message: 'There is no compile cache in this process' }
      : { status: compileCacheStatus.ALREADY_ENABLED, directory };
  },
  getCompileCacheDir: () => cacheDirectory(),
  flushCompileCache() {},

  _preloadModules: preloadModules,
  _stat: files.kindOf,
});
defineLazy(Module, 'SourceMap', () => require('internal/source_map/source_map').SourceMap);

module.exports = Module;
