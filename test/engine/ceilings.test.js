import { expect, test } from 'vitest';
import { openGuest } from '../support/guest.js';

test('a function with too many blocks is refused', () => {
  const results = openGuest().call(() =>
    [60_000, 70_000].map((count) => {
      try {
        return Function(`${'{;}'.repeat(count)} { const x = 5; return x }`)();
      } catch (error) {
        return String(error);
      }
    }),
  );
  expect(results).toEqual([5, 'SyntaxError: Too many blocks in one function']);
});
