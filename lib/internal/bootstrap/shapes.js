// The engine shares the layout of objects that are built alike, but frees it with the last object that has it. Closures,
// promises and iterators are short-lived, so each would build its layouts anew, which is a quarter of what it costs.

const prototypeOf = Object.getPrototypeOf;

/** An object for each layout on the way to one with these keys. @param {object | null} prototype @param {string[]} keys */
function stages(prototype, keys = [], isHidden = false) {
  const flags = { configurable: true, enumerable: !isHidden, writable: !isHidden };
  return Array.from({ length: keys.length + 1 }, (_, count) =>
    Object.create(prototype, Object.fromEntries(keys.slice(0, count).map((key) => [key, flags]))),
  );
}

module.exports = [
  stages(Function.prototype, ['length', 'name'], true),
  stages(
    prototypeOf(async () => {}),
    ['length', 'name'],
    true,
  ),
  stages(Object.prototype, ['value', 'done']),
  stages(Object.prototype, ['value', 'writable', 'enumerable', 'configurable']),
  stages(Promise.prototype),
  stages(prototypeOf([].values())),
  stages(ArrayBuffer.prototype),
  stages(Uint8Array.prototype),
  stages(null),
];
