const { afterPreloads } = require('internal/modules/entry');
const { runSource } = require('internal/modules/eval_source');

/** @param {(source: string) => void} use */
function readStdin(use) {
  let source = '';
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (/** @type {string} */ text) => {
    source += text;
  });
  process.stdin.on('end', () => use(source));
}

const run = () => afterPreloads(() => readStdin((source) => runSource(source, '[stdin]')));

module.exports = { readStdin, run };
