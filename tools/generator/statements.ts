/** Statements. Each pass of a loop takes a `step()`, so every program ends. */
import { destructuring, iterable, object, place, value, variable } from './expressions.ts';
import { classDeclaration, functionDeclaration } from './functions.ts';
import { Random } from './random.ts';
import { blockScope, declare, deeper, frozen, HOISTED_NAMES, type Scope } from './scope.ts';
import { fixed, type Part, separated, statement, type Tree } from './tree.ts';

export const statements = (scope: Scope, most: number): Tree[] =>
  scope.random.several(1, most, () => anyStatement(scope));

const block = (scope: Scope, most = 3): Tree => fixed`{\n${statements(blockScope(scope), most)}}`;

const condition = (scope: Scope): Part =>
  scope.random.oneIn(2) ? value(scope) : scope.random.pick(['flip()', `${variable(scope)} & 1`]);

function declaration(scope: Scope): Tree {
  const { random } = scope;
  const before = frozen(scope);
  const keyword = random.pick(['let', 'let', 'const']);
  const isConstant = keyword === 'const';
  return random.choose([
    [6, () => statement`${keyword} ${declare(scope, isConstant)} = small(${value(before)});`],
    [1, () => statement`let ${declare(scope)};`],
    [1, () => statement`var ${random.pick(HOISTED_NAMES)} = small(${value(before)});`],
    [3, () => statement`${keyword} ${separated(destructuring(scope, before, isConstant), ' = ')};`],
  ]);
}

/** Closures that the run calls once the program has ended, to see which bindings they hold. */
function capture(scope: Scope): Tree {
  const names = scope.random.several(1, 2, () => variable(scope));
  return statement`keep(() => ${scope.random.oneIn(4) ? `${names[0]}++` : `[${names.join(', ')}]`});`;
}

function loop(outer: Scope): Tree {
  const { random } = outer;
  const labels = random.several(0, random.oneIn(8) ? 2 : 1, (index) => `L${outer.loopLabels.length + index}`);
  const scope = blockScope(outer, { depth: outer.depth, inLoop: true, loopLabels: [...outer.loopLabels, ...labels] });
  const count = 1 + random.below(3);
  const each = (keyword: string, head: Part, source: Part) =>
    fixed`${keyword} (${head} ${source}) { if (!step()) break; ${block(scope)} }`;
  const binding = () => (random.oneIn(2) ? `let ${declare(scope)}` : `const ${declare(scope, true)}`);
  const counted = (): Tree => {
    const name = random.oneIn(6) ? random.pick(HOISTED_NAMES) : declare(scope);
    const keyword = HOISTED_NAMES.includes(name) ? 'var' : 'let';
    const seen = () => (random.oneIn(6) ? `keep(() => ${name}), ` : '');
    const more = keyword === 'let' && random.oneIn(6) ? `, ${declare(scope)} = keep(() => ${name})` : '';
    return fixed`for (${keyword} ${name} = 0${more}; ${seen()}${name} < ${count} && step(); ${seen()}${name}++) ${block(scope)}`;
  };
  const destructured = (): Tree => {
    const [pattern, source] = destructuring(scope, outer, false);
    return each('for', fixed`let ${pattern} of`, fixed`[${source}, ${source}]`);
  };
  const asyncSource = (): Part => {
    const names = outer.callables.filter((name) => name[0] === 's');
    return names.length > 0 && random.oneIn(2) ? `${random.pick(names)}()` : iterable(outer);
  };
  const text = random.choose([
    [8, counted],
    [4, () => each('for', `${binding()} of`, iterable(outer))],
    [1, () => each('for', fixed`${place(outer)} of`, iterable(outer))],
    [1, destructured],
    [2, () => each('for', `${binding()} in`, object(outer))],
    [scope.canAwait && 3, () => each('for await', `${binding()} of`, asyncSource())],
    [scope.canYield && 1, () => each('for', `${binding()} of`, 'yield 0')],
    [2, () => fixed`while (again() && step()) ${block(scope)}`],
    [1, () => fixed`do ${block(scope)} while (again() && step());`],
  ]);
  return statement`${labels.map((label) => `${label}: `)}${text}`;
}

function jump(scope: Scope): Tree {
  const { random, loopLabels, blockLabels } = scope;
  const text = random.choose<Part>([
    [scope.inLoop && 5, () => 'continue'],
    [(scope.inLoop || scope.inSwitch) && 3, () => 'break'],
    [loopLabels.length > 0 && 6, () => `${random.pick(['continue', 'continue', 'break'])} ${random.pick(loopLabels)}`],
    [blockLabels.length > 0 && 3, () => `break ${random.pick(blockLabels)}`],
    [scope.canReturn && 1, () => fixed`return small(${value(scope)})`],
    [2, () => fixed`throw small(${value(scope)})`],
  ]);
  return random.oneIn(4) ? statement`${text};` : statement`if (${condition(scope)}) ${text};`;
}

function attempt(scope: Scope): Tree {
  const { random } = scope;
  const handler = (): Tree => {
    const inner = blockScope(scope);
    if (random.oneIn(5)) return fixed` catch ${block(scope, 2)}`;
    const name = declare(inner);
    return fixed` catch (${name}) { log(${name});\n${statements(inner, 2)}}`;
  };
  const finaliser = () => fixed` finally ${block(scope, 2)}`;
  return statement`try ${block(scope)}${random.pick([[handler], [handler], [finaliser], [handler, finaliser]]).map((make) => make())}`;
}

function selection(outer: Scope): Tree {
  const { random } = outer;
  const scope = blockScope(outer, { inSwitch: true });
  const defaultAt = random.below(5);
  const cases = random.several(1, 3, (index) => {
    const head = index === defaultAt ? 'default' : fixed`case ${random.oneIn(5) ? value(deeper(scope)) : index}`;
    return fixed`${head}:\n${statements(scope, 2)}`;
  });
  return statement`switch (${value(outer)} & 3) {\n${cases}}`;
}

function anyStatement(scope: Scope): Tree {
  const { random } = scope;
  const nests = scope.depth > 1;
  const label = `B${scope.blockLabels.length}`;
  return random.choose([
    [8, () => statement`log(${value(scope)});`],
    [3, () => statement`${place(scope)} = small(${value(scope)});`],
    [6, () => declaration(scope)],
    [6, () => capture(scope)],
    [scope.inLoop ? 6 : 2, () => jump(scope)],
    [nests && 9, () => loop(scope)],
    [nests && 5, () => attempt(scope)],
    [nests && 2, () => statement`if (${condition(scope)}) ${block(scope, 2)} else ${block(scope, 2)}`],
    [nests && 2, () => selection(scope)],
    [nests && 2, () => statement`${label}: ${block({ ...scope, blockLabels: [...scope.blockLabels, label] })}`],
    [nests && 4, () => functionDeclaration(scope)],
    [nests && 2, () => classDeclaration(scope)],
    [nests && !scope.isStrict && random.oneIn(4) && 1, () => statement`with (${object(scope)}) ${block(scope, 2)}`],
    [random.oneIn(4) && 1, () => statement`log(eval('${variable(scope)}'));`],
  ]);
}

/** The body of a function that `runner.ts` calls. The same seed gives the same program. */
export function generate(seed: number): Tree {
  const random = new Random(seed);
  const isStrict = random.oneIn(2);
  const root: Scope = {
    random,
    depth: 5,
    variables: [...HOISTED_NAMES],
    constants: [],
    taken: new Set(),
    callables: [],
    loopLabels: [],
    blockLabels: [],
    inLoop: false,
    inSwitch: false,
    canAwait: false,
    canYield: false,
    canReturn: false,
    hasArguments: false,
    inClass: false,
    isStrict,
  };
  // Each part has a `try` of its own, or the first error would leave the rest unrun.
  const parts = random.several(2, 3, () => statement`try ${block(root, 4)} catch (error) { log(error); }`);
  return fixed`${isStrict ? "'use strict'; " : ''}var u = 1, v = 2.5, w = 3;\n${parts}`;
}
