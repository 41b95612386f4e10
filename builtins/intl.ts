/**
 * Intl on the host's own. A guest names a formatter by its kind and the JSON of its constructor's arguments, so it
 * holds nothing of the host's, and its snapshots stay whole.
 */
import { t } from '../runtime/core/codecs.ts';
import { codedError, unsupported } from '../runtime/core/errors.ts';
import { discard, FORMATTER_BYTES } from '../runtime/core/native-memory.ts';
import { affordPass } from './afford.ts';
import { type Env, op } from './env.ts';

const KINDS = [
  'Collator',
  'DateTimeFormat',
  'DisplayNames',
  'DurationFormat',
  'ListFormat',
  'Locale',
  'NumberFormat',
  'PluralRules',
  'RelativeTimeFormat',
  'Segmenter',
] as const;
type Kind = (typeof KINDS)[number];

const METHODS = [
  'format',
  'formatRange',
  'formatRangeToParts',
  'formatToParts',
  'of',
  'resolvedOptions',
  'select',
  'selectRange',
] as const;
const LOCALE_FIELDS =
  'baseName calendar caseFirst collation firstDayOfWeek hourCycle language numberingSystem numeric region script'.split(
    ' ',
  );
const LOCALE_INFO = [
  'Calendars',
  'Collations',
  'HourCycles',
  'NumberingSystems',
  'TextInfo',
  'TimeZones',
  'WeekInfo',
] as const;

const FALLBACK_LOCALE = 'en-US';
const MAX_CACHED = 256;
const MAX_KEY_LENGTH = 8192;
const MAX_TEXT_LENGTH = 1 << 20;
const MAX_BIGINT_BITS = 1 << 16;
const MAX_LIST_ITEMS = 10_000;
/** ICU sorts each run of combining marks in quadratic time. This many steps take a few dozen milliseconds. */
const MAX_MARK_STEPS = 2 ** 24;
const NS_PER_CHARACTER = 20;

const kind = t.oneOf(...KINDS);
const tooLarge = (what: string, limit: number) =>
  codedError(RangeError, 'ERR_OUT_OF_RANGE', `Intl takes at most ${limit} ${what}`);

function checkLength(text: string, limit: number): string {
  if (text.length > limit) throw tooLarge('characters here', limit);
  return text;
}

/** A locale that the host has no data for would fall back to the host's own, which only a trusted guest may learn. */
const withFallback = (env: Env, locales: string[]): string[] =>
  env.grants.system ? locales : [...locales, FALLBACK_LOCALE];

const localesIn = (key: string): string[] => t.array(t.string).parse(JSON.parse(checkLength(key, MAX_KEY_LENGTH)));

function constructorOf(name: Kind): any {
  const Class = (Intl as Record<string, unknown>)[name];
  if (Class === undefined) throw unsupported(`Intl.${name} on this host's version of Node`);
  return Class;
}

function create(env: Env, name: Kind, key: string): any {
  const [given, options = {}] = JSON.parse(checkLength(key, MAX_KEY_LENGTH));
  const locales = t.array(t.string).parse(given);
  if (name === 'Locale') return new Intl.Locale(locales[0] as string, options);
  return new (constructorOf(name))(withFallback(env, locales), { timeZone: env.launch.timeZone, ...options });
}

/** Formatters never change, so the guests of a thread can share them. The oldest makes way for a new one. */
const cache = new Map<string, object>();
let latest = {
  name: '',
  key: '',
  isTrusted: false,
  timeZone: undefined as string | undefined,
  formatter: undefined as any,
};

function formatterFor(env: Env, name: Kind, key: string): any {
  const { timeZone } = env.launch;
  const isTrusted = env.grants.system;
  if (latest.key === key && latest.name === name && latest.isTrusted === isTrusted && latest.timeZone === timeZone) {
    return latest.formatter;
  }
  const id = `${name} ${isTrusted} ${timeZone} ${key}`;
  const formatter = cache.get(id) ?? create(env, name, key);
  cache.set(id, formatter);
  if (cache.size > MAX_CACHED) {
    const [oldestId, oldest] = cache.entries().next().value as [string, object];
    cache.delete(oldestId);
    discard(oldest, FORMATTER_BYTES);
  }
  latest = { name, key, isTrusted, timeZone, formatter };
  return formatter;
}

function checkedArgument(name: Kind, value: unknown): unknown {
  if (name === 'ListFormat' && value !== undefined) {
    const items = t.array(t.string).parse(value);
    if (items.length > MAX_LIST_ITEMS) throw tooLarge('items in a list', MAX_LIST_ITEMS);
    checkLength(items.join(''), MAX_TEXT_LENGTH);
    return items;
  }
  if (name === 'DurationFormat' && value !== undefined) return t.dictionary(t.number).parse(value);
  if (typeof value === 'object' && value !== null) return t.number.parse(value);
  if (typeof value === 'bigint' && BigInt.asIntN(MAX_BIGINT_BITS, value) !== value)
    throw tooLarge('bits in a BigInt', MAX_BIGINT_BITS);
  if (typeof value !== 'string') return value;
  checkLength(value, MAX_KEY_LENGTH);
  // Some hosts would write out every digit of '1e999999999'.
  const isBeyondNumbers = name === 'NumberFormat' && [0, Infinity].includes(Math.abs(Number(value)));
  return isBeyondNumbers ? Number(value) : value;
}

function affordText(env: Env, text: string): string {
  if (text.length ** 2 <= MAX_MARK_STEPS) return text;
  affordPass(env.budget, text.length, NS_PER_CHARACTER);
  let steps = 0;
  for (const [run] of text.matchAll(/\p{M}{16,4097}/gu)) {
    steps += run.length ** 2;
    if (steps > MAX_MARK_STEPS) throw tooLarge('combining marks in a row', Math.sqrt(MAX_MARK_STEPS));
  }
  return text;
}

export const intl = {
  /** Throws what the constructor would. */
  check: op.reads([kind, t.string], t.void, (env, name, key) => void formatterFor(env, name, key)),
  call: op.reads([kind, t.string, t.oneOf(...METHODS), t.data(), t.data()], t.data(), (env, name, key, method, a, b) =>
    formatterFor(env, name, key)[method](checkedArgument(name, a), checkedArgument(name, b)),
  ),
  compare: op.reads([t.string, t.string, t.string], t.int32, (env, key, a, b) =>
    formatterFor(env, 'Collator', key).compare(affordText(env, a), affordText(env, b)),
  ),
  /** Where each segment ends, negated if it is like a word. */
  segment: op.reads([t.string, t.string], t.array(t.int32), (env, key, text) => {
    const segmenter: Intl.Segmenter = formatterFor(env, 'Segmenter', key);
    const ends = [];
    for (const { index, segment, isWordLike } of segmenter.segment(
      affordText(env, checkLength(text, MAX_TEXT_LENGTH)),
    )) {
      ends.push((index + segment.length) * (isWordLike ? -1 : 1));
      env.budget.checkTime();
    }
    return ends;
  }),
  changeCase: op.reads([t.string, t.string, t.boolean], t.string, (env, key, text, toUpper) => {
    const locales = withFallback(env, localesIn(key));
    env.budget.require(text.length * 6);
    return toUpper
      ? affordText(env, text).toLocaleUpperCase(locales)
      : affordText(env, text).toLocaleLowerCase(locales);
  }),

  localeMembers: op.pure([], t.data<{ fields: string[]; topics: typeof LOCALE_INFO }>(), () => ({
    fields: LOCALE_FIELDS,
    topics: LOCALE_INFO,
  })),
  locale: op.reads([t.string, t.optional(t.oneOf('maximize', 'minimize'))], t.data(), (env, key, change) => {
    const given = formatterFor(env, 'Locale', key);
    const locale = change ? given[change]() : given;
    return { tag: `${locale}`, ...Object.fromEntries(LOCALE_FIELDS.map((field) => [field, locale[field]])) };
  }),
  /** Older hosts have a property in place of each method. */
  localeInfo: op.reads([t.string, t.oneOf(...LOCALE_INFO)], t.data(), (env, key, topic) => {
    const locale = formatterFor(env, 'Locale', key);
    return locale[`get${topic}`]?.() ?? locale[topic.replace(/./, (initial) => initial.toLowerCase())];
  }),
  canonicalLocales: op.reads([t.string], t.array(t.string), (_, key) => Intl.getCanonicalLocales(localesIn(key))),
  supportedLocales: op.reads([kind, t.string, t.optional(t.string)], t.array(t.string), (_, name, key, localeMatcher) =>
    constructorOf(name).supportedLocalesOf(localesIn(key), {
      localeMatcher: localeMatcher && checkLength(localeMatcher, MAX_KEY_LENGTH),
    }),
  ),
  supportedValues: op.reads([t.string], t.array(t.string), (_, topic) =>
    Intl.supportedValuesOf(checkLength(topic, MAX_KEY_LENGTH) as 'unit'),
  ),
};
