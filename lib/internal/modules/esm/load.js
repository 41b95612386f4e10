// From a URL to a format and source text.

const { builtinId, unknownBuiltin } = require('internal/modules/builtins');
const { LINKED_SCHEME } = require('internal/modules/esm/resolve');
const { readText } = require('internal/modules/files');
const { declaredFormat } = require('internal/modules/source');
const { toPath } = require('internal/modules/urls');

/**
 * @typedef {Record<string, string>} Attributes
 * @typedef {{ format: string | undefined, source?: string }} Loaded a format of undefined is left to the syntax
 */

/** @param {ErrorConstructor} Base @param {string} code @param {string} message */
const failure = (Base, code, message) => require('internal/errors').codedError(Base, code, message);

/** @param {string} file */
function formatOfFile(file) {
  const extension = require('path').extname(file);
  if (extension === '.json') return 'json';
  if (/^(\.[cm]?[jt]s)?$/.test(extension)) return declaredFormat(extension === '' ? `${file}.js` : file);
  throw failure(TypeError, 'ERR_UNKNOWN_FILE_EXTENSION', `Unknown file extension "${extension}" for ${file}`);
}

/** @param {string} url @returns {Loaded} */
function loadDataUrl(url) {
  const parts = /^data:([^/,]+\/[^;,]+)([^,]*),([^#]*)/.exec(url);
  if (parts === null) throw failure(TypeError, 'ERR_INVALID_URL', 'Invalid URL');
  const [, type, parameters, body] = parts;
  const isScript = /^\s*(text|application)\/javascript\s*$/i.test(type);
  if (!isScript && type !== 'application/json') {
    throw failure(RangeError, 'ERR_UNKNOWN_MODULE_FORMAT', `Unknown module format: ${type} for URL ${url}`);
  }
  const text = require('querystring').unescape(body);
  const source = parameters.endsWith(';base64') ? require('buffer').Buffer.from(text, 'base64').toString() : text;
  return { format: isScript ? 'module' : 'json', source };
}

/** @param {string} url @param {string} [format] if already known @returns {Loaded} */
function loadUrl(url, format) {
  if (url.startsWith('file:')) {
    const file = toPath(url);
    return { format: format ?? formatOfFile(file), source: readText(file) };
  }
  if (url.startsWith('data:')) return loadDataUrl(url);
  if (url.startsWith(LINKED_SCHEME)) return { format: 'linked' };
  if (!url.startsWith('node:')) {
    const [scheme] = url.split(':');
    const isDrive = scheme.length === 1 && process.platform === 'win32';
    const hint = isDrive ? ' On Windows, absolute paths must be valid file:// URLs.' : '';
    const known = /^https?$/.test(scheme) ? 'file and data' : 'file, data, and node';
    const message = `Only URLs with a scheme in: ${known} are supported by the default ESM loader.${hint} Received protocol '${scheme}:'`;
    throw failure(Error, 'ERR_UNSUPPORTED_ESM_URL_SCHEME', message);
  }
  if (builtinId(url) === undefined) throw unknownBuiltin(url);
  return { format: 'builtin' };
}

/** @param {string} url @param {string | undefined} format @param {Attributes | undefined} attributes */
function checkAttributes(url, format, attributes) {
  for (const key in attributes) {
    if (key === 'type' && attributes.type === 'json') continue;
    const message = `Import attribute "${key}" with value "${attributes[key]}" is not supported in ${url}`;
    throw failure(TypeError, 'ERR_IMPORT_ATTRIBUTE_UNSUPPORTED', message);
  }
  if ((format === 'json') === (attributes?.type === 'json')) return;
  throw format === 'json'
    ? failure(TypeError, 'ERR_IMPORT_ATTRIBUTE_MISSING', `Module "${url}" needs an import attribute of "type: json"`)
    : failure(TypeError, 'ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE', `Module "${url}" is not of type "json"`);
}

module.exports = { checkAttributes, loadUrl };
