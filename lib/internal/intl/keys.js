// The host knows a formatter by the JSON of its locales and options. This file writes that key.

const DURATION_UNITS = 'years months weeks days hours minutes seconds milliseconds microseconds nanoseconds'.split(' ');
const DIGITS = `minimumIntegerDigits minimumFractionDigits maximumFractionDigits minimumSignificantDigits
  maximumSignificantDigits roundingIncrement roundingMode roundingPriority trailingZeroDisplay`;

/** The options of each constructor, in the order in which it reads them. */
const OPTIONS = {
  Collator: 'usage localeMatcher collation numeric caseFirst sensitivity ignorePunctuation',
  DateTimeFormat: `localeMatcher calendar numberingSystem hour12 hourCycle timeZone weekday era year month day dayPeriod
    hour minute second fractionalSecondDigits timeZoneName formatMatcher dateStyle timeStyle`,
  DisplayNames: 'localeMatcher style type fallback languageDisplay',
  DurationFormat: `localeMatcher numberingSystem style ${DURATION_UNITS.map((unit) => `${unit} ${unit}Display`).join(' ')}
    fractionalDigits`,
  ListFormat: 'localeMatcher type style',
  Locale: 'language script region calendar collation firstDayOfWeek hourCycle caseFirst numeric numberingSystem',
  NumberFormat: `localeMatcher numberingSystem style currency currencyDisplay currencySign unit unitDisplay notation
    ${DIGITS} compactDisplay useGrouping signDisplay`,
  PluralRules: `localeMatcher type ${DIGITS}`,
  RelativeTimeFormat: 'localeMatcher numberingSystem style numeric',
  Segmenter: 'localeMatcher granularity',
};
/** @typedef {keyof typeof OPTIONS} Kind */

/** @type {Partial<Record<Kind, string[]>>} */
const optionNames = Object.create(null);
/** The older constructors make an object of a primitive that is given as options. */
const NEED_AN_OBJECT = ['DisplayNames', 'DurationFormat', 'ListFormat', 'Segmenter'];

/** The tag of each Intl.Locale. @type {WeakMap<object, string>} */
const localeTags = new WeakMap();

/** @param {unknown} locales */
function localesKey(locales) {
  if (locales === undefined) return '[]';
  if (typeof locales === 'string') return `[${JSON.stringify(locales)}]`;
  if (locales === null) throw new TypeError('Incorrect locale information provided');
  let tags = '';
  Array.prototype.forEach.call(localeTags.has(locales) ? [locales] : locales, (/** @type {unknown} */ locale) => {
    if (typeof locale !== 'string' && Object(locale) !== locale)
      throw new TypeError('Language ID should be string or object.');
    tags += `${tags && ','}${JSON.stringify(localeTags.get(/** @type {object} */ (locale)) ?? `${locale}`)}`;
  });
  return `[${tags}]`;
}

/** @param {Kind} kind @param {string} name @param {unknown} value */
function valueKey(kind, name, value) {
  const isSwitch =
    name === 'hour12' || name === 'ignorePunctuation' || (name === 'numeric' && kind !== 'RelativeTimeFormat');
  if (isSwitch || (name === 'useGrouping' && (value === true || !value))) return `${Boolean(value)}`;
  const isNumber = name.endsWith('Digits') || name === 'roundingIncrement';
  return JSON.stringify(`${isNumber ? +(/** @type {number} */ (value)) : value}`);
}

/**
 * @param {Kind} kind
 * @param {unknown} locales
 * @param {unknown} [options]
 * @param {string} [extra] more options, as the members of a JSON object
 */
function keyOf(kind, locales, options, extra = '') {
  const tags = localesKey(locales);
  let members = extra;
  if (options !== undefined) {
    if (options === null) throw new TypeError('Cannot convert undefined or null to object');
    if (Object(options) !== options && NEED_AN_OBJECT.includes(kind))
      throw new TypeError('Incorrect options information provided');
    optionNames[kind] ??= OPTIONS[kind].split(/\s+/);
    for (const name of optionNames[kind]) {
      const value = /** @type {Fields} */ (options)[name];
      if (value !== undefined) members += `${members && ','}"${name}":${valueKey(kind, name, value)}`;
    }
  }
  return `[${tags},{${members}}]`;
}

module.exports = { DURATION_UNITS, keyOf, localeTags, localesKey };
