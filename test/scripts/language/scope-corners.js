// Corners of sloppy scopes, direct `eval`, completion values and `Function()`. Each case is the text of a function's body.
const cases = [
  'class A { #m() { return this; } static f(o) { return [(o?.#m)() === o, (o?.#m)?.() === o]; } } return A.f(new A())',
  'class A { #m() {} static f(o) { return (o?.#m)?.(); } } return A.f(null)',
  'class A { #m() {} static f(o) { (o?.#m)(); } } return A.f(null)',
  'class A { #m() { return this; } static f(o) { return (o?.a.#m)`` === o.a; } } return A.f({ a: new A() })',

  'return Function("return typeof anonymous")()',
  'return Function("return () => { eval(``); return typeof anonymous; }")()()',
  'return [Function().name, String(Function("a", "b", "return a")), (function anonymous() { return typeof anonymous; })()]',
  'return Function("/*", "*/) {")',
  'return Function("a = `", "` ) {")',
  'return Function(") { var x = function (", "} ")',
  'return Function("x = function (", "}) {")',
  'return Function("}); (function () {")',
  'return Function("}, function () {")',
  'return Function("}).call(); ({")',
  'return Function("a //", "b /* é */", "return 1 // c")()',
  'return Function("é", "𝒳 = `)`", "return [é, 𝒳]")(1)',
  'return (async function* () {}).constructor("x = function (", "}) {")',

  'return (function (h = () => arguments) { var arguments = 0; return [arguments, typeof h()]; })()',
  'return (function (h = () => arguments) { var arguments; return h() === arguments; })()',
  'return (function (h = () => arguments) { function arguments() {} return [typeof arguments, typeof h()]; })()',
  'return (function (h = () => arguments) { arguments = 1; return h(); })()',
  'return (function (a = eval("function g() { `use strict`; return typeof this.g; } with ({}) g()")) { return a; })()',

  'const before = typeof arguments; { function arguments() {} } return [before, typeof arguments]',
  'eval(""); { function arguments() {} } return typeof arguments',
  'var first; { function x() {} first = x; } { { function x() {} } let x; } return x === first',
  '{ { function x() {} } let x; } return x',
  '{ function x() {} } let x = 1; return x',
  '{ { function x() { return 2; } } function x() { return 1; } } return x()',
  '{ function x() { return 1; } function x() { return 2; } } return x()',
  'try { throw {}; } catch ({ x }) { { function x() {} } } return typeof x',
  'function g() { return 1; } var o = { g: 2 }; with (o) eval("{ function g() { return 3; } }"); return [g(), o.g]',
  'var o = { g: 2 }; with (o) eval("function g() {}"); return [typeof g, o.g]',
  'let a = 1; eval("{ function a() {} }"); return a',
  '{ let a = 1; eval("{ function a() {} }"); } return typeof a',
  'const a = 1; eval("{ function a() {} }"); return a',
  'return eval("{ function a() {} } let a = 1; a")',
  'return (0, eval)("{ function late() {} } let late = 1; late") + typeof late',
  'try { throw 1; } catch (a) { eval("{ function a() {} }"); var inner = a; } return [inner, typeof a]',
  'try { throw 8; } catch (x) { eval("var x = 42"); var inner = x; } x = 1; return [inner, x, typeof globalThis.x]',
  'try { throw 8; } catch (x) { eval("function x() {}"); var inner = x; } return [inner, typeof x]',
  'eval("var x = 1"); eval("var x"); return x',
  'eval("var x = 1"); return eval("var y = x; var x = 2; y")',
  'eval("var x = 1"); eval("if (false) { function x() {} }"); return x',
  'return [eval("var q; delete q"), typeof q]',
  'return (function f() { eval("var f = 1"); return f; })()',
  'return (function f() { eval("var f = 1"); return (() => f)(); })()',
  'return (function f() { eval("var f = 1"); return eval("f"); })()',
  'eval("var toString"); return [typeof toString, typeof valueOf]',

  'class A { [Object.preventExtensions({}).p = 4]() {} }',
  'class A extends (Object.freeze({ p: 1 }).p = Object) {}',
  'class A { [undeclared = 4]() {} }',
  'class A { [delete Object.prototype]() {} }',
  'class A { ["a"]() {} } Object.freeze({}).p = 1; return 1',
  'try { class A { [null.p]() {} } } catch {} Object.freeze({}).p = 1; return 1',

  'const log = []; Object.create(null, new Proxy({ a: {}, b: {} }, new Proxy({}, { get: (_, key) => void log.push(key) }))); return log',
  'const o = {}; try { Object.defineProperties(o, { a: { value: 1 }, b: 1 }); } catch {} return Object.getOwnPropertyNames(o)',
  'const d = { get a() { delete d.b; return {}; }, b: {} }; return Object.getOwnPropertyNames(Object.defineProperties({}, d))',

  'async await => 1',
  'await => 1',
  'async function f() { (a = (b = await / r / g) => {}) => {}; }',
  'async (a = (b = await / r / g) => {}) => {}',
  '(a = (b = await / r / g) => {}) => {}',
  'function* g() { (function* yield() {}); }',
  'function* g() { (function yield() {}); }',

  'return eval("try { 1; throw 0; } catch {}")',
  'return eval("try { 1; throw 0; } catch { 2; } finally { 3; }")',
  'return eval("do { try { 1; } finally { break; } } while (0)")',
  'return eval("do { try { 1; throw 0; } catch { break; } finally { 3; } } while (0)")',
  'return eval("1; switch (0) {}")',
  'return eval("1; l: { 2; if (1) break l; }")',
];

for (const body of cases) {
  let outcome;
  try {
    outcome = JSON.stringify(Function(body)());
  } catch (error) {
    outcome = error.name;
  }
  console.log(`${body}\n  ${outcome}`);
}
