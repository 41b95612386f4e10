// The `WebAssembly` namespace. The host's engine runs a rewritten module: see docs/modules/webassembly.md.

const { codedError, invalidArgType } = require('internal/errors');
const { CompileError, LinkError, RuntimeError } = require('internal/webassembly/errors');
const { Exception, javaScriptTag, Tag, tags } = require('internal/webassembly/exception');
const { Global } = require('internal/webassembly/global');
const { checkImportObject, Instance, instantiateModule } = require('internal/webassembly/instance');
const { Memory } = require('internal/webassembly/memory');
const { bytesOf, compileModule, Module, modules } = require('internal/webassembly/module');
const { Table } = require('internal/webassembly/table');
const { defineHidden } = require('internal/webidl');

const binding = internalBinding('webassembly');

/** @param {unknown} source a Response, or a promise of one */
async function download(source) {
  const response = await source;
  if (!(response instanceof require('internal/fetch/response').Response))
    throw invalidArgType('source', ['Response', 'Promise resolving to Response'], response);
  /** @param {string} fault */
  const refusal = (fault) => codedError(TypeError, 'ERR_WEBASSEMBLY_RESPONSE', `WebAssembly response ${fault}`);
  const type = response.headers.get('content-type');
  if (type !== 'application/wasm') throw refusal(`has unsupported MIME type '${type}'`);
  if (!response.ok) throw refusal(`has status code ${response.status}`);
  const body = /** @type {{ bodyUsed: boolean, arrayBuffer(): Promise<ArrayBuffer> }} */ (
    /** @type {unknown} */ (response)
  );
  if (body.bodyUsed) throw refusal('body has already been used');
  return new Uint8Array(await body.arrayBuffer());
}

/** @param {Uint8Array} bytes @param {unknown} importObject @param {string} api */
async function compileAndInstantiate(bytes, importObject, api) {
  checkImportObject(importObject, api);
  const state = compileModule(bytes, api);
  // The caller may still be filling in the imports.
  await undefined;
  return { module: modules.objectOf(state), instance: instantiateModule(state, importObject, api) };
}

const WebAssembly = {
  /** @param {unknown} source */
  async compile(source) {
    const api = 'WebAssembly.compile()';
    return modules.objectOf(compileModule(bytesOf(source, api), api));
  },

  /** @param {unknown} source */
  validate: (source) => typeof binding.compile(bytesOf(source, 'WebAssembly.validate()')) !== 'string',

  /** @param {unknown} source @param {unknown} [importObject] */
  async instantiate(source, importObject = undefined) {
    const api = 'WebAssembly.instantiate()';
    const state = modules.find(source);
    if (state === undefined) {
      const bytes = bytesOf(source, api, 'a buffer source or a WebAssembly.Module object');
      return compileAndInstantiate(bytes, importObject, api);
    }
    checkImportObject(importObject, api);
    return instantiateModule(state, importObject, api);
  },

  /** @param {unknown} source */
  async compileStreaming(source) {
    return modules.objectOf(compileModule(await download(source), 'WebAssembly.compileStreaming()'));
  },

  /** @param {unknown} source @param {unknown} [importObject] */
  async instantiateStreaming(source, importObject = undefined) {
    return compileAndInstantiate(await download(source), importObject, 'WebAssembly.instantiateStreaming()');
  },
};

const INTERFACES = { Module, Instance, Table, Memory, Global, Tag, Exception, CompileError, LinkError, RuntimeError };
for (const [name, Class] of Object.entries(INTERFACES)) defineHidden(WebAssembly, name, Class);
Object.defineProperty(WebAssembly, 'JSTag', { value: tags.objectOf(javaScriptTag), configurable: true });
Object.defineProperty(WebAssembly, Symbol.toStringTag, { value: 'WebAssembly', configurable: true });

module.exports = { WebAssembly };
