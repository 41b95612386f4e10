// Programs that have no file: the text of `--eval` and of standard input.

const { defineLazy } = require('internal/lazy');
const { builtinNames, loadBuiltin } = require('internal/modules/builtins');
const { makeRequire, moduleAt } = require('internal/modules/cjs');
const { compileAsModuleInstead } = require('internal/modules/source');
const { getFlag } = require('internal/process/start');

const { compile, evaluate } = internalBinding('compiler');

const INPUT_TYPES = ['commonjs', 'module', 'commonjs-typescript', 'module-typescript'];

/** @param {string} source @param {string} name @returns {string} */
const stripTypes = (source, name) => require('internal/modules/typescript').stripTypes(source, name);

/** Makes `fs`, `path` and the rest usable without `require`. @param {object} [global] */
function exposeBuiltins(global = globalThis) {
  for (const id of builtinNames()) {
    if (!/^_|[:/]/.test(id) && !(id in global)) defineLazy(global, id, () => loadBuiltin(id), false);
  }
}

/**
 * @param {string} source
 * @param {string} name
 * @param {string} [type]
 * @returns {{ source: string, script?: unknown }} with no script if it is an ES module
 */
function classify(source, name, type) {
  if (type === 'module') return { source };
  try {
    return { source, script: compile(source, { filename: name }) };
  } catch (error) {
    if (type === 'commonjs') throw error;
    compileAsModuleInstead(source, name, error);
    return { source };
  }
}

/** With no `--input-type`, text that is not JavaScript gets a try as TypeScript. @param {string} source @param {string} name */
function prepare(source, name) {
  const type = getFlag('input-type');
  if (type !== undefined) {
    void require('internal/validators').validateOneOf(type, '--input-type', INPUT_TYPES);
    return classify(type.endsWith('typescript') ? stripTypes(source, name) : source, name, type.split('-')[0]);
  }
  try {
    return classify(source, name);
  } catch (error) {
    try {
      return classify(stripTypes(source, name), name);
    } catch (typedError) {
      throw /** @type {Failure} */ (typedError).code === 'ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX' ? typedError : error;
    }
  }
}

/** @param {string} text @param {string} name */
function runSource(text, name) {
  const { source, script } = prepare(text, name);
  const path = require('path');
  exposeBuiltins();
  if (script === undefined) {
    if (getFlag('print')) {
      throw require('internal/errors').codedError(
        Error,
        'ERR_EVAL_ESM_CANNOT_PRINT',
        '--print cannot be used with ESM input',
      );
    }
    const url = `${require('internal/modules/urls').cwdUrl()}[eval1]`;
    require('internal/modules/entry').awaitEntry(require('internal/modules/esm/loader').evaluateSource(source, url));
    return;
  }
  const mod = moduleAt(path.resolve(name), name);
  Object.assign(globalThis, { module: mod, exports: mod.exports, require: makeRequire(mod) });
  Object.assign(globalThis, { __filename: name, __dirname: '.' });
  // For `--eval` alone, Node puts the module in front of the Web Crypto global. It has all of that one's members too.
  if (name === '[eval]') defineLazy(globalThis, 'crypto', () => loadBuiltin('crypto'), false);
  const value = evaluate(script);
  if (!getFlag('print')) return;
  // As late as possible, so that a promise shows how it settled.
  const print = () => {
    process.off('beforeExit', print).off('exit', print);
    require('console').log(value);
  };
  process.on('beforeExit', print).on('exit', print);
}

module.exports = { exposeBuiltins, prepare, runSource };
