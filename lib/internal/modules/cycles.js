// While a module is part way through a cycle, reading an export that it has not set yet earns a warning.

const { classOf } = require('internal/class_of');
const { state } = require('internal/modules/cjs');

const WARNING_PROTOTYPE = new Proxy(
  {},
  {
    get(target, key) {
      if (key in target || key === '__esModule') return Reflect.get(target, key);
      process.emitWarning(`Accessing non-existent property '${String(key)}' of module exports inside circular dependency`);
      return undefined;
    },
  },
);

/** Exports that have the warning prototype. @type {WeakMap<object, object>} */
const watched = new WeakMap();

/** @param {{ exports: any }} mod */
function unfinishedExports(mod) {
  const object = mod.exports;
  const isPlain = classOf(object) === 'Object' && Object.getPrototypeOf(object) === Object.prototype;
  if (isPlain && !object.__esModule && Reflect.setPrototypeOf(object, WARNING_PROTOTYPE)) watched.set(mod, object);
  return object;
}

state.onFinished = (mod) => {
  const object = watched.get(mod);
  if (object && Object.getPrototypeOf(object) === WARNING_PROTOTYPE) Reflect.setPrototypeOf(object, Object.prototype);
};

module.exports = { unfinishedExports };
