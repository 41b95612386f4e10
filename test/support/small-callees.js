// Programs of small functions that call one another on objects of a few shapes: what the compiler writes in line.
import { seeded } from './values.js';

const OPERATORS = '+ - * / % & | >>> < === == && || ??'.split(' ');
const FIELDS = ['x', 'y', 'text', 'next'];
const LITERALS = ['0', '1', '-3', '0.5', '2147483647', '"s"', 'null', 'true'];
const ODD_VALUES = '[0, -0, 1.5, 2 ** 31, "7", null, undefined, make(9), { y: 1, x: 2 }, Object.freeze(make(4)), [1]]';

/** The source of a program for `harness`. */
export function smallCalleesProgram(seed) {
  const { below, pick } = seeded(Math.imul(seed, 0x9e3779b1));

  function expression(depth, callees) {
    const part = () => expression(depth - 1, callees);
    const object = () => pick(['o', 'o', 'this', 'shared', 'o.next']);
    const leaves = [() => pick(['a', 'b', 'n']), () => pick(LITERALS), () => `${object()}.${pick(FIELDS)}`];
    if (depth === 0) return pick(leaves)();
    const callee = () =>
      `${pick(['', 'o.', 'o.'])}f${below(callees)}(${[object(), part(), part()].slice(0, 1 + below(3))})`;
    return pick([
      ...leaves,
      () => `(${part()} ${pick(OPERATORS)} ${part()})`,
      () => `(${part()} ${pick(OPERATORS)} ${part()})`,
      () => `(${part()} ? ${part()} : ${part()})`,
      () => `(${pick(['a', 'b', 'n', `${object()}.x`, `${object()}.y`, 'list[1]'])} = ${part()}, ${part()})`,
      () => `(o = ${object()}, ${part()})`,
      () => `list[${pick(['0', '1', 'a & 1'])}]`,
      ...(callees > 0 ? [callee, callee, callee] : []),
    ])();
  }

  const callees = [0, 1, 2, 3].map(
    (index) => `function f${index}(o, a, b) {
      const first = ${expression(1, index)};
      return ${pick(['', 'first + '])}${expression(1, index)};
    }`,
  );
  return `function ({ hot, attempt }) {
    let n, list, shared;
    globalThis.x = globalThis.y = globalThis.text = globalThis.next = 1;
    ${callees.join('\n')}
    function make(x) {
      const made = { x, y: x / 4, text: 'text ' + x, next: null, f0, f1, f2, f3 };
      made.next = { ...made };
      return made;
    }
    function caller(o, a, b) {
      const results = [${[0, 1, 2].map(() => expression(3, 4))}];
      for (let round = 0; round < 2; round++) results.push(${expression(2, 4)}, a);
      return [...results, o?.x, o?.y, shared.x, n, ...list];
    }
    const run = (o, a, b) => {
      [n, list, shared] = [2, [3, 4], make(5)];
      return caller.call(make(6), o ?? make(1), a, b);
    };
    for (const a of [1, 0]) hot(run, null, a, 2);
    for (const odd of ${ODD_VALUES}) attempt(run, odd, 1, 2), attempt(run, null, odd, 2), attempt(run, null, 1, odd);
    hot(run, null, 0.5, 'b');
  }`;
}
