/**
 * Turns instructions into the steps of a matcher. A look at the current character settles most choices, so few are
 * left on the stack, and a loop over one class of characters becomes one step.
 */
import { ANYTHING, type CharacterSet, type Summary, summaryOf } from './characters.ts';
import { type Instruction, NotCompilable, type Pattern } from './decode.ts';
import type { OpName } from './format.ts';
import { startsOf } from './starts.ts';

/** An instruction's index, or a number above those for the place where a loop gives a character back. */
export type Place = number;
export const UNBOUNDED = 0x7fffffff;
const MAX_LOOKAROUND_DEPTH = 16;

export type Step =
  | { kind: 'place'; place: Place }
  | { kind: 'jump'; to: Place; unless: Summary }
  /** Leaves `to` on the stack, to be tried if what follows fails. */
  | { kind: 'choice'; to: Place; when: Summary }
  | { kind: 'literal'; units: number[] }
  | { kind: 'consume'; set: CharacterSet }
  | { kind: 'peek'; set: CharacterSet; expected: boolean }
  | { kind: 'repeat'; set: CharacterSet; least: number; most: number }
  /** Follows a `repeat`, and gives its characters back until one can start what comes next. */
  | { kind: 'giveBack'; place: Place; until: Summary }
  | { kind: 'skip'; set: CharacterSet; until: Summary }
  /** Puts a slot's value on the stack, to be restored on the way back. */
  | { kind: 'keep'; slot: number }
  /** Without a value, it stores the current place. */
  | { kind: 'store'; slot: number; value?: number }
  /** Counts down. It goes `again` while above `optional`, is `done` at zero, and otherwise goes on. */
  | { kind: 'count'; slot: number; optional: number; mustAdvance: boolean; again: Place; done: Place }
  | { kind: 'look' | 'endLook'; depth: number }
  /** A test of the place, which consumes nothing. */
  | { kind: 'assert'; op: OpName }
  | { kind: 'plain'; instruction: Instruction };

export interface Plan {
  steps: Step[];
  /** The places that a forward jump names. */
  jumpedTo: Set<Place>;
  /** The places that are reached from the stack or by a jump back. */
  resumedAt: Set<Place>;
  start: Summary;
}

const MAX_STEPS = 20_000;
const MAX_SLOTS_IN_LOOKAROUND = 256;

/** Whether each instruction runs exactly once in every match. What such a one stores never needs restoring. */
function runsOnce(instructions: Instruction[]): boolean[] {
  if (instructions.some(({ op }) => op.startsWith('back_reference'))) return [];
  const changes = new Int32Array(instructions.length + 1);
  for (const [index, { target }] of instructions.entries()) {
    if (target < 0) continue;
    (changes[Math.min(index + 1, target)] as number)++;
    (changes[Math.max(index + 1, target)] as number)--;
  }
  let jumpsOver = 0;
  return instructions.map((_, index) => {
    jumpsOver += changes[index] as number;
    return jumpsOver === 0;
  });
}

function slotsWrittenBy({ op, slot, value }: Instruction): number[] {
  if (op === 'save_reset') return Array.from({ length: value + 1 - slot }, (_, index) => slot + index);
  return op.startsWith('save_') || op.startsWith('set_') ? [slot] : [];
}

/** The one code unit that an instruction matches, if it is of that kind. Half a pair may not match alone. */
function unitOf({ op, set }: Instruction): number | undefined {
  const unit = op === 'char' ? set?.points[0] : undefined;
  return unit === undefined || (unit & 0xf800) === 0xd800 ? undefined : unit;
}

export function plan({ instructions }: Pattern): Plan {
  const starts = startsOf(instructions);
  const once = runsOnce(instructions);
  const targets = new Set(instructions.map(({ target }) => target));
  const result: Plan = { steps: [], jumpedTo: new Set(), resumedAt: new Set(), start: starts[0] as Summary };
  const { steps, jumpedTo, resumedAt } = result;
  const at = (index: number) => instructions[index] ?? (instructions.at(-1) as Instruction);
  const startAt = (index: number) => starts[index] ?? ANYTHING;
  let index = 0;
  let depth = 0;
  let reachable = true;

  function add(step: Step): void {
    if (steps.push(step) > MAX_STEPS) throw new NotCompilable();
  }

  function named(place: Place): Place {
    (place > index ? jumpedTo : resumedAt).add(place);
    return place;
  }

  function jump(to: Place, unless: Summary = 0n): void {
    if (unless === ANYTHING || to === index + 1) return;
    add({ kind: 'jump', to: named(to), unless });
    if (unless === 0n) reachable = false;
  }

  function choice(to: Place, when: Summary): void {
    if (when === 0n) return;
    resumedAt.add(to);
    add({ kind: 'choice', to, when });
  }

  function repeat(set: CharacterSet, least: number, most: number, next: Place): void {
    add({ kind: 'repeat', set, least, most });
    if (least === most || (summaryOf(set.points) & startAt(next)) === 0n) return;
    const place = instructions.length + index;
    resumedAt.add(place);
    add({ kind: 'giveBack', place, until: startAt(next) });
  }

  /** The set of a branch that consumes one character and comes straight back here. */
  function loopsOver(branch: Place): CharacterSet | undefined {
    const after = at(branch + 1);
    return branch + 1 === index || (after.op === 'goto' && after.target === index) ? at(branch).set : undefined;
  }

  function split({ op, target }: Instruction): void {
    const [first, second] = op.endsWith('goto_first') ? [target, index + 1] : [index + 1, target];
    const [greedy, lazy] = op.startsWith('split') ? [loopsOver(first), loopsOver(second)] : [];
    if (greedy !== undefined) {
      repeat(greedy, 0, UNBOUNDED, second);
      jump(second);
      return;
    }
    if (lazy !== undefined) add({ kind: 'skip', set: lazy, until: startAt(first) });
    else if (startAt(first) !== ANYTHING) add({ kind: 'jump', to: named(second), unless: startAt(first) });
    choice(second, (startAt(first) & startAt(second)) === 0n ? 0n : startAt(second));
    jump(first);
  }

  function store(instruction: Instruction, value?: number): void {
    for (const slot of slotsWrittenBy(instruction)) {
      // Loops side by side share their registers, so those are always kept.
      if (!once[index] || !instruction.op.startsWith('save')) add({ kind: 'keep', slot });
      add(value === undefined ? { kind: 'store', slot } : { kind: 'store', slot, value });
    }
  }

  function startCount(instruction: Instruction): void {
    const [{ set }, loop] = [at(index + 1), at(index + 2)];
    if (set !== undefined && loop.target === index + 1 && (loop.op === 'loop' || loop.op === 'loop_split_goto_first')) {
      repeat(set, instruction.value - loop.value, instruction.value, index + 3);
      index += 2;
    } else store(instruction, instruction.value);
  }

  function look({ op, target }: Instruction): void {
    const { set } = at(index + 1);
    if (set !== undefined && target === index + 3) {
      add({ kind: 'peek', set, expected: op === 'lookahead' });
      index += 2;
      return;
    }
    if (op !== 'lookahead' && startAt(index + 1) !== ANYTHING)
      add({ kind: 'jump', to: named(target), unless: startAt(index + 1) });
    // Its end drops all that it left on the stack, so whatever it may change is kept first.
    const slots = new Set<number>();
    for (let inside = index + 1; (depths[inside] ?? 0) > depth; inside++) {
      const inner = at(inside);
      const written = slotsWrittenBy(inner);
      if (slots.size + written.length > MAX_SLOTS_IN_LOOKAROUND) throw new NotCompilable();
      for (const slot of written) slots.add(slot);
    }
    for (const slot of slots) add({ kind: 'keep', slot });
    add({ kind: 'look', depth });
    if (op !== 'lookahead') choice(target, ANYTHING);
  }

  function consume(set: CharacterSet): void {
    const units: number[] = [];
    for (let unit = unitOf(at(index)); unit !== undefined; unit = unitOf(at(index + units.length))) {
      if (units.length > 0 && targets.has(index + units.length)) break;
      units.push(unit);
    }
    add(units.length > 1 ? { kind: 'literal', units } : { kind: 'consume', set });
    index += Math.max(0, units.length - 1);
  }

  function translate(instruction: Instruction): void {
    const { op, set, target, slot, value } = instruction;
    if (set !== undefined) consume(set);
    else if (op === 'goto') jump(target);
    else if (op.startsWith('split')) split(instruction);
    else if (op === 'set_i32') startCount(instruction);
    else if (op === 'save_reset') store(instruction, 0);
    else if (op.startsWith('save') || op === 'set_char_pos') store(instruction);
    else if (op.endsWith('lookahead')) look(instruction);
    else if (/^line_|boundary/.test(op)) add({ kind: 'assert', op });
    else if (op.startsWith('loop')) {
      add({ kind: 'keep', slot });
      const mustAdvance = op.includes('check_adv');
      add({ kind: 'count', slot, optional: value, mustAdvance, again: named(target), done: named(index + 1) });
      if (op !== 'loop') split(instruction);
    } else {
      if (op.endsWith('lookahead_match')) add({ kind: 'endLook', depth });
      add({ kind: 'plain', instruction });
    }
  }

  const depths = instructions.map(({ op }) => {
    if (op.endsWith('lookahead_match')) return --depth;
    return op.endsWith('lookahead') ? depth++ : depth;
  });
  if (depths.some((each) => each < 0 || each >= MAX_LOOKAROUND_DEPTH)) throw new NotCompilable();

  for (; index < instructions.length; index++) {
    reachable ||= jumpedTo.has(index) || resumedAt.has(index);
    if (!reachable) continue;
    depth = depths[index] as number;
    add({ kind: 'place', place: index });
    translate(at(index));
  }
  return result;
}
