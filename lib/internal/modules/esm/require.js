// `require()` of an ES module.

const { Module } = require('internal/modules/cjs');
const { cycleError, esModules } = require('internal/modules/cycles');
const { evaluate, loadGraph, reachable, registry, run } = require('internal/modules/esm/loader');
const { explainFailure } = require('internal/modules/esm/explain');
const { flaggedNamespace, sourceRecord } = require('internal/modules/esm/records');
const { displayName, toUrl } = require('internal/modules/urls');

const { moduleNamespace, moduleState } = internalBinding('compiler');
const { promiseDetails } = internalBinding('engine');

/** @typedef {import('internal/modules/esm/records').ModuleRecord} ModuleRecord */

/** @param {string} code @param {string} message */
const failure = (code, message) => require('internal/errors').codedError(Error, code, message);

/** Graphs found to have no top-level `await` and to have finished. @type {WeakSet<ModuleRecord>} */
const finished = new WeakSet();

/** @param {ModuleRecord[]} graph @param {string} filename @param {string | undefined} from */
function checkRunsAtOnce(graph, filename, from) {
  for (const record of graph) {
    const { status, hasTopLevelAwait } = moduleState(record.code);
    if (hasTopLevelAwait) {
      const message = `require() cannot be used on an ESM graph with top-level await. Use import() instead.`;
      throw failure(
        'ERR_REQUIRE_ASYNC_MODULE',
        `${message}${from ? `\n  From ${from} ` : ''}\n  Requiring ${filename} `,
      );
    }
    const name = displayName(record.url);
    const isCommonJs = record.format === 'commonjs';
    if (status !== 'evaluating' && !(isCommonJs && Module._cache[name]?.loaded === false)) continue;
    const action = record === graph[0] ? 'require() ES' : isCommonJs ? 'import CommonJS' : 'import';
    throw cycleError(action, name, from);
  }
}

/**
 * @param {InstanceType<typeof Module>} mod
 * @param {string} filename
 * @param {string} source
 * @param {unknown} [scriptError] why source of no declared format is not CommonJS
 */
function requireEsm(mod, filename, source, scriptError) {
  const url = require('internal/path/native').isAbsolute(filename) ? toUrl(filename) : filename;
  const known = registry.get(url);
  const isMain = mod === process.mainModule;
  const record =
    known?.format === 'module' && !(isMain && known.isMain) ? known : sourceRecord(url, source, scriptError);
  registry.set(url, record);
  if (isMain) {
    process.mainModule = undefined;
    delete Module._cache[filename];
    record.isMain = true;
    require('internal/modules/entry').awaitEntry(run(() => record));
    return;
  }
  esModules.add(mod);
  loadGraph(record);
  const graph = reachable(record, (each) => finished.has(each));
  checkRunsAtOnce(graph, filename, /** @type {string | undefined} */ (mod.parent?.filename));
  const { state, result } = promiseDetails(evaluate(record));
  if (state === 'rejected') throw explainFailure(result);
  for (const each of graph) finished.add(each);
  const namespace = moduleNamespace(record.code);
  if ('module.exports' in namespace) mod.exports = namespace['module.exports'];
  else mod.exports = 'default' in namespace && !('__esModule' in namespace) ? flaggedNamespace(record) : namespace;
}

module.exports = { requireEsm };
