import { parse } from 'acorn';
import { expect, test } from 'vitest';
import { stripTypes } from '../../runtime/syntax/typescript.ts';
import { seeded } from '../support/values.js';

/** Types are between « and ». What stands after ‹ and before › is only in the JavaScript. T, E and S are made anew. */
const GRAMMAR = {
  T: [
    'number',
    "'é😀'",
    'A<T>',
    '(T)[]',
    '{ a?: T;\n b(): T }',
    '((a: T) => T)',
    '[T, T?]',
    'A<\nT\n>',
    '(T | T)',
    '{ m<const K>(): T }',
  ],
  E: [
    'a',
    '(E« as T»)',
    '(E« satisfies T»)',
    'a«!».b«!»',
    'f«<T>»(E)',
    'a?.«<T>»(E)',
    'new A«<T>»(E)',
    '(«<K>»(a«?: T», b«: T» = E)«: T» => E)',
    '(async «<\nK\n>»(a«: T», /* ) */)«: T» => E)',
    '(a ? (b) : c => E)',
    '(a ? (b)«: number» => 1 : E)',
    '([a« as T»] = E)',
    '`${E}`',
    '({ m«<K>»(a«: T»)«: T» { S } })',
    '(a < b || b > E)',
  ],
  S: [
    '{ let a«: T» = E, b«!: T»; }',
    'x = a« as A<T>»‹;›\n(E);',
    'x = 1\n«type A = T»‹;›\n[E];',
    '«interface I<K> extends J { a: T }»',
    '«declare const d: T;»',
    '{ «function f(a: T): T;» function f«<K extends T>»(«this: T,» a«: T»)«: T» { S } }',
    'try { S } catch (e«: unknown») { S }',
    '{ «abstract» class C«<K>» extends B«<T> implements /* implements */ I» { «private» a«?: T»; «abstract m(): T;» «public» static «readonly» b«: T» = E; n«?»()«: T» { S } } }',
    'x = class { a = 1‹;›\n«private» [b] = E; «declare c: T;» «[key: string]: T;» };',
    'S S',
  ],
};

function generate({ pick }, symbol, depth) {
  const simplest = { T: 'K', E: '1', S: 'a;' };
  if (depth === 0) return simplest[symbol];
  return pick(GRAMMAR[symbol]).replace(/\b[TES]\b/g, (inner) => generate({ pick }, inner, depth - 1));
}

const shapeOf = (code) =>
  JSON.stringify(parse(code, { ecmaVersion: 'latest' }), (key, value) => {
    if (key === 'start' || key === 'end') return undefined;
    return Array.isArray(value) ? value.filter((node) => node?.type !== 'EmptyStatement') : value;
  });

const lineLengths = (code) => code.split('\n').map((line) => line.length);

test('stripping random programs leaves their JavaScript, with every position unchanged', () => {
  const random = seeded(3);
  for (let count = 0; count < 500; count++) {
    const marked = generate(random, 'S', 4);
    const typed = marked.replace(/‹.*?›|[«»]/g, '');
    const { code, problem } = stripTypes(typed, () => {});
    expect(problem, typed).toBeUndefined();
    expect(lineLengths(code), typed).toEqual(lineLengths(typed));
    expect(shapeOf(code), typed).toBe(shapeOf(marked.replace(/«.*?»|[‹›]/gs, '')));
  }
});
