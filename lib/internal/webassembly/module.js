const { classOf } = require('internal/class_of');
const { CompileError, Interface } = require('internal/webassembly/errors');
const { defineHidden, kClone } = require('internal/webidl');

const binding = internalBinding('webassembly');

/** The guest keeps the bytes: its data segments lie in them, and the host finds the compiled code by them. */
/** @typedef {import('internal/webassembly/values').Compiled & { object?: object, source: ArrayBuffer }} ModuleState */

/** @param {unknown} value @param {string} api */
function bytesOf(value, api, expected = 'a buffer source') {
  if (ArrayBuffer.isView(value)) {
    return value.byteLength === 0 ? new Uint8Array() : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  if (!classOf(value).endsWith('ArrayBuffer')) throw new TypeError(`${api}: Argument 0 must be ${expected}`);
  const buffer = /** @type {ArrayBuffer} */ (value);
  return buffer.byteLength === 0 ? new Uint8Array() : new Uint8Array(buffer);
}

/** @param {Uint8Array} bytes @param {string} api @returns {ModuleState} */
function compileModule(bytes, api) {
  const compiled = bytes.length === 0 ? 'BufferSource argument is empty' : binding.compile(bytes);
  if (typeof compiled === 'string') throw new CompileError(`${api}: ${compiled}`);
  return { ...compiled, source: new Uint8Array(bytes).buffer };
}

/** @param {unknown} value @param {string} api */
function toModule(value, api) {
  const state = modules.find(value);
  if (state === undefined) throw new TypeError(`${api}: Argument 0 must be a WebAssembly.Module`);
  return state;
}

class Module {
  /** @param {unknown} source */
  constructor(source) {
    const api = 'WebAssembly.Module()';
    modules.attach(this, compileModule(bytesOf(source, api), api));
  }

  /** @param {unknown} value */
  static imports(value) {
    const { imports } = toModule(value, 'WebAssembly.Module.imports()').description;
    return imports.map(({ module, name, kind }) => ({ module, name, kind }));
  }

  /** @param {unknown} value */
  static exports(value) {
    return toModule(value, 'WebAssembly.Module.exports()').description.exports.map(({ name, kind }) => ({
      name,
      kind,
    }));
  }

  /** @param {unknown} value @param {unknown} sectionName */
  static customSections(value, sectionName) {
    const api = 'WebAssembly.Module.customSections()';
    const { description, source } = toModule(value, api);
    if (sectionName === undefined) throw new TypeError(`${api}: Argument 1 is required`);
    const wanted = `${sectionName}`;
    const sections = description.custom.filter(({ name }) => name === wanted);
    return sections.map(({ start, length }) => source.slice(start, start + length));
  }
}

/** @type {InstanceType<typeof Interface<ModuleState>>} */
const modules = new Interface(Module);
for (const name of ['imports', 'exports', 'customSections']) Object.defineProperty(Module, name, { enumerable: true });
defineHidden(
  Module.prototype,
  kClone,
  /** @this {object} */ function () {
    return modules.objectOf({ ...toModule(this, 'structuredClone()'), object: undefined });
  },
);

module.exports = { bytesOf, compileModule, Module, modules, toModule };
