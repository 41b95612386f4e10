/** Any bytes as one line of text that survives editors, terminals and changes of line ending. */
import { type Bytes, bytesOf, textOf } from './outcome.ts';

/** What might be one character of UTF-8, or else one byte that needs escaping. */
const NOT_PLAIN = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[^ -~]|\\/g;
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Z}\ufffd]/u;
const NAMED: Record<string, string> = { '\\': '\\\\', '\r': '\\r', '\t': '\\t' };
const UNNAMED = Object.fromEntries(Object.entries(NAMED).map(([byte, name]) => [name, byte]));

export function escapeBytes(bytes: Bytes): string {
  return bytes.replace(NOT_PLAIN, (found) => {
    const text = NAMED[found] ?? textOf(found);
    return INVISIBLE.test(text) ? Buffer.from(found, 'latin1').toString('hex').replace(/../g, '\\x$&') : text;
  });
}

/** `other` gives the bytes for an escape that `escapeBytes` does not write. */
export function unescapeBytes(text: string, other: (sequence: string, isLast: boolean) => Bytes): Bytes {
  const bytes = bytesOf(text);
  return bytes.replace(/\\(?:x([\da-f]{2})|\{[^}]*\}|.?)/g, (sequence, hex: string | undefined, at: number) => {
    if (hex !== undefined) return String.fromCharCode(Number.parseInt(hex, 16));
    return UNNAMED[sequence] ?? other(sequence, at + sequence.length === bytes.length);
  });
}
