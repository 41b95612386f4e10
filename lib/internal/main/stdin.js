const { afterPreloads } = require('internal/modules/entry');
const { runSource } = require('internal/modules/eval_source');

let source = '';

/** @param {(source: string) => void} use */
function readStdin(use) {
  process.stdin.setEncoding('utf8');
  process.stdin.on('data', (/** @type {string} */ text) => {
    source += text;
  });
  process.stdin.on('end', () => use(source));
}

const run = () => afterPreloads(() => readStdin((text) => runSource(text, '[stdin]')));

module.exports = { readStdin, run, stdinSource: () => source };
