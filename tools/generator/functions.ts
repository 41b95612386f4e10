/** Functions and classes. Each call takes a `step()`, so recursion ends. */
import { args, destructuring, value } from './expressions.ts';
import { declare, frozen, functionScope, type Scope } from './scope.ts';
import { statements } from './statements.ts';
import { expression, fixed, type Part, separated, statement, type Tree } from './tree.ts';

function parameters(scope: Scope): Part[] {
  const { random } = scope;
  const parameter = (): Part => {
    // Defaults run before the body's step, so they call nothing.
    const earlier = { ...frozen(scope), depth: 0 };
    return random.choose<Part>([
      [6, () => declare(scope)],
      [1, () => fixed`${declare(scope)} = ${value(earlier)}`],
      [1, () => fixed`${declare(scope)} = () => ${value(earlier)}`],
      [1, () => fixed`${separated(destructuring(scope, earlier, false), ' = ')}`],
    ]);
  };
  const list = random.several(0, 2, parameter);
  return separated(random.oneIn(8) ? [...list, `...${declare(scope)}`] : list);
}

function body(scope: Scope): Tree {
  const content = statements(scope, 3);
  return fixed`{ if (!step()) return;\n${content}${scope.random.oneIn(3) ? '' : statement`return small(${value(scope)});`}}`;
}

const ordinary = (scope: Scope, changes?: Partial<Scope>): Scope =>
  functionScope(scope, { hasArguments: true, inClass: false, ...changes });

export function functionExpression(outer: Scope): Tree {
  const { random } = outer;
  const isArrow = !random.oneIn(3);
  const scope = isArrow ? functionScope(outer) : ordinary(outer);
  const list = parameters(scope);
  if (!isArrow) return expression`(function (${list}) ${body(scope)})`;
  return expression`((${list}) => ${random.oneIn(2) ? body(scope) : fixed`step() && small(${value(scope)})`})`;
}

function newName(scope: Scope, prefix: string): string {
  let name = `${prefix}${scope.callables.length}`;
  while (scope.taken.has(name)) name += '_';
  scope.taken.add(name);
  return name;
}

/** Declares a function of any kind, and most often uses it at once. */
export function functionDeclaration(outer: Scope): Tree {
  const { random } = outer;
  const [canAwait, canYield] = [random.oneIn(3), random.oneIn(3)];
  const name = newName(outer, canYield ? (canAwait ? 's' : 'g') : 'f');
  outer.callables.push(name);
  const scope = ordinary(outer, { canAwait, canYield });
  const head = fixed`${canAwait ? 'async ' : ''}function${canYield ? '*' : ''} ${name}(${parameters(scope)})`;
  const use = canYield ? `drive(${random.below(256)}, ` : canAwait ? 'settle(' : 'log(';
  return fixed`${statement`${head} ${body(scope)}`}${statement`${use}${name}(${args(outer)}));`}`;
}

export function classDeclaration(outer: Scope): Tree {
  const { random } = outer;
  const name = newName(outer, 'C');
  const parents = outer.callables.filter((other) => other[0] === 'C');
  const parent = parents.length > 0 && !random.oneIn(3) ? random.pick(parents) : undefined;
  const inside = (changes?: Partial<Scope>) => ordinary(outer, { inClass: true, isStrict: true, ...changes });
  const field = () => fixed`step() && small(${value(inside({ hasArguments: false, depth: 1 }))})`;
  const method = (head: string, start = '') => {
    const scope = inside();
    const list = parameters(scope);
    return statement`${head}(${list}) { if (!step()) return; ${start}\n${statements(scope, 2)}}`;
  };
  const members = [
    () => method('constructor', parent ? 'super(1);' : ''),
    () => method('m'),
    () => statement`x = ${field()};`,
    () => statement`static y = ${field()};`,
    () => statement`get y() ${body(inside())}`,
    () => statement`set y(given) { this.#p = log(given); }`,
    () => statement`static {\n${statements(inside({ hasArguments: false, canReturn: false, inClass: false }), 2)}}`,
  ].flatMap((make) => (random.oneIn(3) ? [make()] : []));
  const privates = fixed`#p = ${random.below(5)}; #m() { return this.#p++; }`;
  outer.callables.push(name);
  const use = statement`log((p = new ${name}(${args(outer)})).m?.(${value(outer)}));`;
  return fixed`${statement`class ${name} ${parent ? `extends ${parent} ` : ''}{ ${privates}\n${members}}`}${use}`;
}
