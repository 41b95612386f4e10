// The Intl object. Arguments become plain values here, and the host does the rest.

const { DURATION_UNITS, localesKey } = require('internal/intl/keys');
const { Locale } = require('internal/intl/locale');
const { defineService } = require('internal/intl/service');
const { defineMembers } = require('internal/language/members');

/** @typedef {import('internal/intl/service').Kind} Kind */
/** @typedef {(value: any) => unknown} Convert */

const binding = internalBinding('intl');

/** @type {Convert} */
const toNumber = (value) => +value;
/** @type {Convert} */
const toText = (value) => `${value}`;
/** @type {Convert} */
const toTime = (value) => (value === undefined ? Date.now() : +value);
/** The ends of a range have no default, and the host says so. @param {Convert} convert @returns {Convert} */
const ifGiven = (convert) => (value) => (value === undefined ? value : convert(value));

/** A string or a BigInt keeps digits that a number would lose. @type {Convert} */
function toExactNumber(value) {
  const primitive = Object(value) === value ? value.valueOf() : value;
  if (Object(primitive) === primitive) return `${primitive}`;
  return typeof primitive === 'string' || typeof primitive === 'bigint' ? primitive : +primitive;
}

/** @type {Convert} */
function toTextList(iterable = []) {
  const items = [...iterable];
  for (const item of items) {
    if (typeof item !== 'string') throw new TypeError(`Iterable yielded ${String(item)} which is not a string`);
  }
  return items;
}

/** @type {Convert} */
function toDuration(duration) {
  if (Object(duration) !== duration)
    throw new (typeof duration === 'string' ? RangeError : TypeError)('Invalid duration');
  const given = DURATION_UNITS.filter((unit) => duration[unit] !== undefined);
  return Object.fromEntries(given.map((unit) => [unit, +duration[unit]]));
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
    methods[name] = (key, a, b) => binding.call(kind, key, /** @type {any} */ (name), first(a), second?.(b));
  }
  return defineService(kind, methods, boundName);
}

/** @param {Convert[]} signature */
const formats = (...signature) => ({ format: signature, formatToParts: signature });

/** @param {Convert} convert */
function formatsRanges(convert) {
  const range = [ifGiven(convert), ifGiven(convert)];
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
    PluralRules: relay('PluralRules', { select: [toNumber], selectRange: [ifGiven(toNumber), ifGiven(toNumber)] }),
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
