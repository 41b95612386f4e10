// The Intl object. Arguments become plain values here, and the host does the rest.

const { DURATION_UNITS, localesKey } = require('internal/intl/keys');
const { Locale } = require('internal/intl/locale');
const { defineService } = require('internal/intl/service');
const { defineMembers } = require('internal/language/members');
const { toPrimitive } = require('internal/language/primitive');

/** @typedef {import('internal/intl/service').Kind} Kind */
/** @typedef {(value: unknown) => unknown} Convert */

const binding = internalBinding('intl');

/** @type {Convert} */
const toNumber = (value) => +(/** @type {number} */ (value));
/** @type {Convert} */
const toText = (value) => `${value}`;
/** @type {Convert} */
const toTime = (value) => (value === undefined ? Date.now() : +(/** @type {number} */ (value)));

/** A string or a BigInt keeps digits that a number would lose. @type {Convert} */
function toExactNumber(value) {
  const primitive = toPrimitive(value, 'number');
  return typeof primitive === 'string' || typeof primitive === 'bigint'
    ? primitive
    : +(/** @type {number} */ (primitive));
}

/** @type {Convert} */
function toTextList(iterable = []) {
  const items = [];
  for (const item of /** @type {Iterable<unknown>} */ (iterable)) {
    if (typeof item !== 'string') throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
    items.push(item);
  }
  return items;
}

/** @type {Convert} */
function toDuration(duration) {
  if (Object(duration) !== duration)
    throw new (typeof duration === 'string' ? RangeError : TypeError)('Invalid duration');
  const given = DURATION_UNITS.filter((unit) => /** @type {Record<string, number>} */ (duration)[unit] !== undefined);
  return Object.fromEntries(given.map((unit) => [unit, +(/** @type {Record<string, number>} */ (duration)[unit])]));
}

/**
 * A service whose methods are the host's.
 * @param {Kind} kind
 * @param {Record<string, Convert[]>} signatures how each method converts its arguments
 * @param {string} [boundName]
 */
function relay(kind, signatures, boundName) {
  /** @type {Parameters<typeof defineService>[1]} */
  const methods = {};
  for (const [name, [first, second]] of Object.entries(signatures)) {
    const call = (/** @type {string} */ key, /** @type {unknown} */ a, /** @type {unknown} */ b) =>
      binding.call(kind, key, /** @type {Parameters<typeof binding.call>[2]} */ (name), a, b);
    if (second === undefined) methods[name] = (key, a) => call(key, first(a), undefined);
    else
      methods[name] = (key, a, b) =>
        // The ends of a range have no default, and the host says so.
        name.includes('Range') && (a === undefined || b === undefined)
          ? call(key, undefined, undefined)
          : call(key, first(a), second(b));
  }
  return defineService(kind, methods, boundName);
}

/** @param {Convert[]} signature */
const formats = (...signature) => ({ format: signature, formatToParts: signature });

/** @param {Convert} convert */
function formatsRanges(convert) {
  const range = [convert, convert];
  return { ...formats(convert), formatRange: range, formatRangeToParts: range };
}

const intl = defineMembers(
  {},
  {
    getCanonicalLocales: (/** @type {unknown} */ locales) => binding.canonicalLocales(localesKey(locales)),
    supportedValuesOf: (/** @type {unknown} */ topic) => binding.supportedValues(`${topic}`),
    DateTimeFormat: relay('DateTimeFormat', formatsRanges(toTime), 'format'),
    NumberFormat: relay('NumberFormat', formatsRanges(toExactNumber), 'format'),
    Collator: defineService('Collator', { compare: (key, a, b) => binding.compare(key, `${a}`, `${b}`) }, 'compare'),
    PluralRules: relay('PluralRules', { select: [toNumber], selectRange: [toNumber, toNumber] }),
    RelativeTimeFormat: relay('RelativeTimeFormat', formats(toNumber, toText)),
    ListFormat: relay('ListFormat', formats(toTextList)),
    Locale,
    DisplayNames: relay('DisplayNames', { of: [toText] }),
    Segmenter: defineService('Segmenter', {
      segment: (key, text) => new (require('internal/intl/segments').Segments)(key, `${text}`),
    }),
    DurationFormat: relay('DurationFormat', formats(toDuration)),
    [Symbol.toStringTag]: 'Intl',
  },
);

module.exports = { Intl: intl };
