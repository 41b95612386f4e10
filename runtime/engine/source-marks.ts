/** Finds places in the UTF-8 source of a function. Every frame of every new error comes here, so it works on bytes. */

import { decode, isAscii } from '#platform/encoding';
import { markedBytes } from '../bytes/marks.ts';

export interface Position {
  line: number;
  column: number;
}

/** A position and its index in the source. */
export type Mark = Position & { at: number };

const LONGEST_SCAN = 20_000;
const LONG_LINE = 1000;
const [LF, CR] = [10, 13];
const NAME_BYTES = markedBytes(256, '09', 'AZ', 'az', '__', '#$', '\x80\xff');
const CONSTRUCTOR = /constructor(?<=[\r\n{};/][ \t]*constructor)\s*\(/;

const isContinuation = (byte: number): boolean => (byte & 0xc0) === 0x80;
export const characterAt = (source: Uint8Array, at: number): string => String.fromCharCode(source[at] ?? 0);

/** Whether the byte at `at` is the last of a LF, a CR, a CRLF, a U+2028 or a U+2029. */
function endsLine(source: Uint8Array, at: number): boolean {
  const byte = source[at] as number;
  if (byte <= CR) return byte === LF || (byte === CR && source[at + 1] !== LF);
  return (byte | 1) === 0xa9 && source[at - 1] === 0x80 && source[at - 2] === 0xe2;
}

export function isWordAt(source: Uint8Array, at: number, word: string): boolean {
  for (let index = 0; index < word.length; index++) if (source[at + index] !== word.charCodeAt(index)) return false;
  return NAME_BYTES[source[at + word.length] ?? 0] === 0;
}

/** The source of a class from its constructor on. Empty if it has none. */
export const fromConstructor = (source: Uint8Array): Uint8Array =>
  source.subarray(CONSTRUCTOR.exec(decode(source.subarray(0, LONGEST_SCAN), 'latin1'))?.index ?? source.length);

/** The index of a position in the source of a function that starts at `start`, or -1. */
export function indexIn(source: Uint8Array, start: Position, position: Position): number {
  let at = 0;
  for (let line = start.line; line < position.line; at++) {
    if (at === source.length) return -1;
    if (endsLine(source, at)) line++;
  }
  let columns = position.column - (position.line === start.line ? start.column : 1);
  // Minified code has columns in the millions.
  if (columns > LONG_LINE && isAscii(source.subarray(at, at + columns))) return at + columns;
  for (; columns > 0 && at < source.length; columns--) {
    do at++;
    while (isContinuation(source[at] ?? 0));
  }
  return at < source.length ? at : -1;
}

/** How many characters before `at` the name that ends there starts. */
export function nameWidthBefore(source: Uint8Array, at: number): number {
  let start = at;
  while (characterAt(source, start - 1) === ' ') start--;
  if (NAME_BYTES[source[start - 1] ?? 0] === 0) return 0;
  let width = at - start;
  for (; NAME_BYTES[source[start - 1] ?? 0] === 1; start--) width += Number(!isContinuation(source[start - 1] ?? 0));
  return width;
}

/** The parenthesis of the last call in the statement that starts at a mark, if it has one. */
export function lastCall(source: Uint8Array, mark: Mark): Mark {
  let found = mark;
  let { line, column } = mark;
  let depth = 0;
  let previous = '';
  /** What ends the string or comment that is open. */
  let closer = '';
  for (let at = mark.at, end = Math.min(source.length, at + LONGEST_SCAN); at < end; at++) {
    const byte = source[at] as number;
    const character = String.fromCharCode(byte);
    const isLineEnd = endsLine(source, at);
    if (closer !== '') {
      const before = characterAt(source, at - 1);
      const closes = closer === '/' ? before === '*' : before !== '\\';
      if ((character === closer && closes) || (isLineEnd && !'`/'.includes(closer))) closer = '';
    } else if (character === '/' && '/*'.includes(characterAt(source, at + 1))) {
      closer = source[at + 1] === byte ? '\n' : '/';
    } else if (character > ' ') {
      // Only a semicolon, a brace or a new word can follow the last call.
      if (depth === 0 && (character === ';' || (previous === ')' && NAME_BYTES[byte] === 1))) break;
      if (depth === 0 && character === '(') found = { at, line, column };
      if (character === '(' || character === '[' || character === '{') depth++;
      else if (character === '"' || character === "'" || character === '`') closer = character;
      else if ((character === ')' || character === ']' || character === '}') && --depth < 0) break;
      previous = character;
    }
    line += Number(isLineEnd);
    column = isLineEnd ? 1 : column + Number(!isContinuation(byte));
  }
  return found;
}
