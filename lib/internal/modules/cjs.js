// The CommonJS loader. Tools replace the methods of `Module`, so every step goes through them.

const path = require('path');
const { isLoaded } = require('internal/bootstrap/loaders');
const { builtinId, loadBuiltin, unknownBuiltin } = require('internal/modules/builtins');
const search = require('internal/modules/cjs_search');
const files = require('internal/modules/files');
const { linked } = require('internal/modules/linked');
const { WRAPPER, compileCommonJs, declaredFormat, takeSource, warnIfModule } = require('internal/modules/source');
const { onStart } = require('internal/process/start');
const { validateString } = require('internal/validators');

const errors = () => require('internal/errors');

/** @type {string[] | undefined} */
let globalPaths;

/** By the requirer's folder and the request. An entry holds while its module is cached. @type {Map<string, string>} */
let resolved = new Map();

/** @param {string} script */
const wrap = (script) => Module.wrapper[0] + script + Module.wrapper[1];

/** @param {Module | null | undefined} parent @param {Module} child */
function adopt(parent, child) {
  const children = parent?.children;
  if (children && !children.includes(child)) children.push(child);
}

class Module {
  /** @type {Module | null | undefined} */
  #parent;
  id;
  path;
  /** @type {unknown} */
  exports = {};
  /** @type {string | null} */
  filename = null;
  loaded = false;
  /** @type {Module[]} */
  children = [];
  /** @type {string[] | undefined} */
  paths;

  /** @param {string} [id] @param {Module | null} [parent] */
  constructor(id = '', parent = undefined) {
    this.id = id;
    this.path = path.dirname(id);
    this.#parent = parent;
    parent?.children?.push(this);
  }

  /** @returns {Module | null | undefined} */
  get parent() {
    return #parent in this ? this.#parent : undefined;
  }

  set parent(parent) {
    if (#parent in this) this.#parent = parent;
  }

  get isPreloading() {
    return state.isPreloading;
  }

  /** @param {string} filename */
  load(filename) {
    this.filename ??= filename;
    this.paths ??= Module._nodeModulePaths(path.dirname(filename));
    Module._extensions[handledExtension(filename)](this, filename);
    this.loaded = true;
  }

  /** @param {string} id */
  require(id) {
    validateString(id, 'id');
    if (id === '') throw errors().invalidArgValue('id', id, 'must be a non-empty string');
    if (isLoaded('diagnostics_channel')) return require('internal/diagnostics/modules').traceRequire(Module, id, this);
    return Module._load(id, this, false);
  }

  /** @param {string} content @param {string} filename @param {string} [format] */
  _compile(content, filename, format) {
    const isTyped = format?.endsWith('typescript');
    const source = isTyped ? require('internal/modules/typescript').stripFile(content, filename) : content;
    if (format?.startsWith('module')) return require('internal/modules/esm/require').requireEsm(this, filename, source);
    let body;
    try {
      body = compileWrapped(source, filename);
    } catch (error) {
      if (format?.startsWith('commonjs')) {
        warnIfModule(source, filename, error);
        throw error;
      }
      return require('internal/modules/esm/require').requireEsm(this, filename, source, error);
    }
    state.onSource?.(filename, source);
    const args = [this.exports, makeRequire(this), this, filename, path.dirname(filename)];
    return Reflect.apply(body, this.exports, args);
  }

  /** @type {Record<string, Module>} */
  static _cache = Object.create(null);
  /** @type {Record<string, string>} */
  static _pathCache = Object.create(null);
  /** @type {Record<string, (module: Module, filename: string) => unknown>} */
  static _extensions = Object.assign(Object.create(null), {
    /** @param {Module} mod @param {string} filename */
    '.js'(mod, filename) {
      if (!state.hooks?.loadRequire(mod, filename))
        mod._compile(takeSource(filename), filename, declaredFormat(filename));
    },
    /** @param {Module} mod @param {string} filename */
    '.json'(mod, filename) {
      if (!state.hooks?.loadRequire(mod, filename))
        mod.exports = files.parseJsonModule(files.readText(filename), filename);
    },
    /** @param {Module} mod @param {string} filename */
    '.node': (mod, filename) => process.dlopen(mod, filename),
  });
  static wrapper = [...WRAPPER];
  static wrap = wrap;

  /** @returns {string[]} */
  static get globalPaths() {
    const paths = globalPaths ?? search.globalFolders();
    globalPaths = paths;
    return paths;
  }

  static set globalPaths(paths) {
    globalPaths = paths;
  }

  static _initPaths = () => {
    globalPaths = undefined;
  };

  /** @param {string} from */
  static _nodeModulePaths = (from) => files.nodeModulesFolders(path.resolve(from));

  /** @param {string} request @param {Module | null} [parent] @returns {string[] | null} */
  static _resolveLookupPaths = (request, parent) => {
    if (builtinId(request) !== undefined) return null;
    if (!files.isRelative(request)) return [...(parent?.paths ?? []), ...Module.globalPaths];
    return [parent?.id && parent.filename ? path.dirname(parent.filename) : '.'];
  };

  /** @param {string} request @param {string[] | null} paths @param {boolean} [isMain] @param {string[]} [conditions] */
  static _findPath = (request, paths, isMain, conditions) => {
    const folders = files.isAbsolute(request) ? [''] : (paths ?? []);
    const key = `${request}\0${folders.join('\0')}`;
    const known = conditions === undefined && Module._pathCache[key];
    if (known) return known;
    const found = search.findFile(request, folders, Object.keys(Module._extensions), isMain, conditions);
    if (found !== undefined && conditions === undefined) Module._pathCache[key] = found;
    return found ?? false;
  };

  /**
   * @param {string} request
   * @param {Module | null} [parent]
   * @param {boolean} [isMain]
   * @param {{ paths?: string[], conditions?: string[] }} [options]
   * @returns {string}
   */
  static _resolveFilename = (request, parent, isMain, options) => {
    if (linked.has(request) || builtinId(request) !== undefined) return request;
    const paths =
      options?.paths === undefined
        ? files.isAbsolute(request)
          ? []
          : Module._resolveLookupPaths(request, parent)
        : pathsFrom(request, options.paths);
    const isBare = !files.isAbsolute(request) && request[0] !== '.';
    const found =
      (isBare && parent?.filename && search.findInOwnPackage(request, parent.filename, options?.conditions)) ||
      Module._findPath(request, paths, isMain, options?.conditions);
    if (found) return found;
    if (!isBare) files.checkAccess(path.resolve(paths?.[0] ?? '', request));
    const requireStack = [];
    for (let each = parent; each && requireStack.length < 1000; each = each.parent) {
      requireStack.push(each.filename || each.id);
    }
    const trail = requireStack.length > 0 ? `\nRequire stack:\n- ${requireStack.join('\n- ')}` : '';
    throw search.notFound(`Cannot find module '${request}'${trail}`, { requireStack });
  };

  /** @param {string} request @param {Module | null} [parent] @param {boolean} [isMain] @returns {unknown} */
  static _load = (request, parent, isMain) => {
    if (linked.has(request)) return linked.get(request);
    const key = parent ? `${parent.path}\0${request}` : request;
    let filename = parent ? resolved.get(key) : undefined;
    if (filename === undefined || Module._cache[filename] === undefined) {
      const isUnknown = !state.hooks && request.startsWith('node:') && builtinId(request) === undefined;
      if (isUnknown) throw unknownBuiltin(request);
      filename = resolveRequest(request, parent, isMain);
    }
    const cached = filename.startsWith('node:') ? undefined : Module._cache[filename];
    if (cached !== undefined) {
      adopt(parent, cached);
      if (parent) resolved.set(key, filename);
      return cached.loaded === false
        ? require('internal/modules/cycles').unfinishedExports(cached, parent)
        : cached.exports;
    }
    const id = files.isAbsolute(filename) ? undefined : builtinId(filename);
    if (id !== undefined) return loadBuiltin(id);
    const mod = new Module(filename, parent);
    if (isMain) {
      mod.id = '.';
      process.mainModule = mod;
    }
    if (parent) resolved.set(key, filename);
    return runModule(mod, filename);
  };
}

/**
 * How the loaders reach `hooks.js`.
 * @typedef {{ url: string, format?: string, importAttributes: object }} Resolution
 * @typedef {object} Hooks
 * @property {(request: string, parent: Module | null | undefined, isMain?: boolean, options?: object) => string} resolveRequire
 * @property {(mod: Module, filename: string) => boolean} loadRequire false if no hook loads files
 * @property {(specifier: string, parentUrl: string | undefined, attributes?: object) => Resolution} resolveImport
 * @property {(resolution: Resolution) => { format: string | undefined, source?: string }} loadImport
 * @property {(filename: string, source: string, isMain: boolean) => unknown} runImported for CommonJS that `import` has loaded
 */

/** What the parts that load later add to this loader. */
const state = {
  isPreloading: false,
  /** @type {Hooks | undefined} */
  hooks: undefined,
  /** @type {((name: string, source: string) => void) | undefined} */
  onSource: undefined,
  /** @type {((mod: Module) => void) | undefined} */
  onFinished: undefined,
};

onStart(() => {
  globalPaths = undefined;
  resolved = new Map();
  Module._pathCache = Object.create(null);
});

/** @param {string} request @param {Module | null | undefined} parent @param {boolean} [isMain] @param {object} [options] @returns {string} */
const resolveRequest = (request, parent, isMain, options) =>
  state.hooks
    ? state.hooks.resolveRequire(request, parent, isMain, options)
    : Module._resolveFilename(request, parent, isMain, options);

/** @param {Module} mod @param {string} filename @param {() => void} [load] */
function runModule(mod, filename, load) {
  Module._cache[filename] = mod;
  let hasFailed = true;
  // No `catch`, so that a failure is seen to come from where it was thrown.
  try {
    if (load) load();
    else mod.load(filename);
    hasFailed = false;
  } finally {
    state.onFinished?.(mod);
    if (hasFailed) {
      delete Module._cache[filename];
      const siblings = mod.parent?.children;
      if (siblings?.includes(mod)) siblings.splice(siblings.indexOf(mod), 1);
    }
  }
  return mod.exports;
}

/** The longest extension of `filename` that has a handler. @param {string} filename */
function handledExtension(filename) {
  for (let dot = filename.length - files.lastName(filename).length; dot !== -1; ) {
    dot = filename.indexOf('.', dot + 1);
    if (dot !== -1 && Module._extensions[filename.slice(dot)]) return filename.slice(dot);
  }
  return '.js';
}

/** The folders to search for `require.resolve(request, { paths })`. @param {string} request @param {string[]} paths */
function pathsFrom(request, paths) {
  if (!Array.isArray(paths)) throw errors().invalidArgValue('options.paths', paths);
  if (paths.some((each) => typeof each !== 'string')) throw errors().invalidArgType('paths', 'array of strings', paths);
  if (files.isRelative(request)) return paths;
  return [...new Set(paths.flatMap((folder) => [...Module._nodeModulePaths(folder), ...Module.globalPaths]))];
}

/** @param {string} source @param {string} filename @returns {Function} */
function compileWrapped(source, filename) {
  if (Module.wrap === wrap && wrap('') === WRAPPER[0] + WRAPPER[1]) return compileCommonJs(source, filename);
  const { compile, evaluate } = internalBinding('compiler');
  return evaluate(compile(Module.wrap(source.replace(/^#!/, '//')), { filename }));
}

/** @param {Module} mod */
function makeRequire(mod) {
  /** @param {string} request @param {object} [options] */
  function resolve(request, options) {
    validateString(request, 'request');
    return resolveRequest(request, mod, false, options);
  }
  /** @param {string} request */
  resolve.paths = function paths(request) {
    validateString(request, 'request');
    return Module._resolveLookupPaths(request, mod);
  };
  const load = { require: (/** @type {string} */ id) => mod.require(id) }.require;
  const members = { resolve, main: process.mainModule, extensions: Module._extensions, cache: Module._cache };
  return /** @type {typeof load & typeof members} */ (
    Object.defineProperties(load, Object.getOwnPropertyDescriptors(members))
  );
}

/**
 * A module that stands for code with no file of its own, as if it were at `filename`.
 * @param {string} filename
 */
function moduleAt(filename, id = filename) {
  const mod = new Module(id);
  mod.filename = filename;
  mod.path = path.dirname(filename);
  mod.paths = Module._nodeModulePaths(mod.path);
  return mod;
}

/** A `require` for code that lies in `folder`. @param {string} folder */
const requireFor = (folder, name = '[eval]') => makeRequire(moduleAt(path.resolve(folder, name)));

module.exports = { Module, makeRequire, moduleAt, requireFor, runModule, state };
