// What every way of starting a program does first, and how source with no file is run.

const { builtinNames, loadBuiltin } = require('internal/modules/builtins');
const { Module, makeRequire, moduleAt, requireFor, state } = require('internal/modules/cjs');
const { getFlag } = require('internal/process/start');

/** @param {string[] | undefined} requests */
function preloadModules(requests) {
  if (!requests?.length) return;
  const load = requireFor(process.cwd(), 'internal-preload');
  state.isPreloading = true;
  try {
    for (const request of requests) load(request);
  } finally {
    state.isPreloading = false;
  }
}

/**
 * Loads what `--require` and `--import` name, then calls `start`.
 * @param {() => void} start
 */
function afterPreloads(start) {
  preloadModules(getFlag('require'));
  start();
}

function exposeBuiltins() {
  const { defineLazy } = require('internal/lazy');
  for (const id of builtinNames()) {
    if (!/[_:/]/.test(id[0]) && !/[:/]/.test(id) && !(id in globalThis)) {
      defineLazy(globalThis, id, () => loadBuiltin(id), false);
    }
  }
}

/**
 * Runs the text of `--eval` or of standard input.
 * @param {string} source
 * @param {string} name
 */
function runSource(source, name) {
  const { compile, evaluate } = internalBinding('compiler');
  exposeBuiltins();
  const mod = moduleAt(require('path').resolve(name), name);
  Object.assign(globalThis, { module: mod, exports: mod.exports, require: makeRequire(mod) });
  Object.assign(globalThis, { __filename: name, __dirname: '.' });
  const value = evaluate(compile(source, { filename: name }));
  if (getFlag('print')) require('console').log(value);
}

/** @param {string} script */
function runMain(script = process.argv[1]) {
  Module._load(require('path').resolve(script), null, true);
}

module.exports = { afterPreloads, exposeBuiltins, preloadModules, runMain, runSource };
