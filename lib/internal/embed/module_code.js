// Code for `run`, `eval` and cells that has `import` or `export`. It is an ES module that may also `return`.

const path = require('path');
const { evaluateLasting } = require('internal/embed/code');
const { state } = require('internal/modules/cjs');
const loader = require('internal/modules/esm/loader');
const { EngineModule } = require('internal/modules/esm/records');
const { toUrl } = require('internal/modules/urls');

const compiler = internalBinding('compiler');

/** @typedef {import('internal/modules/esm/records').ModuleRecord} ModuleRecord */

/** The engine finds a module's `import.meta` by its name, so each needs its own. */
let serial = 0;

/**
 * Gives later code, and the functions of earlier code, the values that `record` imports.
 * @param {ModuleRecord} record
 */
async function declareImports(record) {
  const imports = compiler.moduleImports(record.code);
  loader.loadGraph(record);
  /** @type {Map<string, unknown>} */
  const values = new Map();
  for (const [request, edge] of (record.edges ?? []).entries()) {
    await loader.evaluate(edge.record);
    const namespace = compiler.moduleNamespace(edge.record.code);
    for (const each of imports)
      if (each.request === request && each.name in namespace) values.set(each.local, namespace[each.name]);
  }
  if (values.size === 0) return;
  const names = [...values.keys()];
  const setter = compiler.compile(`let ${names}; (function () { [${names}] = arguments; })`, { filename: '' });
  /** @type {Function} */ (evaluateLasting(setter, false))(...values.values());
}

/**
 * @param {string} source
 * @param {string} filename
 * @param {import('internal/embed/code').Purpose} purpose
 */
function compileModule(source, filename, purpose) {
  // A URL would spell the brackets of `[eval]` otherwise than `process.argv` does.
  const file = path.resolve(filename.replace(/^\[([\w-]+)\]$/, '$1'));
  const url = toUrl(file);
  const name = filename.includes('/') ? url : filename;
  const code = compiler.compile(source, { filename: name, kind: 'module', isSnippet: true, tag: `main${++serial}` });
  state.onSource?.(url, source);
  const record = Object.assign(new EngineModule(url, 'module', code), { isMain: true });
  const usesMeta = /\bmeta\b/.test(source);
  const start = async () => {
    const { namespace } = await loader.run(() => record);
    const value = 'default' in namespace ? namespace.default : compiler.moduleResult(code);
    // A sandbox may evaluate any number of these, and the engine would keep them all.
    if (!usesMeta) compiler.forgetModule(code);
    return value;
  };
  return async () => {
    if (source.includes('import.meta')) process.argv[1] = file;
    const isLasting = purpose === 'cell' || (purpose === 'eval' && !/\bexport\s+default\b/.test(source));
    if (!isLasting) return start();
    await declareImports(record);
    return evaluateLasting(code, true, start);
  };
}

module.exports = { compileModule };
