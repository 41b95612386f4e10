// `require` of a module that is still running. Reading an export that CommonJS has not set yet earns a warning.

const { classOf } = require('internal/class_of');
const { state } = require('internal/modules/cjs');

const WARNING_PROTOTYPE = new Proxy(
  {},
  {
    get(target, key) {
      if (key in target || key === '__esModule') return Reflect.get(target, key);
      process.emitWarning(
        `Accessing non-existent property '${String(key)}' of module exports inside circular dependency`,
      );
      return undefined;
    },
  },
);

/** Exports that have the warning prototype. @type {WeakMap<object, object>} */
const watched = new WeakMap();

/** The entries of `require.cache` that stand for ES modules. @type {WeakSet<object>} */
const esModules = new WeakSet();

/** @param {string} action @param {string} name @param {string | undefined} from */
function cycleError(action, name, from) {
  const message = `Cannot ${action} Module ${name} in a cycle.${from ? ` (from ${from})` : ''}`;
  return require('internal/errors').codedError(Error, 'ERR_REQUIRE_CYCLE_MODULE', message);
}

/** @param {{ exports: unknown, filename: string | null }} mod @param {{ filename: string | null } | null} [requirer] */
function unfinishedExports(mod, requirer) {
  if (esModules.has(mod))
    throw cycleError(
      'require() ES',
      /** @type {string} */ (mod.filename),
      /** @type {string | undefined} */ (requirer?.filename),
    );
  const object = /** @type {Fields} */ (mod.exports);
  const isPlain = classOf(object) === 'Object' && Object.getPrototypeOf(object) === Object.prototype;
  if (isPlain && !object.__esModule && Reflect.setPrototypeOf(object, WARNING_PROTOTYPE)) watched.set(mod, object);
  return object;
}

state.onFinished = (mod) => {
  const object = watched.get(mod);
  if (object && Object.getPrototypeOf(object) === WARNING_PROTOTYPE) Reflect.setPrototypeOf(object, Object.prototype);
};

module.exports = { cycleError, esModules, unfinishedExports };
