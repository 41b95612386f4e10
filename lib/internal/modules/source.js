// From a file's name and text to compiled code of the right kind.

const { packageScope } = require('internal/modules/files');

const compiler = internalBinding('compiler');

const WRAPPER = ['(function (exports, require, module, __filename, __dirname) { ', '\n});'];

/** A hint only, for choosing between two syntax errors. */
const LOOKS_LIKE_MODULE = /(^|[;}])\s*(import\s*[\w{*'"]|export\b\s*[\w{*])|\bimport\.meta\b/m;

/**
 * The format that a script's name and package give it. Undefined or 'typescript' leaves it to the syntax.
 * @param {string} filename
 */
function declaredFormat(filename) {
  const extension = filename.slice(filename.lastIndexOf('.'));
  if (extension === '.js') return packageScope(filename)?.type;
  if (extension === '.cjs') return 'commonjs';
  if (extension === '.mjs') return 'module';
  if (extension === '.cts') return 'commonjs-typescript';
  if (extension === '.mts') return 'module-typescript';
  if (extension !== '.ts') return undefined;
  const type = packageScope(filename)?.type;
  return type === undefined ? 'typescript' : `${type}-typescript`;
}

/**
 * The function that runs a CommonJS module.
 * @param {string} source
 * @param {string} filename
 * @returns {Function}
 */
function compileCommonJs(source, filename) {
  const body = source.startsWith('#!') ? `//${source.slice(2)}` : source;
  const options = { filename, columnOffset: -WRAPPER[0].length };
  return compiler.evaluate(compiler.compile(WRAPPER[0] + body + WRAPPER[1], options));
}

/**
 * Source of no declared format is an ES module if it compiles as nothing else. Throws if it is not one either.
 * @param {string} source
 * @param {string} name
 * @param {unknown} scriptError why it is not a script
 * @returns {unknown} the compiled module
 */
function compileAsModuleInstead(source, name, scriptError) {
  if (!(scriptError instanceof SyntaxError)) throw scriptError;
  try {
    return compiler.compile(source, { filename: name, kind: 'module' });
  } catch (moduleError) {
    throw LOOKS_LIKE_MODULE.test(source) ? moduleError : scriptError;
  }
}

module.exports = { WRAPPER, compileAsModuleInstead, compileCommonJs, declaredFormat };
