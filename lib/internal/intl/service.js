// What the constructors of Intl have in common.

const { keyOf, localesKey } = require('internal/intl/keys');
const { defineMembers } = require('internal/language/members');

/** @typedef {Parameters<typeof binding.check>[0]} Kind */
/** @typedef {{ kind: Kind, key: string, bound?: Function }} State */

const binding = internalBinding('intl');
/** These are older than the rule that a constructor needs `new`. */
const CALLABLE = ['Collator', 'DateTimeFormat', 'NumberFormat'];

/** @type {WeakMap<object, State>} */
const states = new WeakMap();

/** @param {any} receiver @param {Kind} kind @param {string} method */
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
 * @param {Record<string, (key: string, a: any, b: any) => unknown>} methods each is given its formatter's key
 * @param {string} [boundName] the method that is a getter, so that programs can pass it on as a function
 */
function defineService(kind, methods, boundName) {
  /** @this {any} @param {unknown} [locales] @param {unknown} [options] @returns {any} */
  function Service(locales = undefined, options = undefined) {
    if (new.target === undefined) {
      if (!CALLABLE.includes(kind)) throw new TypeError(`Constructor Intl.${kind} requires 'new'`);
      return Reflect.construct(Service, [locales, options]);
    }
    const key = keyOf(locales, options);
    binding.check(kind, key);
    states.set(this, { kind, key });
  }
  Object.defineProperty(Service, 'name', { value: kind });
  defineMembers(Service, {
    /** @param {unknown} locales @param {any} [options] */
    supportedLocalesOf(locales, options = undefined) {
      const matcher = options?.localeMatcher;
      return binding.supportedLocales(kind, localesKey(locales), matcher === undefined ? undefined : `${matcher}`);
    },
  });
  const resolvedOptions = (/** @type {string} */ key) => binding.call(kind, key, 'resolvedOptions');
  for (const [name, method] of Object.entries({ resolvedOptions, ...methods })) {
    const member =
      name === boundName
        ? {
            get [name]() {
              const state = stateOf(this, kind, name);
              state.bound ??= method.bind(undefined, state.key);
              return state.bound;
            },
          }
        : {
            [name](/** @type {unknown} */ a, /** @type {unknown} */ b) {
              return /** @type {Function} */ (method)(stateOf(this, kind, name).key, a, b);
            },
          };
    defineMembers(Service.prototype, member);
  }
  defineMembers(Service.prototype, { [Symbol.toStringTag]: `Intl.${kind}` });
  return Service;
}

module.exports = { defineService };
