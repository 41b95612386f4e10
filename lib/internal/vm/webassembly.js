// A context has a `WebAssembly` object of its own, with the main realm's classes in it.

const { CompileError } = require('internal/webassembly/errors');
const { WebAssembly } = require('internal/webassembly/index');
const { Module, modules } = require('internal/webassembly/module');

/** @param {string} name */
function refuse(name) {
  throw new CompileError(`WebAssembly.${name}(): Wasm code generation disallowed by embedder`);
}

/** @param {boolean} mayCompile */
function namespaceFor(mayCompile) {
  const namespace = Object.defineProperties({}, Object.getOwnPropertyDescriptors(WebAssembly));
  if (mayCompile) return namespace;
  return Object.assign(namespace, {
    Module: new Proxy(Module, { construct: () => Object(refuse('Module')) }),
    compile: async () => refuse('compile'),
    compileStreaming: async () => refuse('compileStreaming'),
    instantiateStreaming: async () => refuse('instantiateStreaming'),
    /** @param {unknown} source @param {unknown} [imports] */
    instantiate: async (source, imports) =>
      modules.find(source) ? WebAssembly.instantiate(source, imports) : refuse('instantiate'),
  });
}

module.exports = { namespaceFor };
