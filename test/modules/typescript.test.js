import { parse } from 'acorn';
import { transformSync } from 'esbuild';
import { expect, test } from 'vitest';
import { stripTypes } from '../../runtime/syntax/typescript.ts';
import { minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';
import { inBothModes } from '../support/sandbox.js';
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

/** X is a variable, K a number that is new each time, and S a statement. */
const SCOPED = [
  'log(X, { X })',
  'X = K',
  '({ X = K } = {})',
  '{ let X = K; S }',
  '{ enum X { Y = K, Z = Y + 1 } log(a, b, c) }',
  'void function (X) { S }(K)',
  'void function () { S; { var X = K } }()',
  'void function X() { log(typeof a, typeof b, typeof c) }()',
  'for (let X of [K]) { S }',
  'try { throw K } catch (X) { S }',
  'log(new class { constructor(public X = K) { S } }())',
  'switch (K) { default: let X = K; S }',
  'S; S',
];

test('names in random namespaces mean what they mean to esbuild', () => {
  const { pick } = seeded(5);
  let serial = 0;
  const statement = (depth) => {
    const name = pick(['a', 'b', 'c']);
    const parts = { X: () => name, K: () => ++serial, S: () => (depth > 0 ? statement(depth - 1) : 'log(a, b, c)') };
    return pick(SCOPED).replace(/\b[XKS]\b/g, (part) => parts[part]());
  };
  const logOf = (code) => {
    const logged = [];
    new Function('log', code)((...values) => logged.push(JSON.stringify(values)));
    return logged;
  };
  const programs = Array.from({ length: 200 }, (_, index) => {
    const inner = `export namespace M { ${pick(['export', ''])} let b = -2; ${statement(3)} }`;
    return `var c = -3; namespace N${index} { export let a = -1, b = 0; ${inner}; ${statement(3)} } log(N${index}, c);\n`;
  }).join('');
  const { code } = stripTypes(programs, () => {}, 'transform');
  expect(code.split('\n')).toHaveLength(201);
  expect(logOf(code)).toEqual(logOf(transformSync(programs, { loader: 'ts' }).code));
});

test('--experimental-transform-types runs enums, and stacks keep their places', async (context) => {
  const cwd = projectWith(context, {
    'main.mts':
      "import { Kind } from './kind.ts';\nenum Own { A = Kind.B }; console.log(Own, new Error().stack.split('\\n')[1])",
    'kind.ts': 'export enum Kind { A, B }',
  });
  const { stdout, stderr } = await minirt(['--experimental-transform-types', 'main.mts'], { cwd });
  expect(stdout).toMatch(/^{ '1': 'A', A: 1 } .*main\.mts:2:43\)?\n$/);
  expect(stderr).toContain('ExperimentalWarning: Transform Types');
  expect((await minirt(['main.mts'], { cwd })).stderr).toContain('ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX');
});

inBothModes('the typescript option', ({ resultOf }) => {
  test('shares the members of a namespace among its declarations', async () => {
    const code = 'namespace N { export const f = () => x } namespace N { export const x = 1 }\nN.f()';
    expect(await resultOf(code, { typescript: true })).toBe(1);
  });

  test('takes enums and parameter properties', async () => {
    const code = 'enum Size { S, M }\nclass Cup { constructor(private size: Size) {} }\n({ ...new Cup(Size.M) })';
    expect(await resultOf(code, { typescript: true })).toEqual({ size: 1 });
  });
});
