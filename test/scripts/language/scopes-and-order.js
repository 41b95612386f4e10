// Which variable a name means, and in what order the parts of an expression run.
for (const source of [
  'if (1) { function F() {} F.prototype.a = 1; F.b = 2 } return [new F().a, F.b]',
  '{ f = 1; function f() {} } return f',
  '{ function f() { return 1 } function f() { return 2 } } return f()',
  'switch (1) { case 1: var g = f; function f() {} } return g === f',
  'return [1, 0].map((x) => { if (x) function f() { return 1 } else function f() { return 2 } return f() })',
  'if (1) function f() {} l: function g() {} return typeof f + typeof g',
  'return (0, eval)("{ function hoisted() {} hoisted.a = 1 } hoisted.a")',

  'const a = [1, 2]; return `${a} ${a.pop()} ${a}`',
  'const log = [], a = { toString: () => log.push(1), valueOf: () => 0 }; return [`${a}${log.push(2)}`, log]',
  'const { concat } = String.prototype; String.prototype.concat = null; try { return `a${1}` } finally { String.prototype.concat = concat }',
  'return [`${1}${2}`, `${1.5}${-0}${2n}${null}${undefined}${true}`, `${""}`, `a${new Date(0) > 1}b${[]}c`]',
  'let text = ""; for (let i = 0; i < 2000; i++) text = `${text}${i}`; return [text.length, { [text]: 1 }[text]]',
  'return `${Symbol()}`',

  'a = 1; const a = 2',
  '(() => a++)(); const a = 2',
  'const a = 1; a = 2',
  'const a = 1; (() => [a] = [2])()',
  'const seen = []; for (let [a = b, b] of [[1, 2], []]) seen.push(a)',

  'return ((a, get = () => a) => { a = 2; return get() })(1)',
  'return (({ a }, get = () => a) => { a = 2; return get() })({ a: 1 })',
  'return ((a, set = () => a = 3) => { set(); return [a, (() => a)()] })(1)',
  'return ((a, b = a = 5) => a)(1)',
  'return (({ a }, b = a = 5) => a)({ a: 1 })',
  'return (([a], get = () => a) => { (() => a = 2)(); return get() })([1])',
  'return (([a], get = () => a) => { var a; return [a++, a, get()] })([1])',
  'return ((a, get = () => a) => { var a; const before = a; a = 2; return [before, a, get()] })(1)',
  'return ((a, get = () => a) => { function a() {} return [typeof a, get()] })(1)',
  'return ((a = 1) => { a = 2; return eval("a") })()',
  'return [...(function* (a, get = () => a) { yield a++; yield get() })(1)]',
  'return (function (a, get = () => arguments) { a = 2; return [get()[0], arguments[0]] })(1)',
]) {
  try {
    console.log(source, '=>', new Function(source)());
  } catch (error) {
    console.log(source, '=>', String(error));
  }
}
