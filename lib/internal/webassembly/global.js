const { Interface, isObject } = require('internal/webassembly/errors');
const { Store } = require('internal/webassembly/store');
const { convert, incompatible, isReference, read, write } = require('internal/webassembly/values');

/** @typedef {import('internal/webassembly/values').ValueType} ValueType */
/**
 * @typedef {object} GlobalState
 * @property {object} [object]
 * @property {ValueType} value
 * @property {boolean} mutable
 * @property {DataView<ArrayBuffer>} view a buffer of its own, or its instance's context
 * @property {number} offset
 * @property {import('internal/webassembly/values').Store} store
 */

const SIZE = 8;
/** @type {Record<string, ValueType>} */
const TYPE_NAMES = { i32: 'i32', i64: 'i64', f32: 'f32', f64: 'f64', externref: 'externref', anyfunc: 'funcref' };

/** A type as a program names it. @param {unknown} given */
function toValueType(given) {
  const name = `${given}`;
  return Object.hasOwn(TYPE_NAMES, name) ? TYPE_NAMES[name] : undefined;
}

/** @param {GlobalState} state @param {unknown} given */
function assign({ value, view, offset, store }, given) {
  const converted = convert(value, given);
  store.tidy();
  write(value, view, offset, converted, store);
}

/** @param {GlobalState} state */
function currentValue({ value, view, offset, store }) {
  if (value === 'v128' || value === 'exnref') throw incompatible();
  return read(value, view, offset, store);
}

class Global {
  /** @param {unknown} descriptor @param {unknown[]} first */
  constructor(descriptor, ...first) {
    const api = 'WebAssembly.Global()';
    if (!isObject(descriptor)) throw new TypeError(`${api}: Argument 0 must be a global descriptor`);
    const mutable = Boolean(descriptor.mutable);
    const value = toValueType(descriptor.value);
    if (value === undefined) throw new TypeError(`${api}: Descriptor property 'value' must be a WebAssembly type`);
    const view = new DataView(new ArrayBuffer(SIZE));
    const store = new Store({ heldNumbers: () => (value === 'externref' ? [view.getInt32(0, true)] : []) });
    const state = { value, mutable, view, offset: 0, store };
    const isGiven = isReference(value) ? value === 'externref' || first.length > 0 : first[0] !== undefined;
    if (isGiven) assign(state, first[0]);
    globals.attach(this, state);
  }

  valueOf() {
    return currentValue(globals.stateOf(this, 'valueOf()'));
  }

  get value() {
    return currentValue(globals.stateOf(this, 'value'));
  }

  set value(value) {
    const state = globals.stateOf(this, 'value');
    if (!state.mutable)
      throw new TypeError("set WebAssembly.Global.value: Can't set the value of an immutable global.");
    assign(state, value);
  }
}

/** @type {InstanceType<typeof Interface<GlobalState>>} */
const globals = new Interface(Global);

module.exports = { Global, globals, toValueType };
