/**
 * `Date.parse` as the host does it, legacy forms included, but in a guest's time zone. The host is only ever given text
 * that names a zone, so its own never shows.
 */
import { timeZoneOffset } from './time-zone.ts';

const MINUTE = 60_000;
const MAX_LENGTH = 1000;
const ISO =
  /^(?:\d{4}|[+-]\d{6})(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?)?(T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i;
/** A zone's name, or an offset where a sign cannot be the dash between the parts of a date. */
const ZONE =
  /(?<![a-z])(?:utc?|gmt|z|([ecmp])([sd])t)(?![a-z])|(?<=:\d+(?:\.\d+)?|[ap]m|utc?|gmt|z|[sd]t|\s)([+-])(\d{1,4})(?::(\d*))?/gi;
const HOURS_BEHIND: Record<string, number> = { e: 5, c: 6, m: 7, p: 8 };

/** Text in parentheses, which may nest, counts as a space, and a NUL as the end. */
function withoutComments(text: string): string {
  let depth = 0;
  return text.replace(/\0.*/s, '').replace(/[()]|[^()]+/g, (piece) => {
    if (piece === '(') depth++;
    if (depth === 0) return piece;
    if (piece === ')') depth--;
    return ' ';
  });
}

/** Minutes to add to get UTC, if the text says. */
function statedOffset(text: string): number | undefined {
  let offset: number | undefined;
  for (const { index, 1: region, 2: season, 3: sign, 4: digits = '', 5: minutes } of text.matchAll(ZONE)) {
    const before = text.slice(0, index);
    if (sign === undefined) {
      if (!/\d/.test(before)) continue;
      offset = region ? ((HOURS_BEHIND[region.toLowerCase()] as number) - Number(/d/i.test(season as string))) * 60 : 0;
    } else if (offset === 0 || /\d:/.test(before)) {
      const isPacked = minutes === undefined && digits.length > 2;
      const total = isPacked
        ? Number(digits.slice(0, -2)) * 60 + Number(digits.slice(-2))
        : +digits * 60 + +(minutes ?? 0);
      offset = sign === '+' ? -total : total;
    }
  }
  return offset;
}

export function parseDate(text: string, timeZone: string | undefined): number {
  if (text.length > MAX_LENGTH) return Number.NaN;
  const iso = ISO.exec(text);
  if (iso?.[2] !== undefined) return Date.parse(text);
  if (iso && iso[1] === undefined) return Date.parse(`${text}T00:00Z`);
  const plain = iso ? text : withoutComments(text);
  const wallClock = Date.parse(iso ? `${text}Z` : `${plain} UTC`);
  if (Number.isNaN(wallClock)) return wallClock;
  const offset = (iso ? undefined : statedOffset(plain)) ?? timeZoneOffset(timeZone, wallClock, true);
  return new Date(wallClock + offset * MINUTE).getTime();
}
