const engine = internalBinding('engine');

const CLASS_NAMES = engine.classNames();
const { classOf: classIndexOf } = engine;

/**
 * What the engine knows a value to be, whatever its prototype or tag says: 'Primitive', 'Object', 'Map', 'Proxy',
 * 'Uint8Array' and so on. `runtime/engine/reflection.ts` has the list.
 * @param {unknown} value
 */
const classOf = (value) => CLASS_NAMES[classIndexOf(value)];

module.exports = { classOf };
