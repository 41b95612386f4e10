const { SourceMap, stripTypeScriptTypes } = require('node:module');
const { runInThisContext } = require('node:vm');

process.removeAllListeners('warning');

const PROGRAMS = [
  'enum E { A, B = 5, C, "d-e" = C << 1, F = "f", G = F + `g`, H = "ab".length }; show(E)',
  'enum E { A = -1.5, B }\nenum E { C = A * 2 }\n(show)(E)',
  'const enum E { E, F = E + 1, /* , */ G, }; show(E.G)',
  'const A = 7; function f() { enum E { B = A, C = [1].map((B) => B + 1)[0] } return E } show(f(), typeof E)',
  'declare enum D { A }; enum E {}; show(E, typeof D)',
  'namespace N { export let a = 1, b: number; export const { c, d: [e = a] } = { c: 3, d: [] }; a++; b = a }; show(N)',
  'namespace N { export let n = 0; export function up(by = 1) { n += by; return { n } } }; N.n = 10; show(N.up(), N.n)',
  'namespace A.B.C { export const x = 1 } namespace A.B { export const y = A.B.C.x + 1 }; show(A)',
  'namespace N { export class N { static x = () => x }; export let x = 4; export enum E { A = x } }; show(N.N.x(), N.E.A)',
  'function f() { return f.x } namespace f { export const x = 1 } class C {} namespace C { export const y = 2 }; show(f(), C.y)',
  'enum E { A } namespace E { export const parse = (name: string) => E[name] }; show(E.parse("A"))',
  `namespace N { export let x = 1
    export const all = [(x => x)(2), (() => { { var x = 3 } return x })(), { x: 4 }.x, (class { x = x }), x]
    for (const x of [5]) all.push(x); try { throw 6 } catch (x) { all.push(x) } x: for (;;) break x
    ;({ x = 7 } = {} as any) }; show(N.x, N.all.map(Number))`,
  'namespace N { export type T = 1; const hidden = 1; export declare const given: number; export const get = () => given }; (N as any).given = 3; show(N.get(), Object.keys(N))',
  'namespace N { export const x = { y: 1 } } import y = N.x.y\nnamespace M { export import z = N.x }; show(y, M)',
  'import path = require("node:path")\nprocess.nextTick(() => show(module.exports)); export = path.sep',
  'class A { own = 0; constructor(private a: number, public readonly b = a + 1, c?: 1, protected get?: string) { show(this) } }; new A(1)',
  'class A { constructor(public a) {} } class B extends A { constructor(a: 1); constructor(a, override b = 2) { show("first"); super(a)\n show(this) } }; new B(1)',
  'class A {} class B extends A { constructor(readonly b) { if (b) show(super()); else super() } }; new B(1); show(new B(0))',
  'const f = () => <any>{ a: <number><unknown>1 }; show(f(), (<string>"ab").length, -<number>2)',
  'show(1 + 2 as number * 3)',
  'let await = 1, t: typeof import("x", { with: { "resolution-mode": "import" } }); show(await)',
  'module M { export const x = 1 }',
];

for (const program of PROGRAMS) {
  try {
    const code = stripTypeScriptTypes(program, { mode: 'transform' });
    runInThisContext(`(show, require, module) => {${code}\n}`)(console.log, require, {});
  } catch (error) {
    console.log(error.code, error.message);
  }
}

const mapped = stripTypeScriptTypes('enum E {\n  A }; enum F { B }; target(1)', {
  mode: 'transform',
  sourceMap: true,
  sourceUrl: 'a.ts',
});
const lines = mapped.slice(0, mapped.indexOf('target')).split('\n');
const map = new SourceMap(JSON.parse(atob(mapped.split('base64,')[1])));
const { originalSource, originalLine, originalColumn } = map.findEntry(lines.length - 1, lines.at(-1).length);
console.log(originalSource, originalLine, originalColumn);
