import type { Budget } from '../runtime/core/budget.ts';
import { decodeText, toBytes } from '../runtime/files/names.ts';
import { hostText } from '../runtime/platform/native.ts';

const SLICE_LENGTH = 1 << 16;
const UTF8_SLICE_LENGTH = 1 << 20;
const MOST_CONTINUATION_BYTES = 3;

/** Text in pieces that part no surrogate pair. The clock is looked at between them. */
export function* slicesOf(budget: Budget, text: string): Generator<string> {
  for (let start = 0; start < text.length; budget.checkTime()) {
    const end = start + UTF8_SLICE_LENGTH + Number(Number(text.codePointAt(start + UTF8_SLICE_LENGTH - 1)) > 0xffff);
    yield text.slice(start, end);
    start = end;
  }
}

export function toUtf8(budget: Budget, data: string | Uint8Array): Uint8Array {
  if (typeof data !== 'string' || data.length <= UTF8_SLICE_LENGTH) return toBytes(data);
  let size = 0;
  for (const slice of slicesOf(budget, data)) size += hostText.byteLength(slice, 'utf8');
  budget.requireCopy(0, size);
  const bytes = new Uint8Array(size);
  let at = 0;
  for (const slice of slicesOf(budget, data)) at += hostText.write(bytes, slice, 'utf8', at, size - at);
  return bytes;
}

export function fromUtf8(budget: Budget, bytes: Uint8Array): string {
  let text = '';
  let start = 0;
  while (bytes.length - start > UTF8_SLICE_LENGTH + MOST_CONTINUATION_BYTES) {
    let end = start + UTF8_SLICE_LENGTH;
    for (let left = MOST_CONTINUATION_BYTES; left > 0 && (bytes[end] as number) >> 6 === 2; left--) end++;
    text += decodeText(bytes.subarray(start, end));
    start = end;
    budget.checkTime();
  }
  return text + decodeText(start === 0 ? bytes : bytes.subarray(start));
}

/** Drops what a pattern of single characters matches. Millions of matches in one call would take seconds. */
export function without(budget: Budget, text: string, characters: RegExp): string {
  let kept = '';
  for (let start = 0; start < text.length; start += SLICE_LENGTH) {
    // `replace` would give a tree with a node for each piece, where this gives flat text.
    kept += text
      .slice(start, start + SLICE_LENGTH)
      .split(characters)
      .join('');
    budget.checkTime();
  }
  return kept;
}
