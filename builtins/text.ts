import type { Budget } from '../runtime/core/budget.ts';

const SLICE_LENGTH = 1 << 16;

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
