// Reads a module's imports from the object that a program gives, and checks each against what the module expects.

const { isObject, LinkError } = require('internal/webassembly/errors');
const { tags } = require('internal/webassembly/exception');
const { globals } = require('internal/webassembly/global');
const { memories } = require('internal/webassembly/memory');
const { tables } = require('internal/webassembly/table');
const { calleeOf, signatureOf } = require('internal/webassembly/values');

/** @typedef {import('internal/webassembly/values').Compiled['description']} Description */
/** @typedef {Description['imports'][number]} Import */

/**
 * @param {{ size: number, maximum: number | undefined }} given
 * @param {{ minimum: number, maximum?: number }} expected
 * @param {string} kind
 */
function faultOfLimits({ size, maximum = Infinity }, { minimum, maximum: most = Infinity }, kind) {
  if (size < minimum)
    return `${kind} import has size ${size}, which is smaller than the declared initial of ${minimum}`;
  return maximum > most ? `${kind} import has a larger maximum size than the declared maximum of ${most}` : undefined;
}

/** @param {Extract<Import, { kind: 'global' }>['type']} type @param {unknown} value */
function faultOfGlobal(type, value) {
  const global = globals.find(value);
  if (global !== undefined) {
    if (global.mutable !== type.mutable) return 'imported global does not match the expected mutability';
    return global.value === type.value ? undefined : 'imported global does not match the expected type';
  }
  if (type.mutable) return 'imported mutable global must be a WebAssembly.Global object';
  const fits = {
    i64: typeof value === 'bigint',
    externref: true,
    funcref: value === null || calleeOf(value) !== undefined,
    exnref: false,
    v128: false,
  }[/** @type {'i64'} */ (type.value)];
  if (fits ?? typeof value === 'number') return undefined;
  return 'global import must be a number, valid Wasm reference, or WebAssembly.Global object';
}

/** @param {Import} entry @param {unknown} value @param {Description['types']} types */
function faultOf(entry, value, types) {
  if (entry.kind === 'global') return faultOfGlobal(entry.type, value);
  if (entry.kind === 'memory') {
    const memory = memories.find(value);
    if (memory === undefined) return 'memory import must be a WebAssembly.Memory object';
    if (memory.shared !== undefined) return 'mismatch in shared state of memory, declared = 0, imported = 1';
    return faultOfLimits(memory, entry.type, 'memory');
  }
  if (entry.kind === 'table') {
    const table = tables.find(value);
    if (table === undefined) return 'table import requires a WebAssembly.Table';
    if (table.element !== entry.type.element) return 'imported table does not match the expected type';
    return faultOfLimits(table, entry.type, 'table');
  }
  if (entry.kind === 'tag' && tags.find(value) === undefined) return 'tag import requires a WebAssembly.Tag';
  if (entry.kind === 'function' && typeof value !== 'function') return 'function import requires a callable';
  const type = tags.find(value) ?? calleeOf(value)?.type;
  if (type === undefined || signatureOf(type) === signatureOf(types[entry.type])) return undefined;
  return `imported ${entry.kind} does not match the expected type`;
}

/** The values of each kind, in order. @param {Description} description @param {unknown} given @param {string} api */
function readImports({ imports, types }, given, api) {
  if (imports.length > 0 && !isObject(given))
    throw new TypeError(`${api}: Imports argument must be present and must be an object`);
  const values = imports.map(({ module, name }, index) => {
    const holder = /** @type {Record<string, unknown>} */ (given)[module];
    if (isObject(holder)) return holder[name];
    throw new TypeError(`${api}: Import #${index} "${module}": module is not an object or function`);
  });
  /** @type {Record<Import['kind'], unknown[]>} */
  const found = { function: [], table: [], memory: [], global: [], tag: [] };
  imports.forEach((entry, index) => {
    const fault = faultOf(entry, values[index], types);
    if (fault !== undefined)
      throw new LinkError(`${api}: Import #${index} "${entry.module}" "${entry.name}": ${fault}`);
    found[entry.kind].push(values[index]);
  });
  return found;
}

module.exports = { readImports };
