// SQLite itself, which `tools/sqlite.ts` fits for this: one instance for all of a guest's databases.

const { nativeError } = require('internal/sqlite/errors');
const { WebAssembly } = require('internal/webassembly/index');

const text = internalBinding('buffer');

const PAGE = 65_536;
const MAX_PAGES = 32_768;
const GROWTH = 1.25;
const ENOSYS = 52;
const SCRATCH_BYTES = 16 * 1024;
/** Its functions that can run deep or call back. One that never returned has left SQLite's state half changed. */
const GUARDED =
  /^(stepInto|sqlite3(_(open_v2|close_v2|exec|prepare_v2|step|reset|finalize|(de)?serialize)|changeset_apply|session_\w+set))$/;

/** @typedef {(...args: never[]) => number | void} Callback */

/**
 * @typedef {{ Instance: new (module: object, imports: object) => { exports: Record<string, (...args: unknown[]) => number> },
 *   Memory: new (limits: object) => { buffer: ArrayBuffer, grow(pages: number): number },
 *   Module: (new (bytes: unknown) => object) & { imports(module: object): { module: string, name: string }[] } }} Wasm
 */

const { Instance, Memory, Module } = /** @type {Wasm} */ (/** @type {object} */ (WebAssembly));
const memory = new Memory({ initial: 16, maximum: MAX_PAGES });
/** Replaced whenever the memory grows, as any call of SQLite's can make it. */
const heap = {
  bytes: new Uint8Array(memory.buffer),
  words: new Int32Array(memory.buffer),
  view: new DataView(memory.buffer),
};
/** By the names in `tools/sqlite.ts`. Each module adds its own. @type {Record<string, Callback>} */
const callbacks = Object.create(null);
let running = 0;
let callingBack = 0;

const system = {
  memory,
  emscripten_date_now: () => Date.now(),
  emscripten_get_heap_max: () => MAX_PAGES * PAGE,
  /** @param {number} wanted */
  emscripten_resize_heap(wanted) {
    const { length } = heap.bytes;
    try {
      memory.grow(Math.ceil((Math.max(wanted >>> 0, length * GROWTH) - length) / PAGE));
    } catch {
      return 0;
    }
    heap.bytes = new Uint8Array(memory.buffer);
    heap.words = new Int32Array(memory.buffer);
    heap.view = new DataView(memory.buffer);
    return 1;
  },
  /** SQLite reads only these fields of `struct tm`. @param {bigint} seconds @param {number} fields */
  _localtime_js(seconds, fields) {
    const date = new Date(Number(seconds) * 1000);
    const time = [date.getSeconds(), date.getMinutes(), date.getHours()];
    heap.words.set([...time, date.getDate(), date.getMonth(), date.getFullYear() - 1900], fields >> 2);
  },
};

const interrupted = () =>
  nativeError(
    Error,
    'ERR_INVALID_STATE',
    'SQLite was stopped in the middle of a call, and cannot go on in this process',
  );

/** @param {Function} callee */
const guard = (callee) =>
  /** None has more parameters, and a list of them would double the cost. @type {(...args: unknown[]) => number} */
  (
    function guarded(first, second, third, fourth, fifth, sixth) {
      if (running !== callingBack) throw interrupted();
      running++;
      const result = callee(first, second, third, fourth, fifth, sixth);
      running--;
      return result;
    }
  );

/** @param {string} name */
const callbackFor = (name) =>
  /** @param {never[]} args */
  function callBack(...args) {
    const outer = callingBack;
    const depth = running;
    callingBack = depth;
    const result = callbacks[name](...args);
    callingBack = outer;
    if (running !== depth) throw interrupted();
    return result;
  };

function instantiate() {
  const module = new Module(internalBinding('sqlite').module());
  /** @type {Record<string, Record<string, unknown>>} */
  const imports = {};
  for (const { module: space, name } of Module.imports(module)) {
    imports[space] ??= {};
    // The rest serve its own layer over POSIX files, which `files.js` replaces.
    const refuse = () => (space === 'env' ? -ENOSYS : ENOSYS);
    imports[space][name] = space === 'lib' ? callbackFor(name) : (Reflect.get(system, name) ?? refuse);
  }
  return new Instance(module, imports).exports;
}

/** Its functions, without `sqlite3_`. @type {Record<string, (...args: (number | bigint)[]) => number>} */
const c = {};
/** The C function pointer for each of the `callbacks`. @type {Record<string, number>} */
const pointers = Object.create(null);
for (const [name, value] of Object.entries(instantiate())) {
  if (name.startsWith('pointer.'))
    pointers[name.slice('pointer.'.length)] = /** @type {typeof value & { value: number }} */ (value).value;
  else c[name.replace(/^sqlite3_?/, '')] = GUARDED.test(name) ? guard(value) : value;
}
c.__wasm_call_ctors();

/** @param {number} size */
function allocate(size) {
  const address = size < 2 ** 31 ? c.malloc(size || 1) : 0;
  if (address === 0) throw nativeError(RangeError, 'ERR_MEMORY_ALLOCATION_FAILED', 'Failed to allocate memory');
  return /** @type {number} */ (address);
}

/** Two words for what a call gives back by address. Read them at once. */
const out = allocate(8);
/** For a short value that SQLite is about to copy. */
const scratch = allocate(SCRATCH_BYTES);

/** @param {number} address @param {number} length @returns {string} */
const readText = (address, length) => /** @type {never} */ (text.decode(heap.bytes, 'utf8', address, address + length));

/** @param {number} address */
const readString = (address) => readText(address, Reflect.apply(indexOf, heap.bytes, [0, address]) - address);
const { indexOf, slice } = Uint8Array.prototype;

/** @param {number} address */
const readOptionalString = (address) => (address === 0 ? null : readString(address));

/** @param {number} address @param {number} length @returns {Uint8Array<ArrayBuffer>} */
const readBytes = (address, length) => Reflect.apply(slice, heap.bytes, [address, address + length]);

/** Returns the length. @param {string} string @param {number} address @param {number} room */
const writeText = (string, address, room) => text.write(heap.bytes, string, 'utf8', address, room);

/** A C string, which the caller frees. @param {string} string */
function newString(string) {
  const length = text.byteLength(string, 'utf8');
  const address = allocate(length + 1);
  heap.bytes[address + writeText(string, address, length)] = 0;
  return address;
}

/** A copy, which the caller frees. @param {ArrayBufferView} view */
function newBytes(view) {
  const address = allocate(view.byteLength);
  if (view.byteLength > 0) heap.bytes.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength), address);
  return address;
}

/**
 * @template T
 * @param {string} string
 * @param {(address: number) => T} use
 */
function withString(string, use) {
  const address = newString(string);
  try {
    return use(address);
  } finally {
    c.free(address);
  }
}

module.exports = {
  allocate,
  c,
  callbacks,
  heap,
  newBytes,
  newString,
  out,
  pointers,
  readBytes,
  readOptionalString,
  readString,
  readText,
  SCRATCH_BYTES,
  scratch,
  withString,
  writeText,
};
