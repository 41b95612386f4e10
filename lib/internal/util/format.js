// `util.format`. It is in the heap image, so strings and numbers are printed without loading `inspect`.

const { isLoaded } = require('internal/bootstrap/loaders');

/** @typedef {Fields | undefined} Options */

/** @param {unknown} value @param {Options} options */
function show(value, options) {
  const type = typeof value;
  const isSimple = (type === 'number' && value !== 0) || type === 'boolean' || value === null || value === undefined;
  // Until `inspect` has loaded, nothing can have changed its defaults.
  if ((isSimple || Object.is(value, 0)) && options === undefined && !isLoaded('internal/util/inspect'))
    return `${value}`;
  return require('internal/util/inspect').inspect(value, options);
}

/** @param {number | bigint} number @param {Options} options */
const showNumber = (number, options) => show(number, options && { ...options, colors: false });

/** @param {string} letter @param {unknown} value @param {Options} options @returns {string | undefined} */
function substitute(letter, value, options) {
  const type = typeof value;
  switch (letter) {
    case 's':
      if (type === 'number' || type === 'bigint') return showNumber(/** @type {number} */ (value), options);
      if (type !== 'object' || value === null) return String(value);
      return require('internal/util/format_objects').objectAsString(/** @type {object} */ (value), options);
    case 'd':
      return type === 'symbol'
        ? 'NaN'
        : showNumber(type === 'bigint' ? /** @type {bigint} */ (value) : Number(value), options);
    case 'i':
      return type === 'symbol'
        ? 'NaN'
        : showNumber(
            // biome-ignore lint/correctness/useParseIntRadix: `%i` reads hexadecimal too
            type === 'bigint' ? /** @type {bigint} */ (value) : Number.parseInt(/** @type {string} */ (value)),
            options,
          );
    case 'f':
      return type === 'symbol' ? 'NaN' : showNumber(Number.parseFloat(/** @type {string} */ (value)), options);
    case 'j':
      return require('internal/util/format_objects').asJson(value);
    case 'o':
      return show(value, { ...options, showHidden: true, showProxy: true, depth: 4 });
    case 'O':
      return show(value, options);
    case 'c':
      return '';
    default:
      return undefined;
  }
}

/** @param {Options} options for `inspect` @param {unknown[]} values */
function formatValues(options, values) {
  const first = values[0];
  if (values.length === 0) return '';
  let text = '';
  let used = 1;
  if (typeof first !== 'string') {
    text = show(first, options);
  } else {
    if (values.length === 1) return first;
    let copied = 0;
    for (let at = first.indexOf('%'); at !== -1 && at < first.length - 1; at = first.indexOf('%', at + 2)) {
      const letter = first[at + 1];
      const piece = letter === '%' ? '%' : used < values.length ? substitute(letter, values[used], options) : undefined;
      if (piece === undefined) continue;
      if (letter !== '%') used++;
      text += first.slice(copied, at) + piece;
      copied = at + 2;
    }
    text += first.slice(copied);
  }
  for (; used < values.length; used++) {
    text += ` ${typeof values[used] === 'string' ? values[used] : show(values[used], options)}`;
  }
  return text;
}

/** @param {...unknown} values */
function format(...values) {
  return formatValues(undefined, values);
}

/** @param {Options} options @param {...unknown} values */
function formatWithOptions(options, ...values) {
  void require('internal/validators').validateObject(options, 'inspectOptions', { allowArray: true });
  return formatValues(options, values);
}

module.exports = { format, formatValues, formatWithOptions };
