const { Module } = require('internal/modules/cjs');
const { afterPreloads } = require('internal/modules/entry');

function run() {
  process.argv[1] = require('path').resolve(process.argv[1]);
  // Through `Module`, where a preloaded module may have replaced it.
  afterPreloads(() => /** @type {typeof Module & { runMain: Callback }} */ (Module).runMain(process.argv[1]));
}

module.exports = { run };
