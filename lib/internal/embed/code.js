// The code that `run` and `eval` take: whatever a person or a model would write.

const { compileSnippet } = require('internal/language/compiling');

const { evaluate } = internalBinding('compiler');

const MODULE_WORD = /\b(require|module|exports|__dirname|__filename)\b/;
const AWAIT_WORD = /\bawait\b/;

/** A plain search comes first, being many times as quick as a pattern. @param {string} source */
const mentionsModules = (source) =>
  (source.includes('require') || source.includes('module') || source.includes('exports') || source.includes('__')) &&
  MODULE_WORD.test(source);
/** @param {string} source */
const mentionsAwait = (source) => source.includes('await') && AWAIT_WORD.test(source);

let hasModuleGlobals = false;

function forgetStart() {
  hasModuleGlobals = false;
}

/** As with `node -e`, they are globals. Most code does without them, and starts sooner for it. @param {string} filename */
function defineModuleGlobals(filename) {
  const { makeRequire, moduleAt } = require('internal/modules/cjs');
  const path = require('path');
  const file = path.resolve(filename);
  const owner = moduleAt(file, filename);
  const values = {
    require: makeRequire(owner),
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

/**
 * @param {string} code
 * @param {boolean} [isTypeScript]
 * @param {string} [filename]
 * @returns {any} the code's value, or a promise of it
 */
function evaluateCode(code, isTypeScript, filename = '[eval]') {
  const source = isTypeScript ? require('internal/modules/typescript').transformTypes(code, filename) : code;
  if (!hasModuleGlobals && mentionsModules(source)) defineModuleGlobals(filename);
  // `await (x)` is a call of a function in a plain script, so the other reading has to come first.
  const isAsync = mentionsAwait(source);
  let script;
  try {
    script = compileSnippet(source, { filename, kind: isAsync ? 'async' : 'script' });
  } catch (error) {
    return require('internal/embed/other_forms').evaluateOtherForm(source, filename, error);
  }
  return isAsync ? valueOfAsyncScript(evaluate(script)) : evaluate(script);
}

/** @param {string} specifier */
const importExports = (specifier) => require('internal/embed/other_forms').importExports(specifier);

module.exports = { evaluateCode, forgetStart, importExports };
