// A replay cannot collect garbage at the same moments as the run that it repeats. So a durable program's `WeakRef` keeps
// its target, and its `FinalizationRegistry` never calls back, as the standard allows. `lib`'s own are not affected.

/** @type {WeakMap<object, unknown>} */
const targets = new WeakMap();

/**
 * @param {object} global
 * @param {string} name
 * @param {(Original: Function, args: unknown[], newTarget: Function) => object} construct
 */
function intercept(global, name, construct) {
  const Original = Reflect.get(global, name);
  const value = new Proxy(Original, { construct });
  Object.defineProperty(Original.prototype, 'constructor', { value });
  Object.defineProperty(global, name, { value });
}

/** @param {object} global */
function holdWeakTargets(global) {
  intercept(global, 'WeakRef', (Original, [target], newTarget) => {
    const reference = Reflect.construct(Original, [target], newTarget);
    targets.set(reference, target);
    return reference;
  });
  intercept(global, 'FinalizationRegistry', (Original, [cleanUp], newTarget) =>
    Reflect.construct(Original, [typeof cleanUp === 'function' ? () => {} : cleanUp], newTarget),
  );
}

module.exports = { holdWeakTargets };
