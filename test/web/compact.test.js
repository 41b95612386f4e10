import { readdirSync, readFileSync } from 'node:fs';
import { parse } from 'acorn';
import { expect, test } from 'vitest';
import { compact } from '../../tools/js2c/compact.ts';

function tokensOf(source) {
  const tokens = [];
  parse(source, { ecmaVersion: 'latest', locations: true, onToken: tokens });
  return tokens.map(({ start, end, loc }) => `${loc.start.line}:${source.slice(start, end)}`).join(' ');
}

test.each([
  'a + +b - -c + ++d',
  'a / /b/.c / d',
  '/a/ in b; /a/g instanceof é',
  '1 .toString(); 1. in a',
  'a < !--b; c-- > d',
  'a ? .5 : b',
  '`a  ${ b /* c */ }  d`',
  'function f() { return /* \n */ a }',
  'class A { static #b; get #c() { return #b in this } }',
])('compacting %j keeps its tokens and their lines', (source) =>
  expect(tokensOf(compact(source))).toBe(tokensOf(source)),
);

test("compacting keeps the tokens of lib's public modules", () => {
  const folder = new URL('../../lib/', import.meta.url);
  for (const name of readdirSync(folder).filter((file) => file.endsWith('.js'))) {
    const source = readFileSync(new URL(name, folder), 'utf8');
    expect(tokensOf(compact(source)), name).toBe(tokensOf(source));
  }
});
