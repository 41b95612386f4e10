/**
 * Copies the code of instructions into functions of their own, unchanged. Compiled code calls these steps for all but
 * its quick cases, so their meaning is written once. The interpreter calls them for its rarer instructions: V8 takes
 * more than proportional time to optimise a large function, and a program runs at half speed until that is done.
 *
 * In C: each such case of the `switch` calls a function with the frame, which returns the stack's top.
 */
import { ENTRY_STEPS, RARE_STEPS, STEPS } from '../../../runtime/engine/compiler/helpers.ts';
import { Bytecode, Context, Frame, JSObject } from '../../../runtime/engine/layout.ts';
import { OPCODES, Op, type OpcodeName } from '../../../runtime/engine/opcodes.ts';
import { tagging } from '../objects.ts';
import { endOfExpression, matchAll, normalise } from '../pattern.ts';
import { SP, UNDEFINED } from '../snippets.ts';
import type { WatModule } from '../wat.ts';

const NEXT = '$dispatch';
/** Where an exception goes, and which local has the operand stack's top there. */
const THROWS = { $exception: 'sp', $exception_at_next_sp: 'next_sp' };
const C_FRAME = 160;

/** How a step works out from its frame each of the interpreter's registers that it uses. Each may use those before it. */
const FROM_FRAME = Object.entries({
  p: `(i32.load offset=${Frame.function} %sf)`,
  func_obj: `(i64.load offset=${Frame.function} %sf)`,
  b: `(i32.load offset=${JSObject.payload} %p)`,
  ctx: `(i32.load offset=${Bytecode.realm} %b)`,
  caller_ctx: '%ctx',
  rt: `(i32.load offset=${Context.runtime} %ctx)`,
  var_refs: `(i32.load offset=${JSObject.captured} %p)`,
  var_buf: `(i32.load offset=${Frame.variables} %sf)`,
  arg_buf: `(i32.load offset=${Frame.arguments} %sf)`,
  new_target: `(select ${tagging(`(i32.load offset=${Frame.newTarget} %sf)`)} ${UNDEFINED} (i32.load offset=${Frame.newTarget} %sf))`,
}).map(([name, value]) => [name, normalise(value)] as const);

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

/**
 * The C compiler works out some values on entry, for one instruction each. They would be stored on every call, and the
 * optimiser would have to keep each through every instruction.
 */
function computeWhereUsed(body: string): string {
  const end = body.indexOf(`(block $reenter (loop ${NEXT} `);
  const start = body.lastIndexOf('(then ', end) + '(then '.length;
  return matchAll(body.slice(start, end), '(local.set ?local *value)').reduce(
    (result, { holes }) => result.replaceAll(`(local.get ${holes.local})`, () => holes.value as string),
    body.slice(0, start) + body.slice(end),
  );
}

const parametersOf = (name: OpcodeName): string[] => [
  'sf',
  'pc',
  'next_sp',
  ...(ENTRY_STEPS.includes(name) ? ['this_obj', 'argc', 'argv'] : []),
];

/** `code` runs one instruction, and leaves by one of the interpreter's labels. */
function stepFunction(name: OpcodeName, code: string, types: Map<string, string>): string {
  const uses = (text: string, local: string) => text.includes(`(local.get $${local})`);
  const hasFrame = uses(code, 'c_frame');
  // The result is the stack's top, plus one if the instruction threw.
  const leave = (top: string, threw: number) => `
    ${hasFrame ? `(global.set ${SP} (i32.add %c_frame (i32.const ${C_FRAME})))` : ''}
    ${RARE_STEPS.includes(name) ? '(global.set $nextInstruction %pc)' : ''}
    (return (i32.add %${top} (i32.const ${threw})))`;
  const exits = Object.entries(THROWS).reduce(
    (inner, [exit, top]) => `(block ${exit} ${inner}) ${leave(top, 1)}`,
    `(block ${NEXT} (local.set $opcode (i32.const ${Op[name]})) ${code}) ${leave('next_sp', 0)}`,
  );
  const body = FROM_FRAME.reduceRight(
    (rest, [local, value]) => (uses(rest, local) ? `(local.set $${local} ${value}) ${rest}` : rest),
    exits,
  );
  const parameters = parametersOf(name);
  const declare = (kind: string, locals: string[]) =>
    locals.map((local) => `(${kind} $${local} ${types.get(local)})`).join(' ');
  return `(func $step.${name} ${declare('param', parameters)} (result i32)
    ${declare(
      'local',
      [...types.keys()].filter((local) => !parameters.includes(local)),
    )}
    ${hasFrame ? `(global.set ${SP} (local.tee $c_frame (i32.sub (global.get ${SP}) (i32.const ${C_FRAME}))))` : ''}
    ${body})`;
}

function outline(module: WatModule, original: string): string {
  const body = computeWhereUsed(original);
  const types = new Map(
    [...body.matchAll(/\((?:param|local) \$(\w+) (\w+)\)/g)].map(([, name = '', type = '']) => [name, type]),
  );
  const setUpAt = body.indexOf('(local.set $sp (local.get $next_sp))', body.indexOf(`(loop ${NEXT} `));
  const switchAt = body.indexOf('(block ', setUpAt);
  const loopEnd = endOfExpression(body, body.indexOf(`(loop ${NEXT} `)) - 1;
  const { cases, dispatch } = casesOf(body.slice(switchAt, loopEnd), body.indexOf('(br_table ', switchAt) - switchAt);
  const targets = jumpsIn(dispatch);
  for (const name of STEPS) {
    // The table starts at opcode 1.
    const label = targets[Op[name] - 1] as string;
    const reached = reachableFrom(label, cases);
    const code = assemble(cases, `(br ${label})`, (each) =>
      reached.has(each) || each.code.trim() === '' ? each.code : '(unreachable)',
    );
    module.outOfLine.push(`step.${name}`);
    module.add(stepFunction(name, body.slice(setUpAt, switchAt) + code, types));
  }
  module.add('(global $nextInstruction (mut i32) (i32.const 0))');

  // The case for an invalid opcode stays: with it moved, V8 kept the operand stack's top in memory instead of a register.
  const table = targets.map((label, index) => {
    const name = OPCODES[index + 1]?.name as OpcodeName;
    return RARE_STEPS.includes(name) ? `$moved.${name}` : label;
  });
  const call = (name: OpcodeName) =>
    `(call $step.${name} ${parametersOf(name)
      .map((local) => (local === 'pc' ? '%here' : `%${local}`))
      .join(' ')})`;
  const calls = RARE_STEPS.reduce(
    (inner, name) => `(block $moved.${name} ${inner}) (local.set $next_sp ${call(name)}) (br $returned)`,
    dispatch.replace(targets.join(' '), () => table.join(' ')),
  );
  const newDispatch = `(block $returned ${calls})
    (local.set $pc (global.get $nextInstruction))
    (br_if ${NEXT} (i32.eqz (i32.and %next_sp (i32.const 1))))
    (local.set $sp (i32.sub %next_sp (i32.const 1)))
    (br $exception)`;
  return body.slice(0, switchAt) + assemble(cases, newDispatch, ({ code }) => code) + body.slice(loopEnd);
}

export const test = ['test/engine/shape.test.js', 'rare instructions are outside the interpreter'];

export function apply(module: WatModule): void {
  module.edit('JS_CallInternal', (body) => outline(module, body));
}
