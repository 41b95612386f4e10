// `sandbox.runFile`: a file run as the main module, in a guest that may run another afterwards.

const { Module } = require('internal/modules/cjs');

/** @param {string} path */
function runMainFile(path) {
  process.argv[1] = require('path').resolve(path);
  if (internalBinding('fs').kindOf(process.argv[1]) === 0)
    delete Module._cache[/** @type {string} */ (internalBinding('fs').realpath(process.argv[1]))];
  require('internal/main/run_file').run();
}

function endMainFile() {
  process.removeAllListeners('beforeExit');
  process.removeAllListeners('exit');
  process.exitCode = undefined;
  process._exiting = false;
}

module.exports = { endMainFile, runMainFile };
