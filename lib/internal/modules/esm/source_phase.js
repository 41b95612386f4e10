// `import.source()`, which gives a module before it is linked. Only WebAssembly has such a form.

const { codedError } = require('internal/errors');
const { resolveSpecifier } = require('internal/modules/esm/resolve');
const { toPath } = require('internal/modules/urls');

/** By URL. @type {Map<string, Promise<object>>} */
const compiled = new Map();

/** @param {string} specifier @param {string} parentUrl */
function importSource(specifier, parentUrl) {
  const url = resolveSpecifier(specifier, parentUrl);
  if (!/^file:[^?#]*\.wasm($|[?#])/.test(url)) {
    const message = `Source phase import object is not defined for module '${url}'`;
    throw codedError(SyntaxError, 'ERR_SOURCE_PHASE_NOT_DEFINED', message);
  }
  const { WebAssembly } = require('internal/webassembly/index');
  if (!compiled.has(url)) compiled.set(url, WebAssembly.compile(require('fs').readFileSync(toPath(url))));
  return compiled.get(url);
}

module.exports = { importSource };
