// A record for each kind of module that `import` can reach. All of them are ES modules to the engine.

const { loadBuiltin } = require('internal/modules/builtins');
const { Module, moduleAt, state } = require('internal/modules/cjs');
const { LINKED_SCHEME } = require('internal/modules/esm/resolve');
const files = require('internal/modules/files');
const { linked } = require('internal/modules/linked');
const { compileAsModuleInstead, compileModule, precompileCommonJs, readAhead } = require('internal/modules/source');
const { displayName, toPath } = require('internal/modules/urls');

const compiler = internalBinding('compiler');

/**
 * @typedef {object} Edge
 * @property {string} specifier
 * @property {ModuleRecord} record
 * @property {string[]} names what is imported by name
 * @property {boolean} usesAll
 */

/** @typedef {InstanceType<typeof EngineModule>} ModuleRecord */

class EngineModule {
  /** Known once all its own requests have loaded. @type {Edge[] | undefined} */
  edges;
  /** Whether everything it leads to has loaded too. */
  isComplete = false;
  isMain = false;
  /** @type {Promise<unknown> | undefined} */
  evaluation;
  /** Gives exports their values, where that waits until someone imports them. @type {((names?: string[]) => void) | undefined} */
  provide;

  /** @param {string} url @param {string} format @param {unknown} code */
  constructor(url, format, code) {
    this.url = url;
    this.format = format;
    this.code = code;
  }
}

/**
 * A module whose exports `lib` sets. `onEvaluate` is given the function that does so.
 * @param {string} url
 * @param {string} format
 * @param {string[]} names
 * @param {(assign: (values: Record<string, unknown>) => void) => void} onEvaluate
 */
function syntheticRecord(url, format, names, onEvaluate) {
  const quoted = names.filter((name) => name.isWellFormed()).map((name) => JSON.stringify(name));
  const source = `var ${quoted.map((_, index) => `_${index}`)};
export {${quoted.map((name, index) => `_${index} as ${name}`)}};
import.meta.onEvaluate((values) => {${quoted.map((name, index) => `if (${name} in values) _${index} = values[${name}];`).join('')}});`;
  const record = new EngineModule(url, format, compileModule(source, 'node:internal/modules/esm/synthetic'));
  compiler.setImportMeta(record.code, { onEvaluate });
  record.edges = [];
  return record;
}

/** @param {unknown} object @param {string[]} names */
function exportValues(object, names) {
  const values = Object.create(null);
  for (const name of names) {
    try {
      if (Object.hasOwn(/** @type {Fields} */ (object), name)) values[name] = /** @type {Fields} */ (object)[name];
    } catch {
      // A getter that throws leaves its export undefined.
    }
  }
  values.default = object;
  return values;
}

/** @type {(() => void)[]} */
const builtinRefreshers = [];

/**
 * Many members of built-in modules load on first read, so each is read only when an importer can see it.
 * @param {string} url @param {string} format @param {unknown} object
 */
function objectRecord(url, format, object) {
  const allNames = [
    ...new Set([...(Object(object) === object ? Object.keys(/** @type {object} */ (object)) : []), 'default']),
  ];
  const provided = new Set();
  /** @type {(values: Record<string, unknown>) => void} */
  let assign;
  const record = syntheticRecord(url, format, allNames, (setter) => {
    assign = setter;
  });
  record.evaluation = compiler.evaluate(record.code);
  record.provide = (names = allNames) => {
    const fresh = names.filter((name) => !provided.has(name));
    for (const name of fresh) provided.add(name);
    if (fresh.length > 0) assign(exportValues(object, fresh));
  };
  if (format === 'builtin') builtinRefreshers.push(() => assign(exportValues(object, [...provided])));
  return record;
}

function syncBuiltinESMExports() {
  for (const refresh of builtinRefreshers) refresh();
}

/** @param {string} source @param {string} filename */
const stripTypes = (source, filename) => require('internal/modules/typescript').stripFile(source, filename);

/**
 * Adds the names that a CommonJS module can be seen to export without running it.
 * @param {Set<string>} names @param {string} filename @param {string} source @param {Set<string>} visited
 */
function collectExports(names, filename, source, visited) {
  visited.add(filename);
  if (!source.includes('xport')) return;
  const found = internalBinding('syntax').commonJsExports(source);
  for (const name of found.names) names.add(name);
  for (const request of found.reexports) {
    let target;
    try {
      target = Module._resolveFilename(request, moduleAt(filename));
    } catch {
      // The module itself reports this when it runs, if it ever makes the request.
      continue;
    }
    if (!require('internal/path/native').isAbsolute(target) || /\.(json|node)$/.test(target) || visited.has(target))
      continue;
    const text = files.readText(target);
    collectExports(names, target, /\.c?ts$/.test(target) ? stripTypes(text, target) : text, visited);
  }
}

/** @param {string} url @param {string} text as it was read @param {string} source with no types */
function commonJsRecord(url, text, source) {
  const filename = displayName(url);
  const names = new Set(['default', 'module.exports']);
  collectExports(names, filename, source, new Set());
  const record = syntheticRecord(url, 'commonjs', [...names], (assign) => {
    let exported;
    readAhead.set(filename, text);
    try {
      exported = state.hooks
        ? state.hooks.runImported(filename, source, record.isMain)
        : Module._load(filename, undefined, record.isMain);
    } finally {
      readAhead.delete(filename);
    }
    assign(Object.assign(exportValues(exported, [...names]), { 'module.exports': exported }));
  });
  return record;
}

/** `require` and `import` share one parsed value. @param {string} url @param {string} source */
function jsonRecord(url, source) {
  const filename = displayName(url);
  const isShared = url.startsWith('file:') && !/[?#]/.test(url);
  let mod = isShared ? Module._cache[filename] : undefined;
  if (!mod?.loaded) {
    mod = Object.assign(moduleAt(filename), { exports: files.parseJsonModule(source, filename), loaded: true });
    if (isShared) Module._cache[filename] = mod;
  }
  const value = mod.exports;
  return syntheticRecord(url, 'json', ['default'], (assign) => assign({ default: value }));
}

/**
 * @param {string} url
 * @param {string} source
 * @param {unknown} [scriptError] why source of no declared format is not CommonJS
 */
function sourceRecord(url, source, scriptError) {
  const code = scriptError ? compileAsModuleInstead(source, url, scriptError) : compileModule(source, url);
  state.onSource?.(url, source);
  return new EngineModule(url, 'module', code);
}

/** @param {string} url @param {import('internal/modules/esm/load').Loaded} loaded @returns {ModuleRecord} */
function createRecord(url, { format, source: saved = '' }) {
  const text = files.stripBom(saved);
  if (format === 'builtin') return objectRecord(url, format, loadBuiltin(url.slice('node:'.length)));
  if (format === 'linked') return objectRecord(url, format, linked.get(url.slice(LINKED_SCHEME.length)));
  if (format === 'json') return jsonRecord(url, text);
  if (format !== undefined && !/^(module|commonjs|((module|commonjs)-)?typescript)$/.test(format)) {
    const message = `Unknown module format: ${format} for URL ${url}`;
    throw require('internal/errors').codedError(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', message);
  }
  const source = format?.endsWith('typescript') ? stripTypes(text, displayName(url)) : text;
  if (format?.startsWith('module')) return sourceRecord(url, source);
  if (!format?.startsWith('commonjs')) {
    try {
      precompileCommonJs(source, displayName(url));
    } catch (error) {
      return sourceRecord(url, source, error);
    }
  }
  return commonJsRecord(url, text, source);
}

/** The namespace of `record` with `__esModule` added, as code compiled to CommonJS expects. @param {ModuleRecord} record */
function flaggedNamespace(record) {
  const source = `export * from 'm'; export { default } from 'm'; export const __esModule = true;`;
  const code = compileModule(source, 'node:internal/modules/esm/synthetic');
  compiler.moduleRequests(code).forEach((_, index) => {
    compiler.linkModule(code, index, record.code);
  });
  compiler.evaluate(code);
  return compiler.moduleNamespace(code);
}

/** @param {string} url */
function fileFacts(url) {
  if (!url.startsWith('file:')) return undefined;
  const filename = toPath(url);
  return { dirname: files.parentOf(filename), filename };
}

module.exports = { EngineModule, createRecord, fileFacts, flaggedNamespace, sourceRecord, syncBuiltinESMExports };
