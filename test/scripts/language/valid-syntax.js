// Code that is easy to misread, and its invalid neighbours.
function show(source) {
  let compiled;
  try {
    compiled = new Function(source);
  } catch (error) {
    return console.log(source, '=> refused with', error.name);
  }
  try {
    console.log(source, '=>', compiled());
  } catch (error) {
    console.log(source, '=> throws', String(error));
  }
}

for (const literal of [
  '0xff',
  '0XFF',
  '0b11',
  '0o17',
  '017',
  '0xffn',
  '0x1_0',
  '1.',
  '018.',
  '0.',
  '08.5',
  '0',
  '018',
  '0x1.8',
])
  show(`return ${literal}.toString()`);

show('let n = 0; a: b: for (let i = 0; i < 3; i++) { n++; for (;;) continue a; } return n');
show('let n = 0; a: b: c: while (n < 3) { n++; do { if (n % 2) continue a; continue b; } while (1); } return n');
show('let n = 0; a: b: do { for (const x of [1, 2]) { n += x; continue a; } } while (n < 3); return n');
show('let n = 0; a: b: for (const x in [1, 2]) { n++; break a; } return n');
show('a: b: { for (;;) continue a; }');
show('a: if (1) b: for (;;) continue a;');
show('a: b: for (;;) continue c;');

show(
  'class A { get\n a() { return 1 } static set\n b(x) {} } return [new A().a, Object.keys(new A()), Object.keys(A)]',
);
show(
  'class A { get; set; async; static async; get\n *a() {} async\n b() {} } return [Object.keys(new A()), Object.keys(A)]',
);
show('const o = { f() { return this }, g: null }; with (o) return [f?.() === o, g?.().a]');

show('for (var f = (x) => x in {}); return f.name');
show('for (var f = async (x = 1 in {}) => x in {}); return ((x) => x in {})(1)');
show('for (x => 0 in 1; ; ) break');
show('function* g() { for (var x = yield in {}); }');
for (const pattern of ["'a'", "'a' + b", "a, 'b', c", '1']) show(`var { ${pattern} } = {}`);

// Each has a slash that the search for a closing bracket must read rightly.
for (const body of [
  'if (1) /[(]/.test("")',
  '{} /[(]/.test("")',
  'while (0) /[(]/',
  'for (;0;) /[(]/',
  'function f() {} /[(]/',
  'class A {} /[(]/',
  'async function f() {} /[(]/',
  'a: {} /[(]/',
  'switch (0) { case 1: {} /[(]/ }',
  'try {} finally {} /[(]/',
  'if (1); else {} /[(]/',
  'async () => await /[(]/',
  'function* g() { yield /[(]/ }',
  'for (const m of /[(]/.source);',
  'async () => { for await (a of b) /[(]/ }',
  'x = {} / (1 / 2)',
  'x = function () {} / (1 / 2)',
  'x = async function () {} / (1 / 2)',
  'x = class {} / (1 / 2)',
  'x = { a: {} / (1 / 2) }',
  'x = `${1}` / (1 / 2)',
  'x = `a` / (1 / 2)',
  'x.in / (1 / 2)',
  'x?.return / (1 / 2)',
  'x.if(1) / (1 / 2)',
  'class A { #a; m() { this.#a / (1 / 2) } }',
  'of / (1 / 2)',
  'await / (1 / 2)',
  'yield / (1 / 2)',
  'x++ / (1 / 2)',
  '++/[(]/.lastIndex',
  'x /= (1 / 2)',
  'x = /=[(]/',
  'x = `${/[(]/}${{} / (1 / 2)}`',
]) {
  show(`return typeof ((y = function () { ${body} }) => y)`);
}
show('class A { #n = 4; m() { for (let i = this.#n / (4 / 2); ; ) return i; } } return new A().m()');
show('const o = { default: 4 }; const [a = o.default / (4 / 2)] = []; return a');

for (const use of [
  'f() = 1',
  'f() += 1',
  'f()++',
  '--f()',
  'o.f(...[]) = 1',
  'for (f() in { a: 1 });',
  'for (f() of [1]);',
])
  show(
    `let calls = 0; const f = () => calls++, o = { f }; try { ${use} } catch (error) { return calls + ' ' + error.name; }`,
  );
for (const use of ['f() = 1', 'f() &&= 1', 'f`` = 1', '[f()] = []', 'new f() = 1', 'new f(...a) = 1', 'f?.() = 1'])
  show(`if (0) ${use}`);

const logged = (log) => ({
  [Symbol.iterator]: () => ({ next: () => ({ value: [] }), return: () => (log.push('closed'), {}) }),
});
for (const head of [
  'const x of yield',
  'x of yield* [1]',
  'const [x = yield] of logged(log)',
  '({})[yield] of logged(log)',
  'let of of (yield, [])',
  'const { x = yield } in { a: 1 }',
  'let of in yield',
  'const { of = yield } in { a: 1 }',
]) {
  const log = [];
  const run = new Function(
    'logged',
    'log',
    `return (function* () { try { for (${head}); } finally { log.push('finally'); } })()`,
  )(logged, log);
  run.next();
  console.log(head, run.return(1), log);
}
const collect = (function* () {
  const out = [];
  for (const x of yield) out.push(x);
  return out;
})();
collect.next();
console.log(collect.next([1, 2]).value);
(async () => {
  const run = (async function* () {
    for await (const x of yield) return x;
  })();
  await run.next();
  console.log(await run.next([3]));
  const log = [];
  const early = (async function* () {
    for await (const [x = yield] of logged(log));
  })();
  await early.next();
  console.log(await early.return(4), log);
})();

function* namesFrom(rows) {
  try {
    for (let { name = yield 'asked' } of rows) console.log(name);
  } finally {
    console.log('finally');
  }
}
const asking = namesFrom(Object.assign([{}].values(), { return: () => console.log('closed') ?? {} }));
console.log(asking.next(), asking.return(1));
