import { ENCODINGS, type Encoding } from '../runtime/bytes/encodings.ts';
import { type GuestValue, t } from '../runtime/core/codecs.ts';
import { hostText } from '../runtime/platform/native.ts';
import { isWide } from '../runtime/values/code-units.ts';
import { type Env, op } from './env.ts';
import { fromUtf8, toUtf8, without } from './text.ts';

const encoding = t.oneOf(...ENCODINGS);

/** A search may compare the whole needle at every position. This many comparisons take a few milliseconds. */
const COMPARISONS_PER_SLICE = 2 ** 23;
/** Below this many bytes, looking at them first costs more than it saves. */
const LONG_TEXT = 256;
const VERY_LONG_TEXT = 1 << 22;
const ASCII_WHITESPACE = /[\t\n\f\r ]+/g;
const CHARACTERS_PER_BYTE: Partial<Record<Encoding, number>> = { hex: 2, base64: 4 / 3, base64url: 4 / 3 };

/** The nearest match at or beyond `from` whose position is a multiple of `alignment`. */
function search(env: Env, haystack: Uint8Array, needle: Uint8Array, from: number, back: boolean, alignment: number) {
  const last = haystack.length - needle.length;
  const stride = Math.ceil(COMPARISONS_PER_SLICE / needle.length);
  for (let next = back ? Math.min(from, last) : from; next >= 0 && next <= last; env.budget.checkTime()) {
    const low = back ? Math.max(0, next - stride) : next;
    const high = back ? next : Math.min(last, next + stride);
    const found = hostText.indexOf(haystack.subarray(low, high + needle.length), needle, back);
    if (found < 0) next = back ? low - 1 : high + 1;
    else if ((low + found) % alignment === 0) return low + found;
    else next = low + found + (back ? -1 : 1);
  }
  return -1;
}

/** The bytes of base64 that has only its own digits and padding. The host's decoder skips the rest, and so comes out short. */
function strictBase64(text: string): Uint8Array | undefined {
  const padding = text.length % 4 !== 0 ? 0 : text.endsWith('==') ? 2 : Number(text.endsWith('='));
  const digits = text.length - padding;
  if (digits % 4 === 1 || text.includes('-') || text.includes('_') || isWide(text)) return undefined;
  const bytes = hostText.encode(text, 'base64');
  return bytes.length === Math.floor((digits * 3) / 4) ? bytes : undefined;
}

/** The forgiving base64 of the HTML standard. A number says which of its rules the text breaks. */
function decodeBase64(env: Env, text: string): GuestValue | number {
  env.budget.require(text.length * 1.5);
  const bytes = strictBase64(text) ?? strictBase64(without(env.budget, text, ASCII_WHITESPACE));
  if (bytes !== undefined) return env.engine.reflection.stringOf(bytes, false);
  return /[^A-Za-z0-9+/\t\n\f\r ]/.test(text) ? 0 : 1;
}

/** Where the engine's form of a string is the bytes themselves, or a quick step from them, no host string is needed. */
function decode(env: Env, bytes: Uint8Array, as: Encoding): GuestValue | string {
  const { reflection } = env.engine;
  env.budget.require(bytes.length * (CHARACTERS_PER_BYTE[as] ?? 0.5));
  if (as === 'latin1' || as === 'utf16le') return reflection.stringOf(bytes, as === 'utf16le');
  if (bytes.length < LONG_TEXT || as in CHARACTERS_PER_BYTE) return hostText.decode(bytes, as);
  if (hostText.isAscii(bytes)) return reflection.stringOf(bytes, false);
  if (as === 'ascii') return hostText.decode(bytes, as);
  if (hostText.isUtf8(bytes)) return reflection.stringOf(hostText.transcode(bytes, 'utf8', 'utf16le'), true);
  return fromUtf8(env.budget, bytes);
}

function encode(env: Env, text: GuestValue, as: Encoding): Uint8Array {
  const { bytes, isWide: wide } = env.engine.compiler.viewText(text);
  if (wide ? as === 'utf16le' : as === 'latin1' || as === 'ascii' || (as === 'utf8' && hostText.isAscii(bytes)))
    return bytes;
  const copy = hostText.decode(bytes, wide ? 'utf16le' : 'latin1');
  if (as === 'utf8' && copy.length > VERY_LONG_TEXT) return toUtf8(env.budget, copy);
  if (copy.length * 3 > env.budget.availableBytes) env.budget.require(hostText.byteLength(copy, as));
  return hostText.encode(copy, as);
}

const asBytes = (value: string | Uint8Array, as: Encoding): Uint8Array =>
  typeof value === 'string' ? hostText.encode(value, as) : value;

export const buffer = {
  byteLength: op.pure([t.string, encoding], t.uint32, (_, text, as) => hostText.byteLength(text, as)),
  encode: op.guest([t.guest, encoding], t.bytes, encode),
  decode: op.guest(
    [t.bytes, encoding, t.uint32, t.uint32],
    t.guest,
    (env, bytes, as, start, end) =>
      decode(env, start === 0 && end === bytes.length ? bytes : bytes.subarray(start, end), as) as GuestValue,
  ),
  write: op
    .pure([t.bytes, t.string, encoding, t.uint32, t.uint32], t.uint32, (_, target, text, as, offset, length) =>
      hostText.write(target, text, as, offset, length),
    )
    .fills(0),
  /** Returns false if the pattern comes to no bytes. */
  fill: op
    .pure([t.bytes, t.stringOrBytes, encoding, t.uint32, t.uint32], t.boolean, (_, target, value, as, start, end) => {
      const pattern = asBytes(value, as);
      // A pattern that overlaps the target must be read before any of it is overwritten.
      if (pattern.length > 0)
        hostText.fill(target.subarray(start, end), Uint8Array.from(pattern.subarray(0, end - start)));
      return pattern.length > 0;
    })
    .fills(0),
  compare: op.pure([t.bytes, t.bytes], t.int32, (_, a, b) => hostText.compare(a, b)),
  /** A negative `offset` counts from the end. */
  indexOf: op.pure(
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
  swap: op.pure([t.bytes, t.oneOf(16, 32, 64)], t.void, (_, bytes, bits) => hostText.swap(bytes, bits)).fills(0),
  isUtf8: op.pure([t.bytes], t.boolean, (_, bytes) => hostText.isUtf8(bytes)),
  isAscii: op.pure([t.bytes], t.boolean, (_, bytes) => hostText.isAscii(bytes)),
  transcode: op.pure([t.bytes, encoding, encoding], t.bytes, (env, bytes, from, to) => {
    env.budget.require(bytes.length * 2);
    return hostText.transcode(bytes, from, to);
  }),
  atob: op.guest([t.string], t.guest, (env, text) => decodeBase64(env, text) as GuestValue),
  /** Undefined if the text has a character beyond Latin-1. */
  btoa: op.pure([t.string], t.optional(t.string), (env, text) => {
    env.budget.require(text.length * 2);
    return isWide(text) ? undefined : hostText.decode(hostText.encode(text, 'latin1'), 'base64');
  }),
};
