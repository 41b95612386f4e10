// Makes a realm's globals the properties of a contextified object.
//
// The engine's own global object cannot be intercepted, but a name that it lacks is looked up in its prototype. So it
// is kept empty, with a proxy for a prototype. A second proxy with the same traps is what scripts know as `globalThis`.

const { refuseWith } = require('internal/engine_errors');
const { defineLazy } = require('internal/lazy');

const { isReadingVariable } = internalBinding('compiler');

/** @template {object} T @param {T} fields @returns {T} */
const bare = (fields) => Object.setPrototypeOf(fields, null);

class Interceptor {
  /** The realm's built-ins, and whatever else scripts can see that is not on the contextified object. @type {Fields} */
  #base;
  #object;
  #engineGlobal;
  /** Whether the engine's global object may have changed in a way that the contextified object should see. */
  #isUnsettled = false;
  /** Names that have an accessor on the engine's global object, so that `delete name` shows. @type {Set<PropertyKey>} */
  #watched = new Set();
  /** Names from `var` and `function`, which `delete name` leaves alone. @type {Set<string>} */
  #declared = new Set();
  /** Properties that scripts defined, which V8 would have on the global object as well. @type {Set<PropertyKey>} */
  #defined = new Set();

  /** @param {Fields} object @param {Realm} engineGlobal */
  constructor(object, engineGlobal) {
    this.#object = object;
    this.#engineGlobal = engineGlobal;
    this.#base = Object.create(Object.create(Object.getPrototypeOf(engineGlobal)));
    const traps = this.#traps(engineGlobal.ReferenceError);
    for (const name of Object.getOwnPropertyNames(engineGlobal)) {
      const descriptor = bare(Object.getOwnPropertyDescriptor(engineGlobal, name) ?? {});
      const { get } = descriptor;
      // One that loads on first use puts its value on the engine's global object.
      const load = () => {
        const value = get && Reflect.apply(get, engineGlobal, []);
        Reflect.deleteProperty(engineGlobal, name);
        return value;
      };
      if (get) defineLazy(this.#base, name, load, false);
      else Object.defineProperty(this.#base, name, descriptor);
      Reflect.deleteProperty(engineGlobal, name);
    }
    // What the contextified object inherits can be read, but `in` does not find it.
    const has = (/** @type {unknown} */ _, /** @type {PropertyKey} */ key) => {
      if (this.#isUnsettled) this.settle();
      return Object.hasOwn(object, key) || key in this.#base;
    };

    this.global = /** @type {Fields} */ (new Proxy(this.#base, bare({ ...traps, has })));
    this.#base.globalThis = this.global;
    Object.setPrototypeOf(engineGlobal, new Proxy(this.#base, traps));
  }

  /**
   * Prepares for a script whose declarations the engine has been told to skip.
   * @param {{ variables: string[], functions: string[] }} declared
   * @param {string} source
   */
  declare({ variables, functions }, source) {
    const blank = bare({ value: undefined, writable: true, enumerable: true, configurable: true });
    for (const name of [...variables, ...functions]) this.#declared.add(name);
    for (const name of variables) {
      if (!Object.hasOwn(this.#base, name)) Reflect.defineProperty(this.#base, name, blank);
    }
    for (const [, name] of source.includes('delete') ? source.matchAll(/\bdelete\s+([\w$]+)\b(?!\s*[.[?])/g) : []) {
      if (this.#declared.has(name) || !(name in this.#engineGlobal)) continue;
      const configurable = Reflect.getOwnPropertyDescriptor(this.global, name)?.configurable ?? true;
      const get = () => this.global[name];
      const set = (/** @type {unknown} */ value) => Reflect.set(this.global, name, value);
      if (Reflect.defineProperty(this.#engineGlobal, name, bare({ get, set, configurable }))) this.#watched.add(name);
    }
    // The engine stores hoisted functions straight into its global object, from where `settle` moves them.
    for (const name of functions) {
      this.#watched.delete(name);
      Reflect.defineProperty(this.#engineGlobal, name, blank);
    }
    this.#isUnsettled = true;
  }

  settle() {
    this.#isUnsettled = false;
    const holder = this.#engineGlobal;
    for (const name of [...this.#watched]) {
      if (Object.hasOwn(holder, name)) continue;
      this.#watched.delete(name);
      Reflect.deleteProperty(this.global, name);
    }
    for (const key of Reflect.ownKeys(holder)) {
      const descriptor = bare(Reflect.getOwnPropertyDescriptor(holder, key) ?? {});
      if (this.#watched.has(key) || key === Symbol.toStringTag || !Reflect.deleteProperty(holder, key)) continue;
      if (descriptor.writable && descriptor.enumerable) Reflect.set(this.global, key, descriptor.value);
      else Reflect.defineProperty(this.global, key, descriptor);
    }
    this.#isUnsettled = this.#watched.size > 0;
  }

  /** @param {ErrorConstructor} RealmReferenceError @returns {ProxyHandler<Fields>} */
  #traps(RealmReferenceError) {
    const object = this.#object;
    const base = this.#base;

    /** Which of the two answers for `key`. @param {PropertyKey} key */
    const ownerOf = (key) => {
      if (this.#isUnsettled) this.settle();
      if (Object.hasOwn(object, key)) return object;
      if (key in object && !(key in Object.prototype && object[key] === Reflect.get(Object.prototype, key, object)))
        return object;
      return base;
    };

    /** @param {unknown} _ @param {string | symbol} key */
    const get = (_, key) => {
      if (ownerOf(key) === object) {
        const value = object[key];
        return value === object ? this.global : value;
      }
      const value = Reflect.get(base, key, this.global);
      if (value !== undefined || key in base || typeof key !== 'string' || !isReadingVariable(get, key)) return value;
      const error = new RealmReferenceError(`${key} is not defined`);
      require('internal/stack_trace').captureStackTrace(error, get);
      throw error;
    };

    /** @param {Function} trap @param {PropertyKey} key */
    const refuseChange = (trap, key) => refuseWith(trap, `Cannot redefine property: ${String(key)}`);

    /** @param {unknown} _ @param {PropertyKey} key @param {unknown} value @param {unknown} receiver */
    const set = (_, key, value, receiver) => {
      const owner = ownerOf(key);
      if (receiver !== this.global && receiver !== this.#engineGlobal) return Reflect.set(owner, key, value, receiver);
      if (owner === base && key === '__proto__') return Reflect.set(base, key, value);
      if (owner === object || Reflect.getOwnPropertyDescriptor(base, key)?.writable !== false) {
        // A frozen object takes no new property, but the script still gets its variable.
        if (Reflect.set(object, key, value) || (owner === base && Reflect.set(base, key, value))) return true;
      }
      const { get, configurable } = Reflect.getOwnPropertyDescriptor(owner, key) ?? {};
      // Even strict code may assign to a getter here, as far as a proxy can let it.
      if (get && configurable) return true;
      if (owner === object && !this.#defined.has(key)) return refuseChange(set, key);
      return refuseWith(set, `Cannot assign to read only property '${String(key)}' of object '[object Object]'`);
    };

    /** @param {unknown} _ @param {PropertyKey} key @param {PropertyDescriptor} descriptor */
    const defineProperty = (_, key, descriptor) => {
      const existing = ownerOf(key) === base ? Reflect.getOwnPropertyDescriptor(base, key) : undefined;
      const kept = 'get' in descriptor || 'set' in descriptor ? undefined : existing;
      const holder = existing?.configurable === false ? base : object;
      if (!Reflect.defineProperty(holder, key, { ...kept, ...descriptor })) return refuseChange(defineProperty, key);
      this.#defined.add(key);
      Reflect.getOwnPropertyDescriptor(this.global, key);
      return true;
    };

    return bare(
      /** @type {ProxyHandler<Fields>} */ ({
        get,
        set,
        has: (/** @type {unknown} */ _, /** @type {PropertyKey} */ key) => ownerOf(key) === object || key in base,
        /** @param {unknown} _ @param {PropertyKey} key */
        getOwnPropertyDescriptor: (_, key) => {
          const own = ownerOf(key) === object ? Reflect.getOwnPropertyDescriptor(object, key) : undefined;
          // A proxy may only call a property permanent if its target has it so.
          if (own?.configurable === false) Reflect.defineProperty(base, key, bare(own));
          const descriptor = own ?? Reflect.getOwnPropertyDescriptor(base, key);
          return descriptor && bare(descriptor);
        },
        defineProperty,
        /** @param {unknown} _ @param {PropertyKey} key */
        deleteProperty: (_, key) => {
          ownerOf(key);
          return Reflect.deleteProperty(object, key) && Reflect.deleteProperty(base, key);
        },
        ownKeys: () => {
          this.settle();
          // An object drops the repeats, and puts the keys in the language's order.
          const keys = Object.create(null);
          for (const key of [...Reflect.ownKeys(base), ...Reflect.ownKeys(object)]) keys[key] = true;
          return Reflect.ownKeys(keys);
        },
        preventExtensions: function preventExtensions() {
          return refuseWith(preventExtensions, 'Cannot freeze');
        },
      }),
    );
  }
}

module.exports = { Interceptor };
