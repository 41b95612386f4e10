/** Expressions. Each is parenthesised or primary, so that any can stand in for any other. */
import { functionExpression } from './functions.ts';
import { regexpUse } from './regexps.ts';
import { declare, deeper, KEYS, type Scope } from './scope.ts';
import { expression, fixed, type Part, separated, type Tree } from './tree.ts';

const words = (text: string): string[] => text.split(' ');

const EDGE_NUMBERS = words(
  '(-0) (-1) (-7) 0.5 (-1.5) 0.1 31 32 255 65536 1073741824 2147483647 (-2147483648) 2147483648 4294967295 ' +
    '9007199254740991 1e21 5e-324 1.7976931348623157e308 NaN Infinity (-Infinity)',
);
const OTHER_PRIMITIVES = words("'' 'a' 'x' '1' '-2.5' '0x10' '\u0416' true false null undefined");
const BIGINTS = words('0n 1n (-3n) 64n 2147483647n (-2147483648n) 4294967296n 18446744073709551615n');
const ARITHMETIC = words('+ + - - * / % & | ^ << >> >>>');
const COMPARISONS = words('< <= > >= == != === !==');
const LOGICAL = words('&& || ??');
const NUMBER_FUNCTIONS = words('abs floor ceil round trunc sign sqrt fround clz32 min max imul');
const ARRAY_METHODS = words('push pop shift unshift indexOf includes slice at reverse');
const CALLBACK_METHODS = words('map filter forEach some every find findLast flatMap');
const STRING_METHODS = words('charCodeAt charAt codePointAt slice substring indexOf at startsWith');

export function variable({ random, variables, constants }: Scope): string {
  const all = constants.length > 0 && random.oneIn(3) ? constants : variables;
  // The newest are the ones that loops and closures are about.
  return random.pick(random.oneIn(2) ? all.slice(-2) : all);
}

const assignable = (scope: Scope): string =>
  scope.random.oneIn(30) ? variable(scope) : scope.random.pick(scope.variables);

function leaf(scope: Scope): Tree {
  const { random } = scope;
  return expression`${random.choose<string>([
    [12, () => variable(scope)],
    [6, () => String(random.below(5))],
    [3, () => random.pick(EDGE_NUMBERS)],
    [2, () => random.pick(OTHER_PRIMITIVES)],
    [random.oneIn(8) && 1, () => random.pick(BIGINTS)],
  ])}`;
}

/** Something that can be read and assigned to. */
export function place(scope: Scope): Part {
  const { random } = scope;
  return random.choose<Part>([
    [8, () => assignable(scope)],
    [3, () => `${random.pick(['o', 'p'])}.${random.pick(KEYS)}`],
    [1, () => fixed`box(${value(deeper(scope))}).${random.pick(KEYS)}`],
    [3, () => fixed`${random.pick(['list', 'list', 'bytes', 'floats', 'o'])}[${value(deeper(scope))} & 7]`],
    [scope.inClass && 4, () => random.pick(['this.#p', 'this.x', 'this.y'])],
  ]);
}

function assignment(scope: Scope): Tree {
  const { random } = scope;
  const target = place(scope);
  return random.choose([
    [4, () => expression`(${target} ${random.pick(['', '', '', ...LOGICAL])}= small(${value(scope)}))`],
    [2, () => expression`(${target} = ${leaf(scope)})`],
    [3, () => expression`(${target} ${random.pick(words('- / % & | ^ >>>'))}= ${value(scope)})`],
    [3, () => expression`(${target} ${random.pick(words('+ + * << >>'))}= ${random.pick(words("1 2 0.5 31 'a'"))})`],
    [2, () => expression`(${target}${random.pick(['++', '--'])})`],
    [2, () => expression`(${random.pick(['++', '--'])}${target})`],
    [1, () => expression`([${target}, ${place(scope)} = 1] = ${iterable(scope)})`],
    [1, () => expression`({ x: ${target} = ${leaf(scope)}, ...${assignable(scope)} } = ${object(scope)})`],
  ]);
}

function bigIntArithmetic(scope: Scope, depth: number): Tree {
  const { random } = scope;
  const operand = () => bigIntArithmetic(scope, depth - 1);
  return random.choose([
    [2, () => expression`${random.pick(BIGINTS)}`],
    [1, () => expression`BigInt(${leaf(scope)} | 0)`],
    [depth > 0 && 6, () => expression`(${operand()} ${random.pick(words('+ - * / % & | ^'))} ${operand()})`],
    [depth > 0 && 2, () => expression`(${operand()} ${random.pick(['<<', '>>'])} ${random.below(70)}n)`],
    [depth > 0 && 2, () => expression`BigInt.as${random.pick(['Int', 'Uint'])}N(${random.below(99)}, ${operand()})`],
  ]);
}

/** A value that may end up in a variable, where it must not double on each pass. */
const bounded = (scope: Scope): Tree => expression`small(${value(scope)})`;

export const args = (scope: Scope): Part[] =>
  separated(scope.random.several(0, 3, () => (scope.random.oneIn(10) ? fixed`...${iterable(scope)}` : bounded(scope))));

function callOf(scope: Scope, prefixes: string[], otherwise: (scope: Scope) => Tree): Tree {
  const names = scope.callables.filter((name) => prefixes.includes(name[0] as string));
  if (names.length === 0) return otherwise(scope);
  const name = scope.random.pick(names);
  return expression`${name[0] === 'C' ? 'new ' : ''}${name}(${args(deeper(scope))})`;
}

export function iterable(outer: Scope): Tree {
  const scope = deeper(outer);
  const { random } = scope;
  const literal = () => expression`[${separated(random.several(0, 3, () => bounded(scope)))}]`;
  return random.choose([
    [5, literal],
    [1, () => expression`[${bounded(scope)}, , 1]`],
    [1, () => expression`${random.pick(['list.slice(0, 4)', "'ab'", 'new Set([1, 2])', 'bytes.subarray(6)'])}`],
    // In mood 0 its `next` throws, and then Node 24's `for await` closes it, against the standard.
    [3, () => expression`counter(${random.below(4)}, ${random.below(8) || Number(scope.canAwait)})`],
    [scope.depth > 0 && 4, () => callOf(scope, ['g'], literal)],
  ]);
}

export function object(outer: Scope): Tree {
  const scope = deeper(outer);
  const { random } = scope;
  // After a spread, Node 20 defines accessors out of their order.
  const spreads = random.oneIn(3);
  const member = () =>
    random.choose([
      [8, () => fixed`${random.pick(KEYS)}: ${bounded(scope)}`],
      [1, () => fixed`[${leaf(scope)}]: ${bounded(scope)}`],
      [spreads && 3, () => fixed`...${value(scope)}`],
      [!spreads && 1, () => fixed`get ${random.pick(KEYS)}() { return log(${variable(scope)}); }`],
      [!spreads && 1, () => fixed`set ${random.pick(KEYS)}(given) { log(given); }`],
      [1, () => fixed`valueOf() { return log(${random.below(5)}); }`],
    ]);
  return expression`({ ${separated(random.several(0, 3, member))} })`;
}

/** A destructuring pattern that declares its names in `scope`, and a value for it. `before` is where both are run. */
export function destructuring(scope: Scope, before: Scope, isConstant: boolean): [pattern: Tree, source: Tree] {
  const { random } = scope;
  const name = () => declare(scope, isConstant);
  const element = () => (random.oneIn(3) ? fixed`${name()} = ${bounded(deeper(before))}` : name());
  const rest = () => (random.oneIn(4) ? `, ...${name()}` : '');
  return random.choose<[Tree, Tree]>([
    [3, () => [fixed`[${separated(random.several(1, 3, element))}${rest()}]`, iterable(before)]],
    [3, () => [fixed`{ x: ${element()}, ${random.pick(KEYS)}: ${element()}${rest()} }`, object(before)]],
    [1, () => [fixed`[, { y: ${element()} } = o]`, expression`[0, ${object(before)}]`]],
    [1, () => [fixed`{ z: [${element()}] = [] }`, expression`({ z: ${iterable(before)} })`]],
  ]);
}

function builtInCall(scope: Scope): Tree {
  const { random } = scope;
  const next = () => value(scope);
  return random.choose([
    [3, () => expression`Math.${random.pick(NUMBER_FUNCTIONS)}(${next()}, ${next()})`],
    [3, () => expression`list.${random.pick(ARRAY_METHODS)}(small(${next()}))`],
    [2, () => expression`[...${iterable(scope)}].${random.pick(CALLBACK_METHODS)}(${functionExpression(scope)})`],
    [2, () => expression`\`<\${${next()}}>\`.${random.pick(STRING_METHODS)}(${next()})`],
    [1, () => expression`Object.${random.pick(['keys', 'entries'])}(box(${next()}))`],
    [1, () => expression`${random.pick(['Number', 'String', 'parseInt', 'Array.isArray'])}(${next()})`],
    [1, () => expression`(list.length = ${random.below(6)})`],
    [1, () => expression`(delete ${random.pick(['o.x', 'o.y', 'p.x', 'p.z', 'list[1]'])})`],
    [1, () => expression`Object.setPrototypeOf(o, ${object(scope)})`],
    [random.oneIn(4) && 1, () => expression`Object.${random.pick(['freeze(p)', 'seal(o)', 'freeze(list)'])}`],
    [3, () => regexpUse(random)],
  ]);
}

export function value(outer: Scope): Tree {
  if (outer.depth <= 0) return leaf(outer);
  // Expressions stay shallow wherever they are, which leaves the size of a program to its statements.
  const scope = deeper(outer, { depth: Math.min(outer.depth - 1, 2) });
  const { random } = scope;
  const next = () => value(scope);
  const key = () => random.pick(KEYS);
  return random.choose([
    [20, () => leaf(scope)],
    [14, () => expression`(${next()} ${random.pick(ARITHMETIC)} ${next()})`],
    [1, () => expression`((${next()} & 15) ** ${random.below(5)})`],
    [5, () => expression`(${next()} ${random.pick(COMPARISONS)} ${next()})`],
    [3, () => expression`(${next()} ${random.pick([...LOGICAL, ','])} ${next()})`],
    [3, () => expression`(${random.pick(['-', '+', '~', '!', 'typeof ', 'void '])}${next()})`],
    [2, () => expression`(${next()} ? ${next()} : ${next()})`],
    [8, () => assignment(scope)],
    [4, () => expression`(${place(scope)})`],
    // As text, or it could be the count of a shift that passes minirt's limit on a BigInt's size.
    [1, () => expression`show(${bigIntArithmetic(scope, 2)})`],
    [2, () => expression`log(${next()})`],
    [1, () => expression`[...${iterable(scope)}]`],
    [2, () => object(scope)],
    [2, () => expression`(${next()})${random.pick([`?.${key()}`, '?.[0]', '?.length', `?.${key()}?.()`])}`],
    [1, () => expression`('${key()}' in box(${next()}))`],
    [1, () => expression`(${next()} instanceof ${random.pick(['Object', 'Array', ...scope.callables])})`],
    [6, () => callOf(scope, ['f', 'C'], leaf)],
    [2, () => expression`call(${next()}, ${leaf(scope)})`],
    [1, () => expression`${functionExpression(scope)}(${args(scope)})`],
    [1, () => functionExpression(scope)],
    [6, () => builtInCall(scope)],
    [scope.hasArguments && 1, () => expression`arguments${random.pick(['.length', '[0]', '[1]'])}`],
    [scope.inClass && 2, () => expression`${random.pick(['super.x', 'super.m?.(1)', '(#p in o)', 'this.#m()'])}`],
    [scope.canAwait && 6, () => expression`(await ${random.oneIn(3) ? expression`later(${next()})` : next()})`],
    [scope.canYield && 6, () => expression`(yield ${next()})`],
    // Before Node 24, V8 has an older rule for throwing into a plain iterator from an async generator.
    [scope.canYield && !scope.canAwait && 1, () => expression`(yield* ${iterable(scope)})`],
    [scope.canYield && scope.canAwait && 1, () => expression`(yield* ${callOf(scope, ['s'], () => expression`0`)})`],
  ]);
}
