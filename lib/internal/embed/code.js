// The code that `run`, `eval` and a cell take: whatever a person or a model would write.

const { compileSnippet } = require('internal/language/compiling');

const { evaluate, redeclare } = internalBinding('compiler');

const MODULE_WORD = /\b(require|module|exports|__dirname|__filename)\b/;
const AWAIT_WORD = /\bawait\b/;
/** A brace that starts a statement, and then what starts an object. */
const OBJECT_START = /(?:^|[\n;}])[ \t]*\{\s*(?:\/\/.*\s+)*(?:\.\.\.|(?:[\w$]+|'[^']*'|"[^"]*")\s*[:,}])/;
const BRACE_AT_END = /\}[\s;]*(?:\/\/.*\s*)?$/;
const RETURN_AT_END = /\breturn[ \t]*(?:\/[/*].*)?$/;
const LONGEST_ENDING = 200;
/** @type {number[]} */
const NONE = [];

/** A plain search comes first, being many times as quick as a pattern. @param {string} source */
const mentionsModules = (source) =>
  (source.includes('require') || source.includes('module') || source.includes('exports') || source.includes('__')) &&
  MODULE_WORD.test(source);
/** @param {string} source */
const mentionsAwait = (source) => source.includes('await') && AWAIT_WORD.test(source);
/** @param {string} source */
const mayEndInObject = (source) =>
  source.includes('}') && BRACE_AT_END.test(source.slice(-LONGEST_ENDING)) && OBJECT_START.test(source);

let hasModuleGlobals = false;
let hasDeclarations = false;
/** The engine's numbers for the names declared by code that has ended since the last began. @type {number[]} */
let finished = NONE;
/** The same for each piece of code that is waiting. @type {Set<number[]>} */
const unfinished = new Set();

function forgetStart() {
  hasModuleGlobals = false;
}

/** As with `node -e`, they are globals. Most code does without them, and starts sooner for it. @param {string} filename */
function defineModuleGlobals(filename) {
  const { makeRequire, moduleAt } = require('internal/modules/cjs');
  const path = require('path');
  const file = path.resolve(filename.replace(/^\[cell-\d+\]$/, '[cell]'));
  const owner = moduleAt(file, '.');
  const values = {
    require: Object.assign(makeRequire(owner), { main: owner }),
    module: owner,
    exports: owner.exports,
    __filename: file,
    __dirname: path.dirname(file),
  };
  for (const [name, value] of Object.entries(values)) {
    // One that is enumerable came from the host's `globals` or from the guest itself.
    if (Object.prototype.propertyIsEnumerable.call(globalThis, name)) continue;
    Reflect.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
  hasModuleGlobals = true;
}

/** @param {Promise<{ value: unknown }>} completion */
const valueOfAsyncScript = async (completion) => (await completion).value;

/** @param {number[]} names @param {unknown} completion */
async function finishAfter(names, completion) {
  unfinished.add(names);
  try {
    return await completion;
  } finally {
    unfinished.delete(names);
    finished = finished.concat(names);
  }
}

/**
 * Runs compiled code whose declarations are globals that take the place of earlier ones.
 * @param {unknown} code
 * @param {Purpose} purpose
 * @param {boolean} isAsync
 * @param {(code: unknown) => unknown} [start]
 */
function evaluateLasting(code, purpose, isAsync, start = evaluate) {
  // Two calls of `eval` that overlap must not share a variable by chance. Cells never overlap.
  const inUse = purpose === 'eval' && unfinished.size > 0 ? [...unfinished].flat() : NONE;
  const names = redeclare(code, finished, inUse);
  finished = isAsync ? NONE : names;
  if (names.length === 0) return start(code);
  hasDeclarations = true;
  return isAsync ? finishAfter(names, start(code)) : start(code);
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {Purpose} purpose
 * @returns {() => unknown}
 */
function compileCode(source, filename, purpose) {
  // `await (x)` is a call of a function in a plain script, so the other reading has to come first.
  const isAsync = mentionsAwait(source);
  const isSnippet = purpose === 'cell';
  let script;
  try {
    script = compileSnippet(source, { filename, kind: isAsync ? 'async' : 'script', isSnippet });
  } catch (error) {
    return require('internal/embed/other_forms').compileOtherForm(source, filename, purpose, error);
  }
  const start = isAsync && !isSnippet ? () => valueOfAsyncScript(evaluate(script)) : () => evaluate(script);
  return purpose !== 'run' || hasDeclarations ? () => evaluateLasting(script, purpose, isAsync, start) : start;
}

/** @typedef {'run' | 'eval' | 'cell'} Purpose */

/**
 * @param {Purpose} purpose
 * @param {string} code
 * @param {boolean} [isTypeScript]
 * @param {string} [filename]
 * @returns {unknown} the code's value, or a promise of it
 */
function evaluateCode(purpose, code, isTypeScript, filename = '[eval]') {
  let source = isTypeScript ? require('internal/modules/typescript').transformTypes(code, filename) : code;
  // The parser would look for its value.
  if (source.includes('return') && RETURN_AT_END.test(source.slice(-LONGEST_ENDING))) source += '\n';
  if (!hasModuleGlobals && mentionsModules(source)) defineModuleGlobals(filename);
  const asObject =
    mayEndInObject(source) && require('internal/embed/other_forms').compileWithObject(source, filename, purpose);
  return (asObject || compileCode(source, filename, purpose))();
}

/** @param {string} specifier */
const importExports = (specifier) => require('internal/embed/other_forms').importExports(specifier);

module.exports = { BRACE_AT_END, compileCode, evaluateCode, evaluateLasting, forgetStart, importExports };
