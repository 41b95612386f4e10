const { afterPreloads, runMain } = require('internal/modules/entry');

function run() {
  process.argv[1] = require('path').resolve(process.argv[1]);
  afterPreloads(runMain);
}

module.exports = { run };
