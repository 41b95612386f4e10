/** Bytes to and from text, and the other work of a Buffer, on the host's native code. */
import type { Encoding } from '../../bytes/encodings.ts';
import { builtin } from './builtin.ts';

const wrap = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

export const byteLength = (text: string, encoding: Encoding): number => Buffer.byteLength(text, encoding);

export const encode = (text: string, encoding: Encoding): Uint8Array => Buffer.from(text, encoding);

export const decode = (bytes: Uint8Array, encoding: Encoding, start = 0, end = bytes.length): string =>
  wrap(bytes).toString(encoding, start, end);

/** Writes as many whole characters as fit, and returns the number of bytes. */
export const write = (target: Uint8Array, text: string, encoding: Encoding, offset: number, length: number): number =>
  wrap(target).write(text, offset, length, encoding);

export function fill(target: Uint8Array, pattern: Uint8Array): void {
  wrap(target).fill(pattern);
}

export const compare = (a: Uint8Array, b: Uint8Array): number => Buffer.compare(a, b);

export const indexOf = (haystack: Uint8Array, needle: Uint8Array, backwards: boolean): number =>
  backwards ? wrap(haystack).lastIndexOf(needle) : wrap(haystack).indexOf(needle);

export function swap(bytes: Uint8Array, bits: 16 | 32 | 64): void {
  wrap(bytes)[`swap${bits}`]();
}

export const isUtf8 = (bytes: Uint8Array): boolean => builtin('buffer').isUtf8(bytes);

export const isAscii = (bytes: Uint8Array): boolean => builtin('buffer').isAscii(bytes);

export const transcode = (bytes: Uint8Array, from: Encoding, to: Encoding): Uint8Array =>
  builtin('buffer').transcode(bytes, from as 'utf8', to as 'utf8');

/** Bytes that may hold anything, to be written over. */
export const allocate = (length: number): Uint8Array => Buffer.allocUnsafe(length);
