import { expect, test } from 'vitest';
import { formatQuery, parseQuery } from '../../builtins/query.ts';

const budget = { require() {}, checkTime() {} };

function* texts(pieces) {
  let state = 1;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % count;
  };
  for (let round = 0; round < 3000; round++)
    yield Array.from({ length: below(9) }, () => pieces[below(pieces.length)]).join('');
}

test("queries are read as the host's URLSearchParams reads them", () => {
  const pieces = [...'?&&==+%aF0 ', '%20', '%2B', '%c3', '%A9', '%FF', '%EF%BB%BF', '%F0%9F', '%0g'];
  for (const text of texts(pieces))
    expect(parseQuery(budget, text), text).toEqual([...new URLSearchParams(text)].flat());
});

test('and are written as it writes them, and read back', () => {
  for (const text of texts([..."a_*-.~!'()&=+% é€😀\0\ufeff"])) {
    const query = formatQuery(budget, [text, 'b', '', text]);
    expect(query).toBe(
      `${new URLSearchParams([
        [text, 'b'],
        ['', text],
      ])}`,
    );
    expect(parseQuery(budget, query)).toEqual([text, 'b', '', text]);
  }
});
