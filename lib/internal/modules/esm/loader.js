// The ES module loader. A graph is read, compiled and linked in one go, so `require` can use the same steps.

const { isLoaded } = require('internal/bootstrap/loaders');
const { forgetRejection } = require('internal/loop/callbacks');
const { state } = require('internal/modules/cjs');
const { checkAttributes, loadUrl } = require('internal/modules/esm/load');
const { createRecord, fileFacts, sourceRecord } = require('internal/modules/esm/records');
const { LINKED_SCHEME, resolveSpecifier } = require('internal/modules/esm/resolve');
const { cwdUrl, toUrl } = require('internal/modules/urls');
const { getFlag, onStart } = require('internal/process/start');

const compiler = internalBinding('compiler');

/**
 * @typedef {import('internal/modules/esm/records').ModuleRecord} ModuleRecord
 * @typedef {import('internal/modules/esm/load').Attributes} Attributes
 */

/** By URL. @type {Map<string, ModuleRecord>} */
const registry = new Map();
/** By the importer's folder and the specifier. @type {Map<string, string>} */
const resolved = new Map();
onStart(() => resolved.clear());

/** @param {string} specifier @param {string} parentUrl */
function resolveCached(specifier, parentUrl) {
  if (!parentUrl.startsWith('file:')) return resolveSpecifier(specifier, parentUrl);
  const key = `${parentUrl.includes('?') ? parentUrl : parentUrl.slice(0, parentUrl.lastIndexOf('/'))}\0${specifier}`;
  if (!resolved.has(key)) resolved.set(key, resolveSpecifier(specifier, parentUrl));
  return /** @type {string} */ (resolved.get(key));
}

/** `import.meta.resolve` does not mind whether the file exists. @param {string} specifier @param {string} parentUrl */
function resolveForMeta(specifier, parentUrl) {
  try {
    return state.hooks ? state.hooks.resolveImport(specifier, parentUrl).url : resolveCached(specifier, parentUrl);
  } catch (error) {
    if (
      /** @type {Failure & { code: string, url: string }} */ (error)?.url &&
      /^ERR_(MODULE_NOT_FOUND|UNSUPPORTED_DIR_IMPORT)$/.test(
        /** @type {Failure & { code: string, url: string }} */ (error).code,
      )
    )
      return /** @type {Failure & { code: string, url: string }} */ (error).url;
    throw error;
  }
}

/** @param {string} specifier @param {string | undefined} parentUrl @param {Attributes} [attributes] */
function recordFor(specifier, parentUrl, attributes) {
  const hooked = state.hooks?.resolveImport(specifier, parentUrl, attributes);
  const url = hooked?.url ?? (parentUrl === undefined ? specifier : resolveCached(specifier, parentUrl));
  let record = registry.get(url);
  const loaded = record ?? (hooked ? state.hooks?.loadImport(hooked) : undefined) ?? loadUrl(url);
  if (!hooked) checkAttributes(url, loaded.format, attributes);
  record ??= createRecord(url, loaded);
  registry.set(url, record);
  return record;
}

/** The next `import` of the embedder's module gets its present exports. @param {string} name */
const forgetLinked = (name) => registry.delete(LINKED_SCHEME + name);

/** @param {ModuleRecord} record */
function loadRequests(record) {
  const { url, code } = record;
  const edges = compiler.moduleRequests(code).map(({ specifier, attributes, names, usesAll }, index) => {
    const dependency = recordFor(specifier, url, attributes);
    compiler.linkModule(code, index, dependency.code);
    dependency.provide?.(usesAll ? undefined : names);
    return { specifier, record: dependency, names, usesAll };
  });
  /** @param {unknown} specifier @param {unknown} [parent] */
  const resolve = (specifier, parent = url) =>
    resolveForMeta(`${specifier}`, getFlag('experimental-import-meta-resolve') ? `${parent}` : url);
  compiler.setImportMeta(code, { __proto__: null, ...fileFacts(url), main: record.isMain, resolve, url });
  return edges;
}

/**
 * `root` and what it leads to, going no further than modules that `isKnown`.
 * @param {ModuleRecord} root
 * @param {(record: ModuleRecord) => boolean} isKnown
 */
function reachable(root, isKnown) {
  /** @type {Set<ModuleRecord>} */
  const found = new Set(isKnown(root) ? [] : [root]);
  found.forEach((record) => {
    record.edges ??= loadRequests(record);
    for (const edge of record.edges) if (!isKnown(edge.record)) found.add(edge.record);
  });
  return [...found];
}

/** @param {ModuleRecord} root */
function loadGraph(root) {
  for (const record of reachable(root, (each) => each.isComplete)) record.isComplete = true;
}

/**
 * Starts a loaded graph. None of its modules may be in the middle of running.
 * @param {ModuleRecord} record
 * @returns {Promise<unknown>}
 */
function evaluate(record) {
  if (record.evaluation !== undefined) return record.evaluation;
  let evaluation;
  try {
    evaluation = compiler.evaluate(record.code);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const unlinked = reachable(record, (each) => compiler.moduleState(each.code).status !== 'unlinked');
    throw require('internal/modules/esm/explain').missingExportError(unlinked) ?? error;
  }
  // The engine runs a module's body as an async function, whose own promise nothing ever handles.
  Promise.prototype.then.call(evaluation, undefined, forgetRejection);
  record.evaluation = evaluation;
  return evaluation;
}

/**
 * Loads and runs a module. The namespace comes wrapped, because it might export a `then`.
 * @param {() => ModuleRecord} getRecord
 * @returns {Promise<{ namespace: Fields }>}
 */
async function run(getRecord) {
  // From a job, so that no other module is running, and so that the module's own jobs come before its ticks.
  await undefined;
  const record = getRecord();
  loadGraph(record);
  record.provide?.();
  try {
    await evaluate(record);
  } catch (error) {
    throw require('internal/modules/esm/explain').explainFailure(error);
  }
  return { namespace: compiler.moduleNamespace(record.code) };
}

/**
 * @param {string} specifier
 * @param {string} [parentUrl]
 * @param {Attributes} [attributes]
 */
const importModule = (specifier, parentUrl = cwdUrl(), attributes = undefined) =>
  run(() => recordFor(specifier, parentUrl, attributes));

/** @param {string} filename absolute and canonical */
function importMain(filename) {
  const url = toUrl(filename);
  // A sandbox may run the same file again.
  if (registry.get(url)?.isMain) registry.delete(url);
  return run(() => Object.assign(recordFor(url, undefined), { isMain: true }));
}

/**
 * Runs `source` as the main module, as if it lay at `url`. Nothing can import it.
 * @param {string} source
 * @param {string} url
 */
const evaluateSource = (source, url) => run(() => Object.assign(sourceRecord(url, source), { isMain: true }));

/**
 * Answers `import()`.
 * @param {(value: unknown) => void} resolve
 * @param {(error: unknown) => void} reject
 * @param {string | null} referrer the engine's name for the calling script
 * @param {string} specifier
 * @param {Attributes} [attributes]
 */
async function importDynamically(resolve, reject, referrer, specifier, attributes) {
  try {
    const origin = (referrer ?? '').split('\x01');
    // The code of `eval` and `new Function` has its maker's name for a tag.
    const [name, , , tag] = origin[0] === '<input>' && origin.length > 3 ? origin.slice(3) : origin;
    const parentUrl = require('internal/path/native').isAbsolute(name)
      ? toUrl(name)
      : /^(?!node:)[a-z][\w+.-]+:/i.test(name)
        ? name
        : cwdUrl();
    if (tag?.startsWith('vm')) require('internal/vm/dynamic_import').checkImportAllowed(tag);
    if (attributes?.import === 'source')
      return resolve(require('internal/modules/esm/source_phase').importSource(specifier, parentUrl));
    const load = async () => (await importModule(specifier, parentUrl, attributes)).namespace;
    if (isLoaded('diagnostics_channel'))
      resolve(require('internal/diagnostics/modules').traceImport(load, specifier, parentUrl));
    else resolve((await importModule(specifier, parentUrl, attributes)).namespace);
  } catch (error) {
    reject(error);
  }
}

module.exports = {
  forgetLinked,
  evaluate,
  evaluateSource,
  importDynamically,
  importMain,
  importModule,
  loadGraph,
  reachable,
  registry,
  run,
};
