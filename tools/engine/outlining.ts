/**
 * Moves the code of the interpreter's rarer instructions into functions of their own, unchanged. V8 takes more than
 * proportional time to optimise a large function, and a program runs at half speed until that is done.
 * `interpreter.ts` names the locals.
 */
import { C, wat } from './functions.ts';
import { REGISTERS } from './interpreter.ts';
import { endOfExpression, type WatModule } from './wat.ts';

/**
 * Opcodes whose work is rare or dwarfs a call, singly and in ranges. They count the `DEF` lines of `quickjs-opcode.h`.
 * The case for an invalid opcode stays: with it moved, V8 kept the operand stack's top in memory instead of a register.
 */
const OUTLINED =
  '5 12-13 20 23 25-26 28-32 38-39 42 44-46 48-54 58-60 64-66 69 71-72 74-84 111-125 127-129 131-132 150-151 157 165-166 175-176';

const NEXT = '$label4';
/** Where an exception goes, with the operand stack's top in local 17 or in 19. */
const THROWS = { $block230: 17, $block227: 19 };
/** The locals that hold something when an instruction starts, in the order of their declarations. 22 is its opcode. */
const LIVE = [0, 1, 2, 3, 4, 5, 6, 17, 22, ...REGISTERS].sort((a, b) => a - b);
/** Values that the C compiler works out on entry, for one instruction each. */
const PRECOMPUTED = [14, 15, 16, 38, 39, 40, 41, 42, 43, 45, 46, 47, 48, 49];

/** One of the nested blocks of the `switch`, and the code after it, which a jump to its label runs. */
interface Case {
  opening: string;
  label: string | undefined;
  code: string;
}

const jumpsIn = (code: string): string[] =>
  [...code.matchAll(/\(br(?:_if|_table)? ([^()]*)/g)].flatMap(([, labels = '']) => labels.trim().split(' '));

function fallsThrough(code: string): boolean {
  let last = code.indexOf('(');
  if (last < 0) return true;
  for (let next = last; next >= 0; next = code.indexOf('(', endOfExpression(code, last))) last = next;
  return !/^\((br|br_table|unreachable)[ )]/.test(code.slice(last));
}

/** `body` starts with the outermost block, and the cases come innermost first. */
function casesOf(body: string, tableAt: number): { cases: Case[]; dispatch: string } {
  const openings = body
    .slice(0, tableAt)
    .split(/(?=\((?:block|local\.set) )/)
    .reverse();
  const pieces: string[] = [];
  for (let start = tableAt, at = start; pieces.length < openings.length; ) {
    if (body[at] === '(') at = endOfExpression(body, at);
    else if (body[at++] === ')') {
      pieces.push(body.slice(start, at - 1));
      start = at;
    }
    if (pieces.length === openings.length) pieces.push(body.slice(start));
  }
  const cases = openings.map((opening, index) => ({
    opening,
    label: /^\(block (\S+)/.exec(opening)?.[1],
    code: pieces[index + 1] as string,
  }));
  return { cases, dispatch: pieces[0] as string };
}

function reachableFrom(label: string, cases: Case[]): Set<Case> {
  const reached = new Set(cases.filter((each) => each.label === label));
  for (const each of reached) {
    const jumps = jumpsIn(each.code);
    for (const other of cases) if (other.label !== undefined && jumps.includes(other.label)) reached.add(other);
    const next = cases[cases.indexOf(each) + 1];
    if (next !== undefined && fallsThrough(each.code)) reached.add(next);
  }
  return reached;
}

const assemble = (cases: Case[], dispatch: string, codeOf: (each: Case) => string): string =>
  cases.reduce((inner, each) => `${each.opening}${inner})${codeOf(each)}`, dispatch);

/** They would be stored on every call, and the optimiser would have to keep each through every instruction. */
function computeWhereUsed(body: string): string {
  let result = body;
  for (const index of PRECOMPUTED) {
    const start = result.indexOf(`(local.set $${index} `);
    const assignment = result.slice(start, endOfExpression(result, start));
    const value = assignment.slice(assignment.indexOf('(', 1), -1);
    result = result.replace(assignment, '').replaceAll(`(local.get $${index})`, () => value);
  }
  return result;
}

function outline(module: WatModule, original: string): string {
  const body = computeWhereUsed(original);
  const declarations = [...body.matchAll(/\((?:param|local) \$(\w+) (\w+)\)/g)];
  const loopAt = body.indexOf(`(loop ${NEXT} `);
  const switchAt = body.indexOf('(block ', loopAt);
  const loopEnd = endOfExpression(body, loopAt) - 1;
  const setUp = body.slice(body.indexOf('(local.set $7 ', loopAt), switchAt);
  const { cases, dispatch } = casesOf(body.slice(switchAt, loopEnd), body.indexOf('(br_table ', switchAt) - switchAt);
  const targets = jumpsIn(dispatch);
  const opcodes = OUTLINED.split(' ').flatMap((range) => {
    const [first = 0, last = first] = range.split('-').map(Number);
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
  // The table starts at opcode 1.
  const moved = [...new Set(opcodes.map((opcode) => targets[opcode - 1]))] as string[];
  const nameOf = (label: string) => `${label}.outlined`;

  const isLive = (name: string | undefined) => LIVE.includes(Number(name));
  const declare = (kind: 'param' | 'local') =>
    declarations
      .flatMap(([, name, type]) => (isLive(name) === (kind === 'param') ? `(${kind} $${name} ${type})` : []))
      .join(' ');
  // The result is the stack's top, plus one if the instruction threw.
  const leave = (top: number, threw: number) =>
    wat`(global.set $nextInstruction %21) (return (i32.add %${top} (i32.const ${threw})))`;
  for (const label of moved) {
    const reached = reachableFrom(label, cases);
    const code = assemble(cases, `(br ${label})`, (each) =>
      reached.has(each) || each.code.trim() === '' ? each.code : '(unreachable)',
    );
    const exits = Object.entries(THROWS).reduce(
      (inner, [exit, top]) => `(block ${exit} ${inner}) ${leave(top, 1)}`,
      `(block ${NEXT} ${setUp} ${code}) ${leave(19, 0)}`,
    );
    module.outOfLine.push(nameOf(label));
    module.add(`(func ${nameOf(label)} ${declare('param')} (result i32) ${declare('local')} ${exits})`);
  }
  module.add('(global $nextInstruction (mut i32) (i32.const 0))');

  const table = targets.map((label) => (moved.includes(label) ? `${label}.moved` : label));
  const args = LIVE.map((index) => `(local.get $${index})`).join(' ');
  const calls = moved.reduce(
    (inner, label) => `(block ${label}.moved ${inner}) (local.set $19 (call ${nameOf(label)} ${args})) (br $returned)`,
    dispatch.replace(targets.join(' '), () => table.join(' ')),
  );
  const newDispatch = wat`(block $returned ${calls})
    (local.set $21 (global.get $nextInstruction))
    (br_if ${NEXT} (i32.eqz (i32.and %19 (i32.const 1))))
    (local.set $17 (i32.sub %19 (i32.const 1)))
    (br $block230)`;
  return body.slice(0, switchAt) + assemble(cases, newDispatch, ({ code }) => code) + body.slice(loopEnd);
}

export function outlineRareInstructions(module: WatModule): void {
  module.edit(C.JS_CallInternal, (body) => outline(module, body));
}
