// `module.registerHooks`: chains of synchronous `resolve` and `load` hooks in front of both loaders.

const { codedError, describeReceived } = require('internal/errors');
const { builtinId, loadBuiltin } = require('internal/modules/builtins');
const { Module, moduleAt, runModule, state } = require('internal/modules/cjs');
const { checkAttributes, loadUrl } = require('internal/modules/esm/load');
const { resolveSpecifier } = require('internal/modules/esm/resolve');
const files = require('internal/modules/files');
const { conditionsFor } = require('internal/modules/package_maps');
const { declaredFormat } = require('internal/modules/source');
const { cwdUrl, displayName, toUrl } = require('internal/modules/urls');
const { validateFunction } = require('internal/validators');

/** Oldest first. @type {{ resolve?: Function, load?: Function }[]} */
let registered = [];

/** Those of `module.register`, which come last and only for `import`. @type {typeof registered} */
const forImports = [];

/** What `resolve` said of the files that `require` is about to load. @type {Map<string, unknown>} */
const resolutions = new Map();

/** @param {string} step @param {string} field @param {string} expected @param {unknown} value */
function badResult(step, field, expected, value) {
  const message = `Expected ${expected} to be returned for the "${field}" from the "${step}" hook but got ${describeReceived(value)}.`;
  return codedError(TypeError, 'ERR_INVALID_RETURN_PROPERTY_VALUE', message);
}

/**
 * @typedef {{ conditions?: string[], parentURL?: string, format?: string, importAttributes?: object }} Context
 * @typedef {{ url: string, format?: string, source?: unknown, importAttributes?: object }} Result
 */

/**
 * Calls the newest hook, which may call the one before it, and so on down to `last`.
 * @param {'resolve' | 'load'} step
 * @param {string} subject
 * @param {Fields} context
 * @param {(subject: string, context: Context) => unknown} last
 * @returns {Result}
 */
function runChain(step, subject, context, last) {
  const isImport = context.importAttributes !== undefined;
  const hooks = (isImport ? [...forImports, ...registered] : registered).flatMap((each) => each[step] ?? []);
  /** @param {number} index @param {string} current @returns {unknown} */
  const callHook = (index, current) => {
    if (index < 0) return last(current, context);
    let calledNext = false;
    const result = hooks[index](current, context, (/** @type {string} */ next, /** @type {object} */ changes) => {
      calledNext = true;
      Object.assign(context, changes);
      return callHook(index - 1, next);
    });
    if (!calledNext && !result?.shortCircuit) throw badResult(step, 'shortCircuit', 'true', result?.shortCircuit);
    if (step === 'resolve' && typeof result?.url !== 'string')
      throw badResult(step, 'url', 'a URL string', result?.url);
    return result;
  };
  return /** @type {Result} */ (callHook(hooks.length - 1, subject));
}

/** @param {string} url @param {Result} result of the `load` chain @returns {string | undefined} */
function sourceText(url, { source, format }) {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source) || source instanceof ArrayBuffer)
    return new (require('internal/encoding').TextDecoder)().decode(source);
  if (format === 'builtin' || format === 'linked' || format === 'addon') return undefined;
  if (format === 'commonjs' && source === null) return files.readText(displayName(url));
  throw badResult('load', 'source', 'a string, an ArrayBuffer, or a TypedArray', source);
}

/** @param {string} filename */
function urlOfRequired(filename) {
  const id = builtinId(filename);
  return id !== undefined
    ? `node:${id}`
    : require('internal/path/native').isAbsolute(filename)
      ? toUrl(filename)
      : filename;
}

/** @param {string} url @param {{ format?: string }} context */
function loadRequired(url, { format }) {
  if (url.startsWith('node:')) return { format: 'builtin', source: null };
  const file = displayName(url);
  if (file.endsWith('.node')) return { format: 'addon', source: null };
  return { format: format ?? (file.endsWith('.json') ? 'json' : declaredFormat(file)), source: files.readText(file) };
}

/** @type {import('internal/modules/cjs').Hooks} */
const bridge = {
  resolveRequire(request, parent, isMain, options) {
    const parentURL = parent?.filename ? urlOfRequired(parent.filename) : undefined;
    const context = { conditions: conditionsFor('require'), importAttributes: undefined, parentURL };
    const result = runChain('resolve', request, context, (specifier, { conditions }) => ({
      url: urlOfRequired(Module._resolveFilename(specifier, parent, isMain, { ...options, conditions })),
    }));
    const filename = result.url === `node:${request}` ? request : displayName(result.url);
    resolutions.set(filename, result);
    return filename;
  },

  loadRequire(mod, filename) {
    if (!registered.some((each) => each.load)) return false;
    const { url = urlOfRequired(filename), format } = /** @type {Partial<Result>} */ (resolutions.get(filename) ?? {});
    const context = { format, conditions: conditionsFor('require'), importAttributes: undefined };
    const result = runChain('load', url, context, loadRequired);
    const source = sourceText(url, result);
    if (result.format === 'builtin') mod.exports = loadBuiltin(url.slice('node:'.length));
    else if (source === undefined) return false;
    else if (result.format === 'json') mod.exports = files.parseJsonModule(source, filename);
    else mod._compile(source, filename, result.format);
    return true;
  },

  resolveImport(specifier, parentURL, attributes) {
    const importAttributes = { ...attributes };
    const context = { conditions: conditionsFor('import'), importAttributes, parentURL };
    const result = runChain('resolve', specifier, context, (current, latest) => ({
      url: resolveSpecifier(current, latest.parentURL ?? cwdUrl(), latest.conditions),
    }));
    return { url: result.url, format: result.format, importAttributes: result.importAttributes ?? importAttributes };
  },

  loadImport({ url, format, importAttributes }) {
    const context = { format, conditions: conditionsFor('import'), importAttributes };
    const result = runChain('load', url, context, (current, latest) => {
      const loaded = loadUrl(current, latest.format);
      checkAttributes(
        current,
        loaded.format,
        /** @type {Parameters<typeof checkAttributes>[2]} */ (latest.importAttributes),
      );
      return { format: loaded.format, source: loaded.source ?? null };
    });
    return { format: result.format ?? undefined, source: sourceText(url, result) };
  },

  runImported(filename, source, isMain) {
    if (Module._cache[filename] !== undefined) return Module._cache[filename].exports;
    const mod = moduleAt(filename, isMain ? '.' : filename);
    if (isMain) process.mainModule = mod;
    return runModule(mod, filename, () => {
      mod._compile(source, filename, 'commonjs');
      mod.loaded = true;
    });
  },
};

/** @param {{ resolve?: Function, load?: Function }} hooks */
function registerHooks({ resolve, load }) {
  if (resolve !== undefined) validateFunction(resolve, 'hooks.resolve');
  if (load !== undefined) validateFunction(load, 'hooks.load');
  const entry = {
    resolve,
    load,
    deregister() {
      registered = registered.filter((each) => each !== entry);
      if (registered.length + forImports.length === 0) state.hooks = undefined;
    },
  };
  registered.push(entry);
  state.hooks = bridge;
  return Object.freeze(entry);
}

/** @param {(typeof registered)[number]} hooks */
function hookImports(hooks) {
  forImports.push(hooks);
  state.hooks = bridge;
}

module.exports = { hookImports, registerHooks };
