// Hashes and ciphers are streams, but few programs use them as such. Their base class loads `stream`, and sets an
// instance up as one, only when something is asked of it that it does not have itself.

/** @type {WeakMap<object, object>} */
const givenOptions = new WeakMap();
const started = new WeakSet();
/** @type {PropertyKey[]} */
const PROBES = [
  'toJSON',
  'then',
  Symbol.toStringTag,
  Symbol.toPrimitive,
  Symbol.iterator,
  Symbol.for('nodejs.util.inspect.custom'),
];

/** @param {'Transform' | 'Writable'} name @returns {new (options?: unknown) => Stream} */
function lazyBase(name) {
  /** @returns {StreamClass} */
  const load = () => require('stream')[name];

  /** @param {object} receiver */
  function start(receiver) {
    if (started.has(receiver) || Object.hasOwn(receiver, 'constructor')) return false;
    started.add(receiver);
    Reflect.apply(load(), receiver, [{ ...givenOptions.get(receiver), decodeStrings: false }]);
    return true;
  }

  /** @this {object} @param {unknown} options */
  function LazyStream(options) {
    if (typeof options === 'object' && options !== null) givenOptions.set(this, options);
  }

  const bridge = new Proxy(
    {},
    {
      getPrototypeOf: () => load().prototype,
      has: (_, key) => key in load().prototype,
      // Printing or serialising an instance asks for hooks, which is no use of it as a stream.
      get: (_, key, receiver) =>
        !PROBES.includes(key) && start(receiver) ? receiver[key] : Reflect.get(load().prototype, key, receiver),
      set: (_, key, value, receiver) => Reflect.set(load().prototype, key, value, receiver),
    },
  );
  Object.setPrototypeOf(LazyStream.prototype, bridge);
  return /** @type {StreamClass} */ (/** @type {Function} */ (LazyStream));
}

module.exports = { LazyTransform: lazyBase('Transform'), LazyWritable: lazyBase('Writable') };
