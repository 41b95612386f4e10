// What the constructors of Intl have in common.

const { keyOf, localesKey } = require('internal/intl/keys');
const { defineMembers, ensurePrototype } = require('internal/language/members');
const { forbidCloning } = require('internal/webidl');

/** @typedef {Parameters<typeof binding.check>[0]} Kind */
/** @typedef {{ kind: Kind, key: string, bound?: Function }} State */

const binding = internalBinding('intl');
/** These are older than the rule that a constructor needs `new`. */
const CALLABLE = ['Collator', 'DateTimeFormat', 'NumberFormat'];

/** Called on an object that inherits from them, two of those give it a real instance under this key. */
const FALLBACK = Symbol('IntlLegacyConstructedSymbol');
const HAVE_FALLBACK = ['DateTimeFormat', 'NumberFormat'];

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/** @param {object} receiver @param {Kind} kind @param {string} method */
function stateOf(receiver, kind, method) {
  const state = states.get(receiver);
  if (state?.kind !== kind) {
    const shown = Object(receiver) === receiver ? '#<Object>' : String(receiver);
    throw new TypeError(`Method Intl.${kind}.prototype.${method} called on incompatible receiver ${shown}`);
  }
  return state;
}

/**
 * @param {Kind} kind
 * @param {Record<string, (key: string, a: unknown, b: unknown) => unknown>} methods each is given its formatter's key
 * @param {string} [boundName] the method that is a getter, so that programs can pass it on as a function
 */
function defineService(kind, methods, boundName) {
  const isHeir = (/** @type {unknown} */ value) =>
    HAVE_FALLBACK.includes(kind) &&
    Object.prototype.isPrototypeOf.call(Service.prototype, /** @type {object} */ (value));
  const unwrap = (/** @type {object} */ value) =>
    !states.has(value) && isHeir(value) ? Reflect.get(value, FALLBACK) : value;

  /** @this {object} @param {unknown} [locales] @param {unknown} [options] @returns {unknown} */
  function Service(locales = undefined, options = undefined) {
    if (new.target === undefined) {
      if (!CALLABLE.includes(kind)) throw new TypeError(`Constructor Intl.${kind} requires 'new'`);
      const made = Reflect.construct(Service, [locales, options]);
      return isHeir(this) ? Object.defineProperty(this, FALLBACK, { value: made }) : made;
    }
    ensurePrototype(this, new.target, Service);
    const key = keyOf(kind, locales, options);
    binding.check(kind, key);
    states.set(this, { kind, key });
  }
  Object.defineProperties(Service, {
    length: { value: kind === 'DisplayNames' ? 2 : 0 },
    name: { value: kind },
    prototype: { writable: false },
  });
  defineMembers(Service, {
    /** @param {unknown} locales @param {{ localeMatcher?: unknown }} [options] */
    supportedLocalesOf(locales, options = undefined) {
      const tags = localesKey(locales);
      const matcher = options === undefined ? undefined : options.localeMatcher;
      return binding.supportedLocales(kind, tags, matcher === undefined ? undefined : `${matcher}`);
    },
  });
  const resolvedOptions = (/** @type {string} */ key) => binding.call(kind, key, 'resolvedOptions');
  for (const [name, method] of Object.entries({ resolvedOptions, ...methods })) {
    const shape = { length: { value: method.length - 1 } };
    if (name === boundName) {
      defineMembers(Service.prototype, {
        get [name]() {
          const state = stateOf(unwrap(this), kind, name);
          state.bound ??= Object.defineProperties(method.bind(undefined, state.key), { ...shape, name: { value: '' } });
          return state.bound;
        },
      });
      continue;
    }
    defineMembers(Service.prototype, {
      [name](/** @type {unknown} */ a, /** @type {unknown} */ b) {
        const { key } = stateOf(name === 'resolvedOptions' ? unwrap(this) : this, kind, name);
        return /** @type {Function} */ (method)(key, a, b);
      },
    });
    Object.defineProperties(Service.prototype[name], shape);
  }
  forbidCloning(Service);
  defineMembers(Service.prototype, { [Symbol.toStringTag]: `Intl.${kind}` });
  return Service;
}

module.exports = { defineService };
