// Values as they lie in memory for a module, and the functions that carry calls across in either direction.

const { isObject, privateField, RuntimeError, traps } = require('internal/webassembly/errors');
const { conventions } = require('internal/webassembly/store');

const binding = internalBinding('webassembly');
const compiler = internalBinding('compiler');

/** @typedef {InstanceType<typeof import('internal/webassembly/store').Store>} Store */
/** @typedef {Exclude<ReturnType<typeof binding.compile>, string>} Compiled */
/** @typedef {Compiled['description']['types'][number]} Signature */
/** @typedef {Signature['params'][number]} ValueType */
/** @typedef {{ number: number, store: Store, link(): void, functionAt(index: number): Function }} Owner */
/** @typedef {{ owner: Owner, number: number, index: number, entry: number, type: Signature }} Callee */

const { INDEX_BITS, STACK_OVERFLOW, UNLINKED, VALUE_ROOM } = conventions;
const MAX_VALUES = 1001;

/** Arguments and results cross here, one call's at a time, so no script may run between their writing and reading. */
const crossing = new DataView(new ArrayBuffer(MAX_VALUES * VALUE_ROOM));
const NUMBERS = {
  i32: { array: new Int32Array(crossing.buffer), convert: '|0' },
  f32: { array: new Float32Array(crossing.buffer), convert: '*1' },
  f64: { array: new Float64Array(crossing.buffer), convert: '*1' },
};

/** @type {ReturnType<typeof privateField<Callee>>} */
const CalleeField = privateField();
const calleeOf = CalleeField.of;

/** @param {ValueType} type */
const isReference = (type) => type.endsWith('ref');
/** @param {{ params: readonly ValueType[], results?: readonly ValueType[] }} type */
const signatureOf = ({ params, results = [] }) => `${params}:${results}`;
const incompatible = () => new TypeError('type incompatibility when transforming from/to JS');

/** Runs whatever script the conversion takes. @param {ValueType} type @param {unknown} value */
function convert(type, value) {
  if (type === 'externref') return value;
  if (type === 'i64') return BigInt.asIntN(64, /** @type {bigint} */ (value));
  if (type === 'v128' || type === 'exnref') throw incompatible();
  if (type !== 'funcref') return +(/** @type {number} */ (value));
  if (value === null || calleeOf(value) !== undefined) return value;
  throw new TypeError('function-typed object must be null (if nullable) or a Wasm function object');
}

/** @param {DataView} view @param {number} offset @param {Omit<Callee, 'owner' | 'entry'> | undefined} callee */
function writeCallee(view, offset, callee) {
  view.setInt32(offset, callee === undefined ? 0 : (callee.type.shape << INDEX_BITS) | callee.index, true);
  view.setInt32(offset + 4, callee?.number ?? 0, true);
}

/**
 * @param {ValueType} type
 * @param {DataView} view
 * @param {number} offset
 * @param {unknown} value from `convert` or `read`
 * @param {Store} store
 */
function write(type, view, offset, value, store) {
  if (type === 'i32') view.setInt32(offset, /** @type {number} */ (value), true);
  else if (type === 'f64') view.setFloat64(offset, /** @type {number} */ (value), true);
  else if (type === 'i64') view.setBigInt64(offset, /** @type {bigint} */ (value), true);
  else if (type === 'f32') view.setFloat32(offset, /** @type {number} */ (value), true);
  else if (type === 'funcref') {
    const callee = calleeOf(value);
    if (callee !== undefined) store.join(callee.owner.store);
    writeCallee(view, offset, callee);
  } else {
    view.setInt32(offset, store.numberFor(value), true);
    view.setInt32(offset + 4, 0, true);
  }
}

/** @param {ValueType} type @param {DataView} view @param {number} offset @param {Store} store @returns {unknown} */
function read(type, view, offset, store) {
  if (type === 'i32') return view.getInt32(offset, true);
  if (type === 'f64') return view.getFloat64(offset, true);
  if (type === 'i64') return view.getBigInt64(offset, true);
  if (type === 'f32') return view.getFloat32(offset, true);
  if (type !== 'funcref') return store.valueAt(view.getInt32(offset, true));
  const number = view.getInt32(offset + 4, true);
  return number === 0 ? null : store.ownerOf(number).functionAt(view.getInt32(offset, true) & (2 ** INDEX_BITS - 1));
}

/** @param {string} failure from `enter` @param {Pick<Callee, 'owner' | 'number' | 'index' | 'entry'>} callee */
function recover(failure, callee) {
  if (failure === UNLINKED) {
    callee.owner.link();
    const next = binding.enter(callee.number, callee.index, callee.entry);
    if (typeof next === 'string') recover(next, callee);
    return;
  }
  if (failure === STACK_OVERFLOW) throw new RangeError(failure);
  const trap = new RuntimeError(failure);
  traps.add(trap);
  throw trap;
}

/** @param {unknown} results @param {number} count */
function toList(results, count) {
  if (!isObject(results) && typeof results !== 'string') throw new TypeError(`${results} is not iterable`);
  const list = [.../** @type {Iterable<unknown>} */ (results)];
  if (list.length !== count) throw new TypeError('multi-return length mismatch');
  return list;
}

const TOOLS = {
  ...Object.fromEntries(Object.entries(NUMBERS).map(([type, { array }]) => [type, array])),
  convert,
  crossing,
  enter: binding.enter,
  incompatible,
  read,
  recover,
  toList,
  write,
};

/** @param {ValueType} type @param {number} index */
function cellOf(type, index) {
  if (!Object.hasOwn(NUMBERS, type)) return undefined;
  return `${type}[${(index * VALUE_ROOM) / NUMBERS[/** @type {'i32'} */ (type)].array.BYTES_PER_ELEMENT}]`;
}

/** Code for the values that have crossed. @param {readonly ValueType[]} types @param {string} store */
const readingCode = (types, store) =>
  types.map((type, index) => cellOf(type, index) ?? `read('${type}',crossing,${index * VALUE_ROOM},${store})`);

/** Code that sends `v0`, `v1` and so on. @param {readonly ValueType[]} types @param {string} store */
function writingCode(types, store) {
  const conversions = types.map((type, index) =>
    cellOf(type, index) === undefined
      ? `v${index}=convert('${type}',v${index});`
      : `v${index}=v${index}${NUMBERS[/** @type {'i32'} */ (type)].convert};`,
  );
  const writes = types.map((type, index) => {
    const cell = cellOf(type, index);
    return cell ? `${cell}=v${index};` : `write('${type}',crossing,${index * VALUE_ROOM},v${index},${store});`;
  });
  return [...conversions, types.includes('externref') ? `${store}.tidy();` : '', ...writes].join('');
}

/** @param {readonly ValueType[]} types */
const namesOf = (types) => types.map((_, index) => `v${index}`);

/**
 * A loop over the types would take longer than most calls do, so each signature gets code of its own.
 * @param {(type: Signature, refusal: string) => string} writeCode
 * @returns {(type: Signature) => Function}
 */
function bySignature(writeCode) {
  /** @type {Map<string, Function>} */
  const known = new Map();
  /** @type {WeakMap<Signature, Function>} */
  const byType = new WeakMap();
  return (type) => {
    let made = byType.get(type) ?? known.get(signatureOf(type));
    if (made === undefined) {
      const canCross = ![...type.params, ...type.results].some((one) => one === 'v128' || one === 'exnref');
      const code = `'use strict';({${Object.keys(TOOLS)}})=>${writeCode(type, canCross ? '' : 'throw incompatible();')}`;
      made = /** @type {Function} */ (compiler.evaluate(compiler.compile(code, { filename: 'wasm://wasm' }))(TOOLS));
      known.set(signatureOf(type), made);
    }
    byType.set(type, made);
    return made;
  };
}

const callerOf = bySignature(({ params, results }, refusal) => {
  const values = readingCode(results, 'this.owner.store');
  return `({wasm(${namesOf(params)}){${refusal}${writingCode(params, 'this.owner.store')}
    const failure=enter(this.number,this.index,this.entry);if(failure!==void 0)recover(failure,this);
    return ${results.length > 1 ? `[${values}]` : values}}}).wasm`;
});

const importerOf = bySignature(({ params, results }, refusal) => {
  const call = `callee(${readingCode(params, 'store')})`;
  const taking = namesOf(results).map((name, index) => `${name}=list[${index}]`);
  const receiving = results.length > 1 ? `list=toList(${call},${results.length}),${taking}` : `v0=${call}`;
  return `(callee,store)=>()=>{${refusal}let ${receiving};${writingCode(results, 'store')}}`;
});

/** @param {Owner} owner @param {number} index @param {Signature} type @returns {Function} */
function exportFunction(owner, index, type) {
  const callee = { owner, number: owner.number, index, entry: type.entry, type };
  const exported = callerOf(type).bind(callee);
  Object.defineProperty(exported, 'name', { value: `${index}` });
  new CalleeField(exported, callee);
  return exported;
}

/** The callback for an import. @param {Function} callee @param {Signature} type @param {Store} store */
const importFunction = (callee, type, store) => /** @type {() => void} */ (importerOf(type)(callee, store));

module.exports = {
  calleeOf,
  convert,
  crossing,
  exportFunction,
  importFunction,
  incompatible,
  isReference,
  read,
  recover,
  signatureOf,
  write,
  writeCallee,
};
