const { unsupported } = require('internal/errors');
const { Interface, isObject, toLimits, toUnsigned } = require('internal/webassembly/errors');
const { Span } = require('internal/webassembly/span');
const { conventions, Store } = require('internal/webassembly/store');
const { convert, crossing, read, write } = require('internal/webassembly/values');

/** @typedef {import('internal/webassembly/values').ValueType} ValueType */

const { MAX_TABLE_SIZE, REFERENCE_BITS } = conventions;

class TableState {
  /** @type {object | undefined} */
  object;
  span = new Span();
  /** @type {import('internal/webassembly/values').Store} */
  store = new Store(this);
  view = new DataView(this.span.buffer);

  /** @param {{ element: ValueType, minimum: number, maximum?: number }} type @param {unknown} value */
  constructor({ element, minimum, maximum }, value) {
    this.element = element;
    this.maximum = maximum;
    if (this.grow(minimum, this.referenceTo(value)) < 0) throw new RangeError('WebAssembly.Table(): out of memory');
  }

  get size() {
    return this.span.count;
  }

  /** @param {unknown} value */
  referenceTo(value) {
    this.store.tidy();
    write(this.element, crossing, 0, value, this.store);
    return crossing.getBigInt64(0, true);
  }

  /** Returns the old size, or -1. @param {number} count @param {bigint} reference */
  grow(count, reference) {
    const { size, span } = this;
    const total = size + count;
    if (total > Math.min(this.maximum ?? Infinity, MAX_TABLE_SIZE)) return -1;
    // Programs add one function at a time, so there is always room to spare.
    const bytes = Math.max(total, 1) << REFERENCE_BITS;
    if (bytes <= span.buffer.byteLength) span.setCount(total);
    else if (span.resize(Math.max(bytes, size << (REFERENCE_BITS + 1)), total)) this.view = new DataView(span.buffer);
    else return -1;
    if (reference !== 0n) new BigInt64Array(span.buffer).fill(reference, size, total);
    return size;
  }

  heldNumbers() {
    return this.element === 'funcref' ? [] : new Int32Array(this.span.buffer, 0, this.size * 2);
  }

  /** @param {unknown} index @param {string} member */
  offsetOf(index, member) {
    if (this.element === 'exnref') throw new TypeError(`WebAssembly.Table.${member}: invalid type exnref`);
    const isPlain = typeof index === 'number' && index >>> 0 === index;
    const address = isPlain ? index : toUnsigned(index, `WebAssembly.Table.${member}: Argument 0`);
    if (address < this.size) return address << REFERENCE_BITS;
    const table = `${this.element} table of size ${this.size}`;
    throw new RangeError(`WebAssembly.Table.${member}: invalid address ${address} in ${table}`);
  }

  /** An optional argument as an entry. @param {unknown[]} given */
  entryFrom(given) {
    return given.length === 0 && this.element === 'funcref' ? null : convert(this.element, given[0]);
  }
}

class Table {
  /** @param {unknown} descriptor @param {unknown} [value] */
  constructor(descriptor, value = undefined) {
    const api = 'WebAssembly.Table()';
    if (!isObject(descriptor)) throw new TypeError(`${api}: Argument 0 must be a table descriptor`);
    const name = `${descriptor.element}`;
    if (name !== 'anyfunc' && name !== 'externref')
      throw new TypeError(`${api}: Descriptor property 'element' must be a WebAssembly reference type`);
    if (`${descriptor.address ?? 'i32'}` !== 'i32') throw unsupported('A WebAssembly.Table with 64-bit addresses');
    const limits = toLimits(descriptor, api, MAX_TABLE_SIZE, Infinity);
    const element = name === 'anyfunc' ? 'funcref' : name;
    const first = element === 'funcref' ? convert(element, value ?? null) : value;
    tables.attach(this, new TableState({ element, ...limits }, first));
  }

  get length() {
    return tables.stateOf(this, 'length').size;
  }

  /** @param {unknown} delta @param {unknown[]} value */
  grow(delta, ...value) {
    const state = tables.stateOf(this, 'grow()');
    const count = toUnsigned(delta, 'WebAssembly.Table.grow(): Argument 0');
    const size = state.grow(count, state.referenceTo(state.entryFrom(value)));
    if (size < 0) throw new RangeError(`WebAssembly.Table.grow(): failed to grow table by ${count}`);
    return size;
  }

  /** @param {unknown} index @param {unknown[]} value */
  set(index, ...value) {
    const state = tables.stateOf(this, 'set()');
    const offset = state.offsetOf(index, 'set()');
    const entry = state.entryFrom(value);
    state.store.tidy();
    write(state.element, state.view, offset, entry, state.store);
  }

  /** @param {unknown} index */
  get(index) {
    const state = tables.stateOf(this, 'get()');
    const offset = state.offsetOf(index, 'get()');
    return read(state.element, state.view, offset, state.store);
  }
}

/** @type {InstanceType<typeof Interface<TableState>>} */
const tables = new Interface(Table);

module.exports = { Table, TableState, tables };
