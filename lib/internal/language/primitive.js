/**
 * The language's conversion of an object to a primitive, which no operator gives on its own.
 * @param {unknown} value @param {'number' | 'default'} hint @returns {unknown}
 */
function toPrimitive(value, hint) {
  if (Object(value) !== value) return value;
  const object = /** @type {Record<string | symbol, Function>} */ (value);
  const convert = object[Symbol.toPrimitive] ?? undefined;
  // The method that dates have does the ordinary conversion, for any object.
  const result =
    convert === undefined ? Reflect.apply(convertOrdinarily, value, ['number']) : Reflect.apply(convert, value, [hint]);
  if (Object(result) === result) throw new TypeError('Cannot convert object to primitive value');
  return result;
}

const convertOrdinarily = Date.prototype[Symbol.toPrimitive];

module.exports = { toPrimitive };
