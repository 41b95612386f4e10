// From a file's name and text to compiled code of the right kind.

const { LINE_END, placeAfter, syntaxLocations } = require('internal/engine_errors');
const { packageScope, readText, stripBom } = require('internal/modules/files');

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

/** The text of CommonJS files that `import` has read, until they run. @type {Map<string, string>} */
const readAhead = new Map();

/** @param {string} filename */
function takeSource(filename) {
  const source = readAhead.get(filename);
  readAhead.delete(filename);
  return source ?? readText(filename);
}

/** What was compiled to tell its format, until it runs. @type {Map<string, { source: string, body: Function }>} */
const precompiled = new Map();

/**
 * The function that runs a CommonJS module.
 * @param {string} source
 * @param {string} filename
 * @returns {Function}
 */
function compileCommonJs(source, filename) {
  const ready = precompiled.get(filename);
  if (precompiled.delete(filename) && ready?.source === source) return ready.body;
  const body = source.startsWith('#!') ? `//${source.slice(2)}` : source;
  const text = WRAPPER[0] + body + WRAPPER[1];
  try {
    return compiler.evaluate(
      compiler.compile(text, { filename, kind: 'function', columnOffset: -WRAPPER[0].length, isFile: true }),
    );
  } catch (error) {
    // With a bracket left open, the parser stops in the wrapper's last line.
    const line = syntaxLocations.get(/** @type {object} */ (error))?.line ?? 0;
    if (source.split(LINE_END, line).length < line)
      syntaxLocations.set(/** @type {object} */ (error), placeAfter(filename, source));
    throw error;
  }
}

/** @param {string} source @param {string} filename */
function precompileCommonJs(source, filename) {
  precompiled.set(filename, { source, body: compileCommonJs(source, filename) });
}

/** How many modules have had each name. The engine finds `import.meta` by name. @type {Map<string, number>} */
const nameCounts = new Map();

/** @param {string} source @param {string} name @returns {unknown} */
function compileModule(source, name) {
  const count = nameCounts.get(name) ?? 0;
  nameCounts.set(name, count + 1);
  const tag = count === 0 ? undefined : `${count}`;
  return compiler.compile(stripBom(source), { filename: name, kind: 'module', tag, isFile: true });
}

/**
 * Source of no declared format is an ES module if it compiles as nothing else. Throws if it is not one either.
 * @param {string} source
 * @param {string} name
 * @param {unknown} scriptError why it is not a script
 * @returns {unknown} the compiled module
 */
function compileAsModuleInstead(source, name, scriptError) {
  // Only a module may have a BOM before its `#!`, and that alone does not make one.
  if (!(scriptError instanceof SyntaxError) || source.startsWith('\ufeff#!')) throw scriptError;
  try {
    return compileModule(source, name);
  } catch (moduleError) {
    throw LOOKS_LIKE_MODULE.test(source) ? moduleError : scriptError;
  }
}

/** For source that had to be CommonJS, and is not. @param {string} source @param {string} filename @param {unknown} error */
function warnIfModule(source, filename, error) {
  if (!(error instanceof SyntaxError) || !LOOKS_LIKE_MODULE.test(source)) return;
  const advice = 'Make sure to set "type": "module" in the nearest package.json file or use the .mjs extension.';
  process.emitWarning(`Failed to load the ES module: ${filename}. ${advice}`);
}

module.exports = {
  WRAPPER,
  compileAsModuleInstead,
  compileCommonJs,
  compileModule,
  declaredFormat,
  precompileCommonJs,
  readAhead,
  takeSource,
  warnIfModule,
};
