/**
 * Moves the code of the interpreter's rarer instructions into functions of their own, unchanged. V8 takes more than
 * proportional time to optimise a large function, and a program runs at half speed until that is done.
 *
 * In C: each such case of the `switch` calls a function with the interpreter's registers, which returns the stack's
 * top.
 */
import { Op, type OpcodeName } from '../../../runtime/engine/opcodes.ts';
import { endOfExpression, matchAll } from '../pattern.ts';
import { REGISTERS } from '../registers.ts';
import type { WatModule } from '../wat.ts';

/**
 * Opcodes whose work is rare or dwarfs a call.
 * The case for an invalid opcode stays: with it moved, V8 kept the operand stack's top in memory instead of a register.
 */
const OUTLINED = `
  private_symbol special_object rest dup3 insert4 perm4 perm5 swap2 rot3l rot3r rot4l rot5l array_from apply
  check_ctor_return init_ctor check_brand add_brand throw throw_error eval apply_eval regexp get_super import
  put_var_init get_ref_value put_ref_value get_private_field put_private_field define_private_field get_array_el3
  get_super_value put_super_value set_name set_name_computed set_proto set_home_object define_array_el append
  copy_data_properties define_method define_method_computed define_class define_class_computed to_object to_propkey
  with_get_var with_put_var with_delete_var with_make_ref with_get_ref make_loc_ref make_arg_ref make_var_ref_ref
  make_var_ref for_in_start for_of_start for_await_of_start for_in_next for_await_of_next iterator_check_object
  iterator_get_value_done iterator_next iterator_call delete delete_var pow instanceof in private_in push_bigint_i32`
  .trim()
  .split(/\s+/) as OpcodeName[];

const NEXT = '$dispatch';
/** Where an exception goes, and which local has the operand stack's top there. */
const THROWS = { $exception: 'sp', $exception_at_next_sp: 'next_sp' };
/** The locals that hold something when an instruction starts. */
const LIVE = ['caller_ctx', 'func_obj', 'this_obj', 'new_target', 'argc', 'argv', 'here', 'sp', 'opcode', ...REGISTERS];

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
  const end = body.indexOf(`(loop ${NEXT} `);
  const start = body.lastIndexOf('(then ', end) + '(then '.length;
  return matchAll(body.slice(start, end), '(local.set ?local *value)').reduce(
    (result, { holes }) => result.replaceAll(`(local.get ${holes.local})`, () => holes.value as string),
    body.slice(0, start) + body.slice(end),
  );
}

function outline(module: WatModule, original: string): string {
  const body = computeWhereUsed(original);
  const declarations = [...body.matchAll(/\((?:param|local) \$(\w+) (\w+)\)/g)];
  const loopAt = body.indexOf(`(loop ${NEXT} `);
  const switchAt = body.indexOf('(block ', loopAt);
  const loopEnd = endOfExpression(body, loopAt) - 1;
  const setUp = body.slice(body.indexOf('(local.set $ret_val ', loopAt), switchAt);
  const { cases, dispatch } = casesOf(body.slice(switchAt, loopEnd), body.indexOf('(br_table ', switchAt) - switchAt);
  const targets = jumpsIn(dispatch);
  // The table starts at opcode 1.
  const moved = [...new Set(OUTLINED.map((name) => targets[Op[name] - 1]))] as string[];
  const nameOf = (label: string) => `${label}.outlined`;

  const isLive = (name: string | undefined) => LIVE.includes(name as string);
  const declare = (kind: 'param' | 'local') =>
    declarations
      .flatMap(([, name, type]) => (isLive(name) === (kind === 'param') ? `(${kind} $${name} ${type})` : []))
      .join(' ');
  // The result is the stack's top, plus one if the instruction threw.
  const leave = (top: string, threw: number) =>
    `(global.set $nextInstruction %pc) (return (i32.add %${top} (i32.const ${threw})))`;
  for (const label of moved) {
    const reached = reachableFrom(label, cases);
    const code = assemble(cases, `(br ${label})`, (each) =>
      reached.has(each) || each.code.trim() === '' ? each.code : '(unreachable)',
    );
    const exits = Object.entries(THROWS).reduce(
      (inner, [exit, top]) => `(block ${exit} ${inner}) ${leave(top, 1)}`,
      `(block ${NEXT} ${setUp} ${code}) ${leave('next_sp', 0)}`,
    );
    module.outOfLine.push(nameOf(label).slice(1));
    module.add(`(func ${nameOf(label)} ${declare('param')} (result i32) ${declare('local')} ${exits})`);
  }
  module.add('(global $nextInstruction (mut i32) (i32.const 0))');

  const table = targets.map((label) => (moved.includes(label) ? `${label}.moved` : label));
  const args = declarations.flatMap(([, name]) => (isLive(name) ? `%${name}` : [])).join(' ');
  const calls = moved.reduce(
    (inner, label) =>
      `(block ${label}.moved ${inner}) (local.set $next_sp (call ${nameOf(label)} ${args})) (br $returned)`,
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
