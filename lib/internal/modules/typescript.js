// TypeScript runs with its types replaced by spaces, so every position stays as it was.

const { codedError, invalidArgValue, unsupported } = require('internal/errors');
const { validateBoolean, validateObject, validateOneOf, validateString } = require('internal/validators');

/** @param {string} source @param {string} [name] for errors @returns {string} */
function stripTypes(source, name = '') {
  const { code, problem } = internalBinding('syntax').stripTypes(source);
  if (!problem) return code ?? '';
  const kind = problem.isUnsupported ? 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' : 'ERR_INVALID_TYPESCRIPT_SYNTAX';
  const error = codedError(SyntaxError, kind, problem.message);
  require('internal/engine_errors').syntaxLocations.set(error, {
    file: name,
    line: problem.line,
    column: problem.column,
  });
  throw error;
}

/** @param {string} source @param {string} filename */
function stripFile(source, filename) {
  if (!filename.includes('/node_modules/')) return stripTypes(source, filename);
  const message = `Stripping types is currently unsupported for files under node_modules, for "${filename}"`;
  throw codedError(Error, 'ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING', message);
}

let hasWarned = false;

/** @param {string} code @param {{ mode?: string, sourceMap?: boolean, sourceUrl?: string }} [options] */
function stripTypeScriptTypes(code, options = {}) {
  if (!hasWarned) {
    hasWarned = true;
    process.emitWarning(
      'stripTypeScriptTypes is an experimental feature and might change at any time',
      'ExperimentalWarning',
    );
  }
  validateString(code, 'code');
  validateObject(options, 'options');
  const { mode = 'strip', sourceMap = false, sourceUrl = '' } = options;
  validateOneOf(mode, 'options.mode', ['strip', 'transform']);
  validateBoolean(sourceMap, 'options.sourceMap');
  validateString(sourceUrl, 'options.sourceUrl');
  if (mode === 'transform') throw unsupported("module.stripTypeScriptTypes() with mode 'transform'");
  if (sourceMap) throw invalidArgValue('options.sourceMap', sourceMap, 'must be one of: false, undefined');
  return stripTypes(code, sourceUrl) + (sourceUrl === '' ? '' : `\n\n//# sourceURL=${sourceUrl}`);
}

module.exports = { stripFile, stripTypeScriptTypes, stripTypes };
