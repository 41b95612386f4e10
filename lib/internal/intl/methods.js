// `localeCompare` and the `toLocale*` methods, each with its receiver as the first argument.

const { keyOf, localesKey } = require('internal/intl/keys');

const { call, changeCase, compare } = internalBinding('intl');

/** A sort asks for the same key at every comparison. @type {unknown} */
let latestLocale;
let latestKey = keyOf('Collator', undefined);

/** @param {'Collator' | 'NumberFormat'} kind @param {unknown} locales @param {unknown} options */
function quickKeyOf(kind, locales, options) {
  if (options !== undefined || typeof locales === 'object') return keyOf(kind, locales, options);
  if (locales !== latestLocale) [latestKey, latestLocale] = [keyOf(kind, locales), locales];
  return latestKey;
}

const DATE = {
  fields: ['weekday', 'year', 'month', 'day', 'dateStyle'],
  defaults: '"year":"numeric","month":"numeric","day":"numeric"',
};
const TIME = {
  fields: ['dayPeriod', 'hour', 'minute', 'second', 'fractionalSecondDigits', 'timeStyle'],
  defaults: '"hour":"numeric","minute":"numeric","second":"numeric"',
};
const BOTH = { fields: DATE.fields.concat(TIME.fields), defaults: `${DATE.defaults},${TIME.defaults}` };

/** @param {unknown} receiver @param {string} method */
function textOf(receiver, method) {
  if (receiver === undefined || receiver === null) {
    throw new TypeError(`String.prototype.${method} called on null or undefined`);
  }
  return `${receiver}`;
}

/** @param {typeof DATE} part @param {string} [refusedStyle] */
const dateFormatter =
  (part, refusedStyle) =>
  (/** @type {Date} */ date, /** @type {unknown} */ locales, /** @type {Options} */ options) => {
    const time = Date.prototype.getTime.call(date);
    if (Number.isNaN(time)) return 'Invalid Date';
    if (refusedStyle && options?.[refusedStyle] !== undefined) throw new TypeError(`Invalid option : ${refusedStyle}`);
    const isChosen = options !== undefined && part.fields.some((field) => options?.[field] !== undefined);
    return call(
      'DateTimeFormat',
      keyOf('DateTimeFormat', locales, options, isChosen ? '' : part.defaults),
      'format',
      time,
    );
  };

/** @param {() => unknown} unbox @returns {Method} */
const numberFormatter = (unbox) => (value, locales, options) => {
  return call('NumberFormat', quickKeyOf('NumberFormat', locales, options), 'format', unbox.call(value));
};

/** @type {Set<unknown>} */
const listsUnderWay = new Set();

/** @param {ArrayLike<unknown>} list @param {unknown} locales @param {unknown} options @param {number} length */
function formatList(list, locales, options, length) {
  if (listsUnderWay.has(list)) return '';
  listsUnderWay.add(list);
  try {
    const format = (/** @type {unknown} */ item) =>
      item === undefined || item === null
        ? ''
        : `${/** @type {{ toLocaleString: Callback }} */ (item).toLocaleString(locales, options)}`;
    return Array.from({ length }, (_, index) => format(list[index])).join(',');
  } finally {
    listsUnderWay.delete(list);
  }
}

/** @typedef {Handler} Method */

/** @type {Record<string, Record<string, Method>>} */
const methods = {
  String: {
    localeCompare: (text, other, locales, options) =>
      compare(
        quickKeyOf('Collator', locales, options),
        typeof text === 'string' ? text : textOf(text, 'localeCompare'),
        typeof other === 'string' ? other : `${other}`,
      ),
    toLocaleLowerCase: (text, locales) => changeCase(localesKey(locales), textOf(text, 'toLocaleLowerCase'), false),
    toLocaleUpperCase: (text, locales) => changeCase(localesKey(locales), textOf(text, 'toLocaleUpperCase'), true),
  },
  Number: { toLocaleString: numberFormatter(Number.prototype.valueOf) },
  BigInt: { toLocaleString: numberFormatter(BigInt.prototype.valueOf) },
  Date: {
    toLocaleString: dateFormatter(BOTH),
    toLocaleDateString: dateFormatter(DATE, 'timeStyle'),
    toLocaleTimeString: dateFormatter(TIME, 'dateStyle'),
  },
  Array: {
    /** @param {unknown[]} list @param {unknown} locales @param {unknown} options */
    toLocaleString: (list, locales, options) => formatList(list, locales, options, list.length),
  },
  TypedArray: {
    /** @param {unknown} array @param {unknown} locales @param {unknown} options */
    toLocaleString(array, locales, options) {
      // This throws for anything but a typed array whose buffer is whole, and ignores a `length` of the program's.
      const last = Uint8Array.prototype.findLastIndex.call(array, () => true);
      return formatList(/** @type {ArrayLike<unknown>} */ (array), locales, options, last + 1);
    },
  },
};

module.exports = { methods };
