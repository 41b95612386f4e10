// `--check`: compiles the script, or standard input, and runs none of it.

const { Module } = require('internal/modules/cjs');
const { afterPreloads } = require('internal/modules/entry');
const { readText } = require('internal/modules/files');
const { compileAsModuleInstead, compileCommonJs, compileModule, declaredFormat } = require('internal/modules/source');
const { getFlag } = require('internal/process/start');

/** @param {string} text @param {string} name @param {string | undefined} format */
function check(text, name, format) {
  const source = format?.endsWith('typescript') ? require('internal/modules/typescript').stripFile(text, name) : text;
  if (format?.startsWith('module')) return compileModule(source, name);
  try {
    return compileCommonJs(source, name);
  } catch (error) {
    if (format?.startsWith('commonjs')) throw error;
    return compileAsModuleInstead(source, name, error);
  }
}

function checkInput() {
  const script = process.argv[1];
  if (script === undefined || script === '-') {
    require('internal/main/stdin').readStdin((source) => check(source, '[stdin]', getFlag('input-type')));
    return;
  }
  const filename = Module._resolveFilename(require('path').resolve(script));
  check(readText(filename), filename, declaredFormat(filename));
}

module.exports = { run: () => afterPreloads(checkInput) };
