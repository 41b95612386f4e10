// Code for `run`, `eval` and cells that has `import` or `export`. It is an ES module that may also `return`.

const path = require('path');
const { evaluateLasting } = require('internal/embed/code');
const { placeAfter, syntaxLocations } = require('internal/engine_errors');
const { state } = require('internal/modules/cjs');
const loader = require('internal/modules/esm/loader');
const { EngineModule } = require('internal/modules/esm/records');
const { toUrl } = require('internal/modules/urls');

const compiler = internalBinding('compiler');

/** @typedef {import('internal/modules/esm/records').ModuleRecord} ModuleRecord */

const SPECIFIER = /(?<=\b(?:from|import) ?)['"]([^'"\n]+)/g;

/** The engine finds a module's `import.meta` by its name, so each needs its own. */
let serial = 0;

/** The globals that `copyToGlobals` has made. @type {Set<string>} */
const copied = new Set();

/**
 * Lets later calls of `eval` read a module's variables, which stay its own. It replaces no global but such a copy.
 * @param {unknown} code
 */
function copyToGlobals(code) {
  for (const { name, value } of compiler.moduleVariables(code)) {
    if (name in globalThis && !copied.has(name)) continue;
    copied.add(name);
    Reflect.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  }
}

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
  /** @type {Function} */ (evaluateLasting(setter, 'cell', false))(...values.values());
}

/**
 * The engine keeps no places for imports, so this finds the one that a failure to load or link them names.
 * @param {unknown} error
 * @param {string} source
 * @param {string} name
 */
function placeAtImport(error, source, name) {
  if (!(error instanceof Error) || syntaxLocations.has(error)) return;
  if (require('internal/embed/failure').hasOwnFrame(`${error.stack}`)) return;
  for (const { 1: specifier, index } of source.matchAll(SPECIFIER)) {
    // It may be named by its package, or by the path that it led to.
    const packageName = specifier.split('/', specifier[0] === '@' ? 2 : 1).join('/');
    const file = `/${path.basename(specifier)}`;
    const mentions = [`'${specifier}'`, `'${packageName}'`, `${file}'`, `${file}"`, `: ${specifier}`];
    if (!mentions.some((mention) => error.message.includes(mention))) continue;
    syntaxLocations.set(error, placeAfter(name, source.slice(0, index)));
    return;
  }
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
    if (purpose === 'eval' && !('default' in namespace)) copyToGlobals(code);
    // A sandbox may evaluate any number of these, and the engine would keep them all.
    if (!usesMeta) compiler.forgetModule(code);
    return value;
  };
  return async () => {
    if (source.includes('import.meta')) process.argv[1] = file;
    try {
      if (purpose !== 'cell') return await start();
      await declareImports(record);
      return await evaluateLasting(code, purpose, true, start);
    } catch (error) {
      if (compiler.moduleState(code).status === 'unlinked') placeAtImport(error, source, name);
      throw error;
    }
  };
}

module.exports = { compileModule };
