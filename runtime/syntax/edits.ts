/** Applies changes to a text without moving any of it to another line. */
import { encodeNumber } from './mappings.ts';

export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Text that starts at `from` in the original. */
interface Piece {
  text: string;
  from: number;
  isNew: boolean;
}

const LINE_BREAKS = /\r\n?|[\n\u2028\u2029]/g;
/** Wherever a stack can point. */
const TOKENS = /(\r\n?|[\n\u2028\u2029])|[\w$]+|\S/g;

/** Edits at one place keep their order. */
export function piecesOf(original: string, edits: Edit[]): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  const keep = (from: number, text: string) => pieces.push({ text, from, isNew: false });
  for (const { start, end, text } of edits.sort((a, b) => a.start - b.start)) {
    keep(done, original.slice(done, start));
    pieces.push({ text, from: start, isNew: true });
    for (const found of original.slice(start, end).matchAll(LINE_BREAKS)) keep(start + found.index, found[0]);
    done = Math.max(done, end);
  }
  keep(done, original.slice(done));
  return pieces;
}

/** The `mappings` of a source map that leads back to the original. */
export function mappingsOf(pieces: Piece[], onStep: () => void): string {
  const lines: string[][] = [[]];
  const previous = { column: 0, line: 0, originalColumn: 0 };
  let [written, lineStart, originalLineStart] = [0, 0, 0];
  const mark = (at: number, originalAt: number) => {
    const now = { column: at - lineStart, line: lines.length - 1, originalColumn: originalAt - originalLineStart };
    const steps = [
      now.column - previous.column,
      0,
      now.line - previous.line,
      now.originalColumn - previous.originalColumn,
    ];
    lines.at(-1)?.push(steps.map(encodeNumber).join(''));
    Object.assign(previous, now);
  };
  for (const { text, from, isNew } of pieces) {
    if (isNew && text !== '') mark(written, from);
    for (const { index, 1: lineBreak } of isNew ? [] : text.matchAll(TOKENS)) {
      onStep();
      if (lineBreak === undefined) mark(written + index, from + index);
      else {
        lines.push([]);
        previous.column = 0;
        [lineStart, originalLineStart] = [written + index + lineBreak.length, from + index + lineBreak.length];
      }
    }
    written += text.length;
  }
  return lines.map((segments) => segments.join(',')).join(';');
}
