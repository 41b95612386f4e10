// An instance's whole state is here and in its context, so a copy of the guest's heap carries it. The host holds only
// code, and is asked to link that again whenever it turns out to have none. See `runtime/webassembly/conventions.ts`.

const { Interface, isObject, traps } = require('internal/webassembly/errors');
const { callbacksOf, crossedException, Thrown, tags } = require('internal/webassembly/exception');
const { globals } = require('internal/webassembly/global');
const { readImports } = require('internal/webassembly/imports');
const { MemoryState, memories } = require('internal/webassembly/memory');
const { toModule } = require('internal/webassembly/module');
const { conventions, rootsAddress, Store } = require('internal/webassembly/store');
const { TableState, tables } = require('internal/webassembly/table');
const values = require('internal/webassembly/values');

const binding = internalBinding('webassembly');

/** @typedef {import('internal/webassembly/module').ModuleState} ModuleState */
/** @typedef {import('internal/webassembly/global').GlobalState} GlobalState */
/** @typedef {ModuleState['description']} Description */

const { Header, REFERENCE_BITS, Service, VALUE_ROOM } = conventions;
const { crossing, isReference } = values;

let lastNumber = 0;

class InstanceState {
  /** @type {object | undefined} */
  object;
  /** @type {import('internal/webassembly/values').Store} */
  store = new Store(this);
  #module;
  #context;
  #types;
  #memory;
  #tables;
  #tags;
  /** @type {Function[]} */
  #functions = [];
  /** @type {(GlobalState | undefined)[]} */
  #globals;
  /** The code calls these by their address, so the array must never change. @type {Function[]} */
  #callbacks;

  /** @param {ModuleState} module @param {unknown} importObject @param {string} api */
  constructor(module, importObject, api) {
    const { description, source } = module;
    const imported = readImports(description, importObject, api);
    const context = new DataView(new ArrayBuffer(description.contextSize));
    lastNumber = binding.nextNumber(lastNumber);
    this.number = lastNumber;
    this.store.addOwner(this);
    this.#module = module;
    this.#context = context;
    this.#types = new Uint32Array(new Uint8Array(description.functions).buffer);
    this.#memory =
      description.memory && (memories.find(imported.memory[0]) ?? new MemoryState(description.memory, api));
    this.#tables = description.tables.map((type, index) => {
      const table = tables.find(imported.table[index]) ?? new TableState(type, null);
      this.store.join(table.store);
      context.setUint32(type.offset, table.span.address, true);
      return table;
    });
    this.#tags = description.tags.map(
      (type, index) => tags.find(imported.tag[index]) ?? { params: description.types[type].params },
    );
    this.#globals = imported.global.map((value, index) => this.#importGlobal(description.globals[index], value));
    this.#callbacks = [
      ...this.#services(),
      ...this.#tags.flatMap((tag) => callbacksOf(tag, this.store)),
      ...imported.function.map((value, index) => this.#importFunction(/** @type {Function} */ (value), index)),
    ];
    context.setUint32(Header.values, binding.addressOf(crossing.buffer), true);
    context.setUint32(Header.callbacks, binding.addressOf(this.#callbacks), true);
    context.setUint32(Header.source, binding.addressOf(source), true);
    if (description.hasRoots) context.setUint32(Header.roots, rootsAddress(), true);

    values.recover(conventions.UNLINKED, {
      owner: this,
      number: this.number,
      index: 0,
      entry: description.initialiser,
    });
    /** @type {Record<string, unknown>} */
    const exported = Object.create(null);
    for (const entry of description.exports) exported[entry.name] = this.#export(entry);
    this.exports = Object.freeze(exported);
  }

  link() {
    const { source, hint } = this.#module;
    binding.link(this.number, source, hint, binding.addressOf(this.#context.buffer), this.#memory?.span.address ?? 0);
  }

  /** @param {number} index */
  functionAt(index) {
    this.#functions[index] ??= values.exportFunction(this, index, this.#typeOf(index));
    return this.#functions[index];
  }

  heldNumbers() {
    const held = this.#module.description.globals.filter(({ value }) => value === 'externref' || value === 'exnref');
    return held.map(({ offset }) => this.#context.getInt32(offset, true));
  }

  /** @param {number} index */
  #typeOf(index) {
    return this.#module.description.types[this.#types[index]];
  }

  /** @param {Description['globals'][number]} global @param {unknown} given */
  #importGlobal({ value, mutable, offset }, given) {
    const context = this.#context;
    const state = globals.find(given);
    if (state === undefined) {
      values.write(value, context, offset, given, this.store);
      return undefined;
    }
    if (isReference(value)) this.store.join(state.store);
    const bytes = new Uint8Array(state.view.buffer, state.offset, value === 'v128' ? VALUE_ROOM : 8);
    if (mutable) context.setUint32(offset, binding.addressOf(state.view.buffer) + state.offset, true);
    else new Uint8Array(context.buffer).set(bytes, offset);
    return state;
  }

  /** Returns its callback, which a function of another instance never needs. @param {Function} given @param {number} index */
  #importFunction(given, index) {
    const type = this.#typeOf(index);
    const offset = this.#module.description.importsOffset + (index << REFERENCE_BITS);
    const callee = values.calleeOf(given);
    values.writeCallee(this.#context, offset, callee ?? { number: this.number, index, type });
    if (callee === undefined) return values.importFunction(given, type, this.store);
    if (type.params.some(isReference) || type.results.some(isReference)) this.store.join(callee.owner.store);
    this.store.addOwner(callee.owner);
    this.#functions[index] = given;
    return given;
  }

  #services() {
    const { store } = this;
    /** @param {number} index */
    const argument = (index) => crossing.getUint32(index * VALUE_ROOM, true);
    /** @param {number} result */
    const answer = (result) => crossing.setInt32(0, result, true);
    const services = [];
    services[Service.link] = () => store.ownerOf(argument(0)).link();
    services[Service.growMemory] = () => answer(this.#memory?.grow(argument(0)) ?? -1);
    services[Service.growTable] = () =>
      answer(this.#tables[argument(2)].grow(argument(1), crossing.getBigInt64(0, true)));
    /** @param {object} thrown */
    services[Service.catch] = (thrown) => {
      if (traps.has(thrown)) throw thrown;
      store.tidy();
      values.write('exnref', crossing, 0, new Thrown(thrown), store);
    };
    services[Service.rethrow] = () => {
      throw crossedException(store);
    };
    return services;
  }

  /** @param {Description['exports'][number]} entry */
  #export({ kind, index }) {
    if (kind === 'function') return this.functionAt(index);
    if (kind === 'table') return tables.objectOf(this.#tables[index]);
    if (kind === 'tag') return tags.objectOf(this.#tags[index]);
    if (kind === 'memory') return this.#memory && memories.objectOf(this.#memory);
    const { value, mutable, offset } = this.#module.description.globals[index];
    this.#globals[index] ??= { value, mutable, offset, view: this.#context, store: this.store };
    return globals.objectOf(this.#globals[index]);
  }
}

/** @param {unknown} importObject @param {string} api */
function checkImportObject(importObject, api) {
  if (importObject !== undefined && !isObject(importObject))
    throw new TypeError(`${api}: Argument 1 must be an object`);
}

class Instance {
  /** @param {unknown} module @param {unknown} [importObject] */
  constructor(module, importObject = undefined) {
    const api = 'WebAssembly.Instance()';
    const state = toModule(module, api);
    checkImportObject(importObject, api);
    instances.attach(this, new InstanceState(state, importObject, api));
  }

  get exports() {
    return instances.stateOf(this, 'exports').exports;
  }
}

/** @type {InstanceType<typeof Interface<InstanceState>>} */
const instances = new Interface(Instance);

/** @param {ModuleState} module @param {unknown} importObject @param {string} api */
const instantiateModule = (module, importObject, api) =>
  instances.objectOf(new InstanceState(module, importObject, api));

module.exports = { checkImportObject, Instance, instantiateModule };
