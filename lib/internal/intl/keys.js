// The host knows a formatter by the JSON of its locales and options. This file writes that key.

const OPTION_NAMES = new Set(
  `calendar caseFirst collation compactDisplay currency currencyDisplay currencySign dateStyle day dayPeriod era fallback
  firstDayOfWeek formatMatcher fractionalDigits fractionalSecondDigits granularity hour hour12 hourCycle
  ignorePunctuation language languageDisplay localeMatcher maximumFractionDigits maximumSignificantDigits
  minimumFractionDigits minimumIntegerDigits minimumSignificantDigits minute month notation numberingSystem numeric
  region roundingIncrement roundingMode roundingPriority script second sensitivity signDisplay style timeStyle timeZone
  timeZoneName trailingZeroDisplay type unit unitDisplay usage useGrouping weekday year`.split(/\s+/),
);
const DURATION_UNITS = 'years months weeks days hours minutes seconds milliseconds microseconds nanoseconds'.split(' ');
for (const unit of DURATION_UNITS) OPTION_NAMES.add(unit).add(`${unit}Display`);

/** The tag of each Intl.Locale. @type {WeakMap<object, string>} */
const localeTags = new WeakMap();

/** @param {any} locales */
function localesKey(locales) {
  if (locales === undefined) return '[]';
  if (typeof locales === 'string') return `[${JSON.stringify(locales)}]`;
  if (locales === null) throw new TypeError('Incorrect locale information provided');
  /** @type {string[]} */
  const tags = [];
  Array.prototype.forEach.call(localeTags.has(locales) ? [locales] : locales, (/** @type {any} */ locale) => {
    if (typeof locale !== 'string' && Object(locale) !== locale)
      throw new TypeError('Language ID should be string or object.');
    tags.push(localeTags.get(locale) ?? `${locale}`);
  });
  return JSON.stringify(tags);
}

/** @param {any} value */
function valueKey(value) {
  const isLiteral = typeof value === 'boolean' || value === null || Number.isFinite(value);
  return isLiteral ? `${value}` : JSON.stringify(`${value}`);
}

/**
 * @param {unknown} locales
 * @param {any} [options]
 * @param {string} [extra] more options, as the members of a JSON object
 */
function keyOf(locales, options, extra = '') {
  if (options === null) throw new TypeError('Cannot convert undefined or null to object');
  let members = extra;
  for (const name in options) {
    const value = OPTION_NAMES.has(name) ? options[name] : undefined;
    if (value !== undefined) members += `${members && ','}"${name}":${valueKey(value)}`;
  }
  return `[${localesKey(locales)},{${members}}]`;
}

module.exports = { DURATION_UNITS, keyOf, localeTags, localesKey };
