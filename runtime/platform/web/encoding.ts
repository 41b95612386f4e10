/** Bytes to and from text, and the other work of a Buffer, with Node's tolerance of bad input. */
import type { Encoding } from '../../bytes/encodings.ts';
import { codedError } from '../../core/errors.ts';
import { readCodeUnits, writeCodeUnits } from './text.ts';

const encoder = new TextEncoder();
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const strictUtf8 = new TextDecoder('utf-8', { fatal: true });
const HEX_DIGITS = encoder.encode('0123456789abcdef');

const latin1Of = (bytes: Uint8Array): string => readCodeUnits(bytes, 0, bytes.length, false);

function codeUnitsOf(text: string, wide: boolean): Uint8Array {
  const bytes = new Uint8Array(wide ? text.length * 2 : text.length);
  writeCodeUnits(bytes, 0, text, wide);
  return bytes;
}

/** Node reads only the low byte of each character as a digit. */
const narrowed = (text: string): string => (/[^\0-\xff]/.test(text) ? latin1Of(codeUnitsOf(text, false)) : text);

/** Either alphabet is read, up to the first padding. Other characters are skipped. */
function fromBase64(text: string): Uint8Array {
  const digits = (narrowed(text).split('=', 1)[0] as string)
    .replace(/[^\w+/-]+/g, '')
    .replaceAll('-', '+')
    .replaceAll('_', '/');
  return codeUnitsOf(atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits), false);
}

/** Reads up to the first pair that is not two digits. */
function fromHex(text: string): Uint8Array {
  const end = narrowed(text).search(/[^\da-f]|$/i);
  const digitAt = (place: number) => (text.charCodeAt(place) & 0xf) + (text.charCodeAt(place) & 0x40 ? 9 : 0);
  const bytes = new Uint8Array(end >> 1);
  for (let index = 0; index < bytes.length; index++) bytes[index] = digitAt(index * 2) * 16 + digitAt(index * 2 + 1);
  return bytes;
}

function toHex(bytes: Uint8Array): string {
  const digits = new Uint8Array(bytes.length * 2);
  for (let index = 0; index < bytes.length; index++) {
    digits[index * 2] = HEX_DIGITS[(bytes[index] as number) >> 4] as number;
    digits[index * 2 + 1] = HEX_DIGITS[(bytes[index] as number) & 0xf] as number;
  }
  return utf8.decode(digits);
}

export function byteLength(text: string, encoding: Encoding): number {
  if (encoding === 'utf8') return encoder.encode(text).length;
  if (encoding === 'hex') return text.length >> 1;
  if (!encoding.startsWith('base64')) return encoding === 'utf16le' ? text.length * 2 : text.length;
  return Math.floor(((text.length - (text.endsWith('==') ? 2 : Number(text.endsWith('=')))) * 3) / 4);
}

export function encode(text: string, encoding: Encoding): Uint8Array {
  if (encoding === 'utf8') return encoder.encode(text);
  if (encoding === 'hex') return fromHex(text);
  return encoding.startsWith('base64') ? fromBase64(text) : codeUnitsOf(text, encoding === 'utf16le');
}

export function decode(whole: Uint8Array, encoding: Encoding, start = 0, end = whole.length): string {
  const bytes = whole.subarray(start, end);
  switch (encoding) {
    case 'utf8':
      return utf8.decode(bytes);
    case 'latin1':
      return latin1Of(bytes);
    case 'ascii':
      return utf8.decode(bytes.map((byte) => byte & 0x7f));
    case 'utf16le':
      return readCodeUnits(bytes, 0, bytes.length >> 1, true);
    case 'hex':
      return toHex(bytes);
    case 'base64':
      return btoa(latin1Of(bytes));
    case 'base64url':
      return btoa(latin1Of(bytes)).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
  }
}

/** Writes as many whole characters as fit, and returns the number of bytes. */
export function write(target: Uint8Array, text: string, encoding: Encoding, offset: number, length: number): number {
  const room = target.subarray(offset, offset + length);
  if (encoding === 'utf8') return encoder.encodeInto(text, room).written;
  const bytes = encode(text, encoding).subarray(0, encoding === 'utf16le' ? room.length & ~1 : room.length);
  room.set(bytes);
  return bytes.length;
}

export function fill(target: Uint8Array, pattern: Uint8Array): void {
  target.set(pattern.subarray(0, target.length));
  for (let done = pattern.length; done > 0 && done < target.length; done *= 2) target.copyWithin(done, 0, done);
}

export function compare(a: Uint8Array, b: Uint8Array): number {
  const shorter = Math.min(a.length, b.length);
  let index = 0;
  while (index < shorter && a[index] === b[index]) index++;
  return Math.sign(index < shorter ? (a[index] as number) - (b[index] as number) : a.length - b.length);
}

export function indexOf(haystack: Uint8Array, needle: Uint8Array, backwards: boolean): number {
  const last = haystack.length - needle.length;
  for (let start = backwards ? last : 0; start >= 0 && start <= last; start += backwards ? -1 : 1) {
    let matched = 0;
    while (matched < needle.length && haystack[start + matched] === needle[matched]) matched++;
    if (matched === needle.length) return start;
  }
  return -1;
}

export function swap(bytes: Uint8Array, bits: 16 | 32 | 64): void {
  const size = bits / 8;
  if (bytes.length % size !== 0) {
    throw codedError(RangeError, 'ERR_INVALID_BUFFER_SIZE', `Buffer size must be a multiple of ${bits}-bits`);
  }
  const original = bytes.slice();
  for (let index = 0; index < bytes.length; index++) bytes[index] = original[index ^ (size - 1)] as number;
}

export function isUtf8(bytes: Uint8Array): boolean {
  try {
    strictUtf8.decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export const isAscii = (bytes: Uint8Array): boolean => bytes.every((byte) => byte < 0x80);

const UNWRITABLE: Partial<Record<Encoding, RegExp>> = { latin1: /[^\0-\xff]/gu, ascii: /[^\0-\x7f]/gu };

export function transcode(bytes: Uint8Array, from: Encoding, to: Encoding): Uint8Array {
  if ([from, to].some((encoding) => /^(hex|base64)/.test(encoding))) {
    throw codedError(Error, 'U_ILLEGAL_ARGUMENT_ERROR', 'Unable to transcode Buffer [U_ILLEGAL_ARGUMENT_ERROR]');
  }
  const text = decode(bytes, from === 'ascii' ? 'latin1' : from);
  const unwritable = UNWRITABLE[to];
  return encode(unwritable ? text.replace(unwritable, '?') : text, to);
}

export const allocate = (length: number): Uint8Array => new Uint8Array(length);
