// What every way of starting a program does first, and how a program's main module is run.

const path = require('path');
const { Module, requireFor, state } = require('internal/modules/cjs');
const { declaredFormat } = require('internal/modules/source');
const { getFlag } = require('internal/process/start');

const esm = () => require('internal/modules/esm/loader');

const UNSETTLED_EXIT_CODE = 13;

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

/** The program's entries that are still evaluating. @type {Set<Promise<unknown>>} */
const pendingEntries = new Set();

/** The program fails if `evaluation` does, or if the loop runs dry before it settles. @param {Promise<unknown>} evaluation */
async function awaitEntry(evaluation) {
  pendingEntries.add(evaluation);
  try {
    await evaluation;
  } catch (error) {
    require('internal/process/uncaught').reportUncaught(error, 'unhandledRejection');
  } finally {
    pendingEntries.delete(evaluation);
  }
}

/** Called when the loop has run dry for good. */
function reportUnsettledEntry() {
  const isUnsettled = pendingEntries.size > 0;
  pendingEntries.clear();
  if (!isUnsettled || process.exitCode !== undefined) return;
  process.exitCode = UNSETTLED_EXIT_CODE;
  if (getFlag('no-warnings')) return;
  const warning = 'Warning: Detected unsettled top-level await';
  const places = internalBinding('compiler').takeStalledAwaits();
  if (places.length === 0) process.stderr.write(`${warning}\n`);
  for (const { file, line, column, before, after } of places) {
    const text = before.slice(before.lastIndexOf('\n') + 1) + after.split(/\r?\n/, 1)[0];
    const indent = text.slice(0, column - 1).replace(/[^\t]/g, ' ');
    process.stderr.write(`${warning} at ${file}:${line}\n${text}\n${indent}^\n\n\n\n`);
  }
}

/** @param {string[]} specifiers @param {() => void} start */
async function importThen(specifiers, start) {
  for (const specifier of specifiers) await esm().importModule(specifier);
  start();
}

/**
 * Loads what `--require` and `--import` name, then calls `start`.
 * @param {() => void} start
 */
function afterPreloads(start) {
  if (getFlag('enable-source-maps'))
    require('internal/source_map/cache').setSourceMapsSupport(true, { nodeModules: true });
  preloadModules(getFlag('require'));
  for (const loader of /** @type {string[]} */ (getFlag('experimental-loader') ?? []))
    require('internal/modules/register').register(loader, require('internal/modules/urls').cwdUrl());
  if (/** @type {number} */ (getFlag('import')?.length) > 0)
    awaitEntry(importThen(/** @type {string[]} */ (getFlag('import')), start));
  else start();
}

/** @param {string} script */
function runMain(script = process.argv[1]) {
  const request = path.resolve(script);
  const filename = Module._findPath(request, null, true);
  const format = filename ? declaredFormat(path.extname(filename) === '' ? `${filename}.js` : filename) : undefined;
  if (filename && format?.startsWith('module')) awaitEntry(esm().importMain(filename));
  else Module._load(request, null, true);
}

Object.assign(Module, { runMain });

module.exports = { afterPreloads, awaitEntry, preloadModules, reportUnsettledEntry, runMain };
