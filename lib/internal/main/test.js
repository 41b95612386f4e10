// `--test`: runs the files of tests that the arguments name, or those with the usual names.

const { AbortController } = require('internal/abort_controller');
const { afterPreloads, awaitEntry } = require('internal/modules/entry');
const { getFlag } = require('internal/process/start');
const { openReporters } = require('internal/test/reporting');
const { findFiles, runTests } = require('internal/test/run');
const { settingsFromFlags } = require('internal/test/selection');

function optionsFromFlags() {
  const { names, skips, ...settings } = settingsFromFlags();
  const [index, total] = getFlag('test-shard')?.split('/').map(Number) ?? [];
  return {
    ...settings,
    testNamePatterns: names,
    testSkipPatterns: skips,
    concurrency: Number(getFlag('test-concurrency')) || true,
    isolation: getFlag('test-isolation'),
    shard: index === undefined ? undefined : { index, total },
    globalSetupPath: getFlag('test-global-setup'),
    watch: getFlag('watch'),
  };
}

/** @param {string[]} globPatterns */
async function runAndReport(globPatterns) {
  const controller = new AbortController();
  const options = { ...optionsFromFlags(), globPatterns, signal: controller.signal };
  if (options.isolation !== 'none')
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => controller.abort());
  const reporters = openReporters();
  /** @type {import('internal/test/events').Emit} */
  const emit = (type, data) => {
    if (type === 'test:summary' && !Reflect.get(data, 'success')) process.exitCode = 1;
    reporters.emit(type, data);
  };
  await runTests(options, emit, () => new Promise((resolve) => afterPreloads(() => resolve(undefined))));
  await reporters.close();
  if (options.forceExit) process.exit();
}

function run() {
  /** @type {string[]} */
  const patterns = process.argv.slice(1);
  const areNames = patterns.length > 0 && !patterns.some((pattern) => /[*?[{(]/.test(pattern));
  if (areNames && findFiles(patterns, process.cwd()).length === 0) {
    process.stderr.write(`Could not find '${patterns.join(', ')}'\n`);
    process.exitCode = 1;
  } else awaitEntry(runAndReport(patterns));
}

module.exports = { run };
