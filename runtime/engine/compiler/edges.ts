/** Brings the states of the edges that meet at a block into agreement. */
import type { Block } from './graph.ts';
import type { Machine } from './machine.ts';
import { ANY, COUNTED, Kind, NUMBER, UNKNOWN } from './records.ts';
import { formFor, type Hold, State, tagOfKinds, type Value, within } from './values.ts';

/** A frame that the interpreter has handed over at `block`. */
export function stateOnEntry(m: Machine, block: Block, kinds?: number[]): State {
  m.state = new State([], [], kinds?.slice() ?? new Array<number>(m.source.variableCount).fill(UNKNOWN));
  m.findInSlots(0, m.task.graph.depths[block.pc] as number, UNKNOWN);
  return m.state;
}

/** A few broad classes, so that one more kind seldom needs another compilation. */
function widen(seen: number): number {
  if (seen === 0) return UNKNOWN;
  if (tagOfKinds(seen) !== undefined) return seen;
  if (within(seen, NUMBER)) return NUMBER;
  return (seen & Kind.internal) | (seen & COUNTED ? ANY : ANY & ~COUNTED);
}

/** What every round of a loop may take its variables to be: what they have been, if the loop uses them. */
export function kindsAtLoop(m: Machine, head: Block): number[] {
  const { graph, feedback } = m.task;
  const kinds = new Array<number>(m.source.variableCount).fill(UNKNOWN);
  for (const { instructions } of graph.blocks.slice(head.order, head.last + 1)) {
    for (const { pc, operand, isOfVariable } of instructions) {
      if (isOfVariable && !m.source.isShared[operand] && m.hasRun(pc)) {
        const seen = widen(feedback.atLoop(head.entry, operand));
        // Of a value that will only be overwritten, all that matters is whether it must be released.
        kinds[operand] = m.mayRead(operand, head.pc) ? seen : UNKNOWN & (seen | ~COUNTED);
      }
    }
  }
  return kinds;
}

function widenVariables(m: Machine, kinds: readonly number[]): void {
  for (let variable = 0; variable < kinds.length; variable++) {
    const known = m.state.kinds[variable];
    if (known === Kind.int && known !== kinds[variable]) m.refine(m.readVariable(variable), kinds[variable] as number);
  }
}

/** Makes the current state that of a loop's head, with guards where it is not known to be. */
export function conformToLoop(m: Machine, head: Block, kinds: readonly number[]): void {
  for (let depth = 0; depth < m.stack.length; depth++) m.own(depth);
  m.storeVariables((variable) => m.mayRead(variable, head.pc));
  m.storeAll(m.stack);
  m.findInSlots(0, m.stack.length, UNKNOWN);
  m.commit();
  m.arrive(head.pc);
  for (let variable = 0; variable < kinds.length; variable++) {
    const wanted = kinds[variable] as number;
    if (!within(m.state.kinds[variable] as number, wanted)) m.narrowValue(m.readVariable(variable), wanted);
  }
  widenVariables(m, kinds);
}

const isSame = (a: Value, b: Value): boolean =>
  a.id === b.id && a.form === b.form && a.index === b.index && a.hold === b.hold;

function joinOperands(m: Machine, states: readonly State[], position: number): Value {
  const first = states[0]?.stack[position] as Value;
  let kinds = 0;
  let hold: Hold = 'lasting';
  for (const state of states) {
    m.state = state;
    const value = state.stack[position] as Value;
    kinds |= m.kindsOf(value);
    if (!m.isCounted(value) || hold === 'owned') continue;
    if (value.hold === 'owned') hold = 'owned';
    else if (value.hold === 'fleeting' || value.form === 'variable') hold = 'fleeting';
  }
  if (states.every(({ stack }) => isSame(stack[position] as Value, first))) return first.withKinds(kinds);
  return m.fresh(formFor(kinds), kinds, hold);
}

/** A state that each of these can be brought to. */
export function join(m: Machine, states: readonly State[]): State {
  const [first] = states as [State];
  if (states.length === 1) return first;
  const kinds = first.kinds.slice();
  for (const state of states) {
    for (let variable = 0; variable < kinds.length; variable++)
      (kinds[variable] as number) |= state.kinds[variable] as number;
  }
  m.keepOnly(states.flatMap(({ stack }) => stack));
  const stack = first.stack.map((_, position) => joinOperands(m, states, position));
  const stored = stack.map(({ id }, position) => (states.every((state) => state.stored[position] === id) ? id : 0));
  // A written checkpoint lies in the frame, so it needs none of its locals.
  const isShared = first.checkpoint?.isWritten && states.every(({ checkpoint }) => checkpoint === first.checkpoint);
  const needsCounting = stack.some(
    (value, position) => value.hold === 'owned' && value.id !== first.stack[position]?.id,
  );
  const unwritten = [...new Set(states.flatMap((state) => state.unwritten))];
  const stillWaiting = unwritten.filter((variable) => within(kinds[variable] as number, NUMBER));
  const isUntouched = isShared && !needsCounting && stillWaiting.length === unwritten.length;
  const joined = new State(stack, stored, kinds, isUntouched ? first.checkpoint : undefined);
  joined.unwritten = stillWaiting;
  if (states.every(({ site }) => site === first.site)) joined.site = first.site;
  joined.kept = first.kept.filter((each) => states.every(({ kept }) => kept.includes(each)));
  joined.shaped = first.shaped.filter(({ key, record }) =>
    states.every(({ shaped }) => shaped.some((each) => each.key === key && each.record === record)),
  );
  return joined;
}

export function conformToJoin(m: Machine, joined: State, mayRead: (variable: number) => boolean): void {
  if (m.state === joined) return;
  const isOperand = (variable: number) => m.stack.some(({ form, index }) => form === 'variable' && index === variable);
  m.storeVariables((variable) => !joined.unwritten.includes(variable) && (mayRead(variable) || isOperand(variable)));
  for (const [position, to] of joined.stack.entries()) {
    const from = m.stack[position] as Value;
    if (from.id === to.id) continue;
    if (to.hold === 'owned' && from.hold !== 'owned') m.retain(from);
    m.as(from, to.form).set(to.index);
  }
  widenVariables(m, joined.kinds);
}
