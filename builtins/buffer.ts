import * as native from '#platform/encoding';
import { t } from '../runtime/core/codecs.ts';
import { ENCODINGS, type Encoding } from '../runtime/core/encodings.ts';
import { type Env, op } from './env.ts';

const encoding = t.oneOf(...ENCODINGS);

/** A search may compare the whole needle at every position. This many comparisons take a few milliseconds. */
const COMPARISONS_PER_SLICE = 2 ** 23;
const ASCII_WHITESPACE = /[\t\n\f\r ]+/g;
const CHARACTERS_PER_BYTE: Partial<Record<Encoding, number>> = { hex: 2, base64: 4 / 3, base64url: 4 / 3 };

/** The nearest match at or beyond `from` whose position is a multiple of `alignment`. */
function search(env: Env, haystack: Uint8Array, needle: Uint8Array, from: number, back: boolean, alignment: number) {
  const last = haystack.length - needle.length;
  const stride = Math.ceil(COMPARISONS_PER_SLICE / needle.length);
  for (let next = back ? Math.min(from, last) : from; next >= 0 && next <= last; env.budget.checkTime()) {
    const low = back ? Math.max(0, next - stride) : next;
    const high = back ? next : Math.min(last, next + stride);
    const found = native.indexOf(haystack.subarray(low, high + needle.length), needle, back);
    if (found < 0) next = back ? low - 1 : high + 1;
    else if ((low + found) % alignment === 0) return low + found;
    else next = low + found + (back ? -1 : 1);
  }
  return -1;
}

/** The forgiving base64 of the HTML standard. A number says which of its rules the text breaks. */
function decodeBase64(text: string): string | number {
  const compact = text.replace(ASCII_WHITESPACE, '');
  const padding = compact.length % 4 !== 0 ? 0 : compact.endsWith('==') ? 2 : Number(compact.endsWith('='));
  const digits = compact.slice(0, compact.length - padding);
  if (/[^A-Za-z0-9+/]/.test(digits)) return 0;
  return digits.length % 4 === 1 ? 1 : native.decode(native.encode(digits, 'base64'), 'latin1');
}

const asBytes = (value: string | Uint8Array, as: Encoding): Uint8Array =>
  typeof value === 'string' ? native.encode(value, as) : value;

export const buffer = {
  byteLength: op([t.string, encoding], t.uint32, (_, text, as) => native.byteLength(text, as)),
  encode: op([t.string, encoding], t.bytes, (_, text, as) => native.encode(text, as)),
  decode: op([t.bytes, encoding, t.uint32, t.uint32], t.string, (env, bytes, as, start, end) => {
    env.budget.require((Math.min(end, bytes.length) - start) * (CHARACTERS_PER_BYTE[as] ?? 0.5));
    return native.decode(bytes, as, start, end);
  }),
  write: op([t.bytes, t.string, encoding, t.uint32, t.uint32], t.uint32, (_, target, text, as, offset, length) =>
    native.write(target, text, as, offset, length),
  ),
  /** Returns false if the pattern comes to no bytes. */
  fill: op([t.bytes, t.stringOrBytes, encoding, t.uint32, t.uint32], t.boolean, (_, target, value, as, start, end) => {
    const pattern = asBytes(value, as);
    // A pattern that overlaps the target must be read before any of it is overwritten.
    if (pattern.length > 0) native.fill(target.subarray(start, end), Uint8Array.from(pattern.subarray(0, end - start)));
    return pattern.length > 0;
  }),
  compare: op([t.bytes, t.bytes], t.int32, (_, a, b) => native.compare(a, b)),
  /** A negative `offset` counts from the end. */
  indexOf: op(
    [t.bytes, t.stringOrBytes, encoding, t.number, t.boolean],
    t.int32,
    (env, haystack, value, as, offset, back) => {
      const alignment = as === 'utf16le' ? 2 : 1;
      const needle = asBytes(value, as);
      const from = Math.min(
        haystack.length,
        Math.max(-1, Math.trunc(offset < 0 ? offset + haystack.length : offset) || 0),
      );
      if (needle.length === 0) return Math.max(0, from);
      const units = needle.subarray(0, needle.length - (needle.length % alignment));
      if (units.length === 0 || (back ? from < 0 : from + needle.length > haystack.length)) return -1;
      return search(env, haystack, units, Math.max(0, from - (from % alignment)), back, alignment);
    },
  ),
  swap: op([t.bytes, t.oneOf(16, 32, 64)], t.void, (_, bytes, bits) => native.swap(bytes, bits)),
  isUtf8: op([t.bytes], t.boolean, (_, bytes) => native.isUtf8(bytes)),
  isAscii: op([t.bytes], t.boolean, (_, bytes) => native.isAscii(bytes)),
  transcode: op([t.bytes, encoding, encoding], t.bytes, (env, bytes, from, to) => {
    env.budget.require(bytes.length * 2);
    return native.transcode(bytes, from, to);
  }),
  atob: op([t.string], t.data<string | number>(), (_, text) => decodeBase64(text)),
  /** Undefined if the text has a character beyond Latin-1. */
  btoa: op([t.string], t.optional(t.string), (_, text) =>
    /[^\0-\xff]/.test(text) ? undefined : native.decode(native.encode(text, 'latin1'), 'base64'),
  ),
};
