// The source maps of loaded modules, kept while support is on and read when first needed.

const { state } = require('internal/modules/cjs');
const { readText } = require('internal/modules/files');
const { parseUrl, toPath, toUrl } = require('internal/modules/urls');
const { isAbsolute, isWindows, withSlashes } = require('internal/path/native');
const { validateBoolean, validateObject } = require('internal/validators');

/** @typedef {ReturnType<typeof readMap>} SourceMap */

/** @type {Readonly<{ enabled: boolean, nodeModules: boolean, generatedCode: boolean }>} */
let support = Object.freeze({ enabled: false, nodeModules: false, generatedCode: false });

let remembersAlways = false;

/** By a module's URL. @type {Map<string, { source: string, mapUrl: string, map?: SourceMap | null }>} */
const modules = new Map();

/** @param {string} name */
const urlOf = (name) => (isAbsolute(name) ? toUrl(name) : name);

/** What a script's last `sourceURL` or `sourceMappingURL` comment names. @param {string} source @param {string} name */
function magicComment(source, name) {
  const at = source.lastIndexOf(` ${name}=`);
  return at < 3 ? undefined : /^\/[/*][#@] \w+=([^\s'"`]+)[ \t]*(\*\/)?[ \t]*$/m.exec(source.slice(at - 3))?.[1];
}

/** @param {string} source */
const sourceMapUrlOf = (source) => magicComment(source, 'sourceMappingURL');

/** @param {string} name @param {string} source */
function remember(name, source) {
  const mapUrl =
    support.nodeModules || !withSlashes(name).includes('/node_modules/') ? sourceMapUrlOf(source) : undefined;
  if (mapUrl !== undefined) modules.set(urlOf(name), { source, mapUrl });
}

/** @param {string} moduleUrl @param {string} mapUrl @param {string} source */
function readMap(moduleUrl, mapUrl, source) {
  const isInline = mapUrl.startsWith('data:');
  const base = isInline ? moduleUrl : /** @type {UrlFields} */ (parseUrl(mapUrl, moduleUrl)).href;
  const payload = JSON.parse(
    isInline ? `${require('internal/modules/esm/load').loadUrl(mapUrl).source}` : readText(toPath(base)),
  );
  const root = payload.sourceRoot ? payload.sourceRoot.replace(/\/?$/, '/') : '';
  // A drive would pass for a URL's scheme.
  payload.sources = payload.sources?.map((/** @type {string} */ each) =>
    isWindows() && isAbsolute(root + each) ? toUrl(root + each) : (parseUrl(root + each, base)?.href ?? each),
  );
  payload.sourceRoot = '';
  const lineLengths = source.split(/[\n\u2028\u2029]/).map((line) => line.length);
  return new (require('internal/source_map/source_map').SourceMap)(payload, { lineLengths });
}

/** @param {string} name a module's path or URL */
function findSourceMap(name) {
  const url = typeof name === 'string' ? urlOf(name) : '';
  const entry = modules.get(url);
  if (entry === undefined) return undefined;
  try {
    if (entry.map === undefined) entry.map = readMap(url, entry.mapUrl, entry.source);
  } catch {
    // A missing or broken map leaves positions as they are.
    entry.map = null;
  }
  return entry.map ?? undefined;
}

/**
 * Where a position in a stack came from. Lines and columns count from 1.
 * @param {string} file @param {number} line @param {number} column
 */
function originalPosition(file, line, column) {
  const entry = support.enabled ? findSourceMap(file)?.findEntry(line - 1, column - 1) : undefined;
  const source = entry?.originalSource;
  if (!entry || !source) return undefined;
  const original = source.startsWith('file:') ? toPath(source) : source;
  return { file: original, line: Number(entry.originalLine) + 1, column: Number(entry.originalColumn) + 1 };
}

/** @param {boolean} enabled @param {{ nodeModules?: boolean, generatedCode?: boolean }} [options] */
function setSourceMapsSupport(enabled, options = {}) {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  support = Object.freeze({ enabled, nodeModules, generatedCode });
  process.sourceMapsEnabled = enabled;
  state.onSource = enabled || remembersAlways ? remember : undefined;
}

/** For coverage, whose reports carry the maps. */
function rememberAlways() {
  remembersAlways = true;
  state.onSource = remember;
}

const getSourceMapsSupport = () => support;

module.exports = {
  findSourceMap,
  getSourceMapsSupport,
  magicComment,
  originalPosition,
  rememberAlways,
  setSourceMapsSupport,
  sourceMapUrlOf,
};
