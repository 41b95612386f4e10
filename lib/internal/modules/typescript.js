// TypeScript runs with its types replaced by spaces, so every position stays as it was. Enums and the like, where
// they are allowed, move columns but no line.

const { codedError, invalidArgValue } = require('internal/errors');
const { isAbsolute, withSlashes } = require('internal/path/native');
const { getFlag } = require('internal/process/start');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');

/** @type {Set<string>} */
const warned = new Set();

/** @param {string} feature */
function warnOnce(feature) {
  if (warned.has(feature)) return;
  warned.add(feature);
  process.emitWarning(`${feature} is an experimental feature and might change at any time`, 'ExperimentalWarning');
}

/** @param {string} name @param {string} mappings */
function mapComment(name, mappings) {
  const map = JSON.stringify({ version: 3, sources: [name], names: [], mappings });
  return `\n\n//# sourceMappingURL=data:application/json;base64,${require('buffer').Buffer.from(map).toString('base64')}`;
}

/**
 * @param {string} source
 * @param {string} name for errors
 * @param {'strip' | 'transform' | 'map' | 'map-if-moved'} mode
 * @param {string} [url] for the source map
 * @returns {string}
 */
function toJavaScript(source, name, mode, url = name) {
  const { code = '', mappings, problem } = internalBinding('syntax').stripTypes(source, mode);
  if (!problem) return mappings === undefined ? code : code + mapComment(url, mappings);
  const kind = problem.isUnsupported ? 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' : 'ERR_INVALID_TYPESCRIPT_SYNTAX';
  const error = codedError(SyntaxError, kind, problem.message);
  require('internal/engine_errors').syntaxLocations.set(error, {
    file: name,
    line: problem.line,
    column: problem.column,
  });
  throw error;
}

/** For the code that an embedder gives. @param {string} source @param {string} name */
const transformTypes = (source, name) => toJavaScript(source, name, 'transform');

/** As the flags have it. @param {string} source @param {string} name */
function stripTypes(source, name) {
  if (!getFlag('experimental-transform-types')) return toJavaScript(source, name, 'strip');
  warnOnce('Transform Types');
  return toJavaScript(
    source,
    name,
    'map-if-moved',
    isAbsolute(name) ? require('internal/modules/urls').toUrl(name) : name,
  );
}

/** @param {string} source @param {string} filename */
function stripFile(source, filename) {
  if (!withSlashes(filename).includes('/node_modules/')) return stripTypes(source, filename);
  const message = `Stripping types is currently unsupported for files under node_modules, for "${filename}"`;
  throw codedError(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
}

/** @param {string} code @param {{ mode?: string, sourceMap?: boolean, sourceUrl?: string }} [options] */
function stripTypeScriptTypes(code, options = {}) {
  warnOnce('stripTypeScriptTypes');
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip', 'transform']);
  validateBoolean(sourceMap, 'options.sourceMap');
  validateString(sourceUrl, 'options.sourceUrl');
  if (sourceMap && mode === 'strip')
    throw invalidArgValue('options.sourceMap', sourceMap, 'must be one of: false, undefined');
  if (sourceMap) return toJavaScript(code, sourceUrl, 'map');
  const result = toJavaScript(code, sourceUrl, mode === 'strip' ? 'strip' : 'transform');
  return result + (sourceUrl === '' ? '' : `\n\n//# sourceURL=${sourceUrl}`);
}

module.exports = { stripFile, stripTypeScriptTypes, stripTypes, transformTypes };
