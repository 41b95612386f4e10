// Reads what a built-in object holds, whatever its prototype and own properties have become.

/** @template [Result=number] @param {object} prototype @param {PropertyKey} key @returns {(value: unknown) => Result} */
function reader(prototype, key) {
  const { get, value } = /** @type {PropertyDescriptor} */ (Object.getOwnPropertyDescriptor(prototype, key));
  return (object) => Reflect.apply(get ?? value, object, []);
}

const TypedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/** By the name that `classOf` gives. @type {Record<string, (box: unknown) => unknown>} */
const UNBOX = {
  Number: reader(Number.prototype, 'valueOf'),
  String: reader(String.prototype, 'valueOf'),
  Boolean: reader(Boolean.prototype, 'valueOf'),
  BigInt: reader(BigInt.prototype, 'valueOf'),
  Symbol: reader(Symbol.prototype, 'valueOf'),
};

module.exports = {
  UNBOX,
  mapSize: reader(Map.prototype, 'size'),
  setSize: reader(Set.prototype, 'size'),
  typedLength: reader(TypedArrayPrototype, 'length'),
};
