/** Strings to and from Latin-1 or UTF-16 in memory. For short ones, a loop beats a call into the host's native code. */
import { readCodeUnits, writeCodeUnits } from '#platform/text';

const SHORT_READ = 12;
const SHORT_WRITE = 64;
const WIDE_CHARACTER = /[^\0-\xff]/;

export function isWide(text: string): boolean {
  if (text.length > SHORT_WRITE) return WIDE_CHARACTER.test(text);
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 0xff) return true;
  return false;
}

export function readText(bytes: Uint8Array, start: number, length: number, wide: boolean): string {
  if (wide || length > SHORT_READ) return readCodeUnits(bytes, start, length, wide);
  const end = start + length;
  let text = '';
  let at = start;
  // Each step makes a new string.
  for (; at + 4 <= end; at += 4) {
    text += String.fromCharCode(
      bytes[at] as number,
      bytes[at + 1] as number,
      bytes[at + 2] as number,
      bytes[at + 3] as number,
    );
  }
  for (; at < end; at++) text += String.fromCharCode(bytes[at] as number);
  return text;
}

export function copyBytes(from: Uint8Array, start: number, size: number, to: Uint8Array, at: number): void {
  if (size > SHORT_WRITE) to.set(from.subarray(start, start + size), at);
  else for (let index = 0; index < size; index++) to[at + index] = from[start + index] as number;
}

export function writeText(bytes: Uint8Array, start: number, text: string, wide: boolean): void {
  if (wide || text.length > SHORT_WRITE) writeCodeUnits(bytes, start, text, wide);
  else for (let index = 0; index < text.length; index++) bytes[start + index] = text.charCodeAt(index);
}
