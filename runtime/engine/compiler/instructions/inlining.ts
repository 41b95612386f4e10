/**
 * Writes a small function in line, in place of a call. It gets no frame: its variables lie on the caller's operand stack,
 * and a guard that fails goes back to the caller's checkpoint, so that the interpreter makes the call. So it must not
 * throw, run other code, or make a guard after its first effect. That shows only as it is written, and then it is taken back.
 */
import { Bytecode, ClassId, JSObject, Tag } from '../../layout.ts';
import type { OpcodeName } from '../../opcodes.ts';
import type { Label } from '../../wasm/code.ts';
import { conformToJoin, join } from '../edges.ts';
import type { Block } from '../graph.ts';
import type { Callee, Machine, Task } from '../machine.ts';
import { Kind, Seen, STRICT_MODE } from '../records.ts';
import { check, type Instruction, unlessRefused } from '../source.ts';
import type { State, Value } from '../values.ts';
import { truthOf } from './comparisons.ts';
import { HANDLERS } from './index.ts';

/** What follows a branch is written again for each way to it. */
const MAX_WAYS = 6;
const MAX_NESTING = 3;
/** Their handlers work on the frame. */
const NEEDS_FRAME = /_loc|^(special_object|check_ctor|catch|nip_catch|object$|define_field|for_|iterator_)/;

const returns = (name: OpcodeName): boolean => /^(return|return_undef|tail_call|tail_call_method)$/.test(name);

class Inlining {
  readonly #m: Machine;
  readonly #callee: Task;
  /** Where the call's operands start. */
  readonly #base: number;
  readonly #isMethod: boolean;
  /** Of each variable, on the operand stack. */
  readonly #positions: number[] = [];
  readonly #labels: Label[] = [];
  readonly #ends: State[] = [];

  constructor(m: Machine, callee: Task, count: number, isMethod: boolean) {
    const { argumentCount, variableCount } = callee.source;
    this.#m = m;
    this.#callee = callee;
    this.#isMethod = isMethod;
    this.#base = m.stack.length - count - (isMethod ? 2 : 1);
    const first = m.stack.length - count;
    for (let variable = 0; variable < variableCount; variable++) {
      const isGiven = variable < Math.min(count, argumentCount);
      this.#positions.push(isGiven ? first + variable : m.stack.length);
      if (!isGiven) m.push(m.constant(0, Tag.undefined));
    }
  }

  /** Leaves the result in place of the call's operands. */
  write(): void {
    const m = this.#m;
    const { code } = m;
    const start = this.#callee.graph.blockAt(0);
    const ways = this.#waysFrom(start, 0);
    check(ways > 0 && ways <= MAX_WAYS, 'too many ways through a callee');
    const joined = code.open('block');
    while (this.#labels.length < ways) this.#labels.push(code.open('block'));
    this.#block(start);
    code.unreachable();
    const state = join(m, this.#ends);
    for (const end of this.#ends.reverse()) {
      code.end();
      m.state = end;
      conformToJoin(m, state, () => true);
      code.br(joined);
    }
    code.end();
    m.state = state;
  }

  #hasRun({ instructions }: Block): boolean {
    return this.#m.hasRun((instructions.at(-1) as Instruction).pc);
  }

  #waysFrom(block: Block, found: number): number {
    if (!this.#hasRun(block) || found > MAX_WAYS) return found;
    const { name } = block.instructions.at(-1) as Instruction;
    this.#m.spendOnInlining(block.instructions.length);
    const ways = block.successors.reduce((sum, next) => this.#waysFrom(next, sum), found);
    check(returns(name) || ways > found, 'a callee that has not returned');
    return returns(name) ? found + 1 : ways;
  }

  #block(block: Block): void {
    const m = this.#m;
    m.upcoming = block.instructions.slice().reverse();
    for (let instruction = m.upcoming.pop(); instruction !== undefined; instruction = m.upcoming.pop()) {
      const { name } = instruction;
      m.instruction = instruction;
      m.keepOnly(m.stack);
      if (name === 'if_true' || name === 'if_false') return void this.#branch(block);
      if (name !== 'goto' && name !== 'return') this.#instruction(instruction);
      if (returns(name)) return void this.#return();
    }
    this.#block(block.successors[0] as Block);
  }

  #branch({ successors }: Block): void {
    const m = this.#m;
    const [onTrue, onFalse] = (m.instruction.name === 'if_true' ? [...successors].reverse() : successors) as [
      Block,
      Block,
    ];
    const truth = truthOf(m);
    if (!this.#hasRun(onTrue) || !this.#hasRun(onFalse)) {
      m.word(truth);
      if (this.#hasRun(onTrue)) m.code.i32_eqz();
      m.exitIf();
      m.replace(1);
      return void this.#block(this.#hasRun(onTrue) ? onTrue : onFalse);
    }
    m.replace(1);
    const state = m.state.copy();
    m.word(truth).if(() => this.#block(onTrue));
    m.state = state;
    this.#block(onFalse);
  }

  #return(): void {
    const m = this.#m;
    const result = m.loosen(0);
    m.pop();
    // A constant lasts only as long as the callee.
    m.replace(
      m.stack.length - this.#base,
      result.hold === 'lasting' && result.form !== 'variable' ? result.withHold('fleeting') : result,
    );
    m.code.br(this.#labels[this.#ends.push(m.state) - 1] as Label);
  }

  #borrow(position: number): void {
    const m = this.#m;
    const value = m.stack[position] as Value;
    const copy = value.form === 'slot' ? m.copyOf(value) : value;
    m.push(copy.hold === 'owned' ? copy.withHold('fleeting') : copy);
  }

  /** The top operand and the variable change places. */
  #assign(position: number): void {
    const m = this.#m;
    const [old, value] = [m.loosen(m.stack.length - 1 - position), m.loosen(0)];
    m.stack[position] = value;
    m.stack[m.stack.length - 1] = old;
    m.replace(1);
  }

  #pushThis(): void {
    const m = this.#m;
    if (this.#isMethod) this.#borrow(this.#base);
    else m.push(m.constant(0, Tag.undefined));
    if (!(this.#callee.source.mode & STRICT_MODE)) m.narrow(0, Kind.object);
  }

  #instruction(instruction: Instruction): void {
    const m = this.#m;
    const { name, operand, isOfVariable } = instruction;
    const position = this.#positions[operand] as number;
    const access = isOfVariable ? /^(get|put|set)_loc(_check|_uninitialized)?$/.exec(name) : null;
    if (access?.[2] === '_check')
      check(!(m.kindsOf(m.stack[position] as Value) & Kind.internal), 'a variable that is not set');
    if (name === 'set_loc_uninitialized') {
      m.push(m.constant(0, Tag.uninitialized));
      this.#assign(position);
    } else if (access !== null) {
      if (access[1] !== 'get') this.#assign(position);
      if (access[1] !== 'put') this.#borrow(position);
    } else if (name === 'push_this') this.#pushThis();
    else {
      const handler = HANDLERS[name];
      check(handler && !NEEDS_FRAME.test(name), 'a callee that needs a frame');
      handler(m, instruction);
    }
  }
}

function guardCallee(m: Machine, depth: number, number: number): Value {
  const callee = m.narrow(depth, Kind.object);
  m.word(callee).i32_load16_u(JSObject.classId).i32(ClassId.function).i32_ne();
  m.exitIf();
  m.word(callee).i32_load(JSObject.payload).i32_load16_u(Bytecode.profile).i32(number).i32_ne();
  m.exitIf();
  return callee;
}

function write(m: Machine, { task, number, accept }: Callee, count: number, isMethod: boolean): true {
  const { code } = m;
  const { instruction, upcoming, captured, exits } = m;
  const caller = m.task;
  const restore = () => {
    Object.assign(m, { task: caller, instruction, upcoming, captured, exits });
    m.nesting--;
    // The two number their captured variables differently.
    m.state.forgetCaptured();
  };
  const done = code.open('block');
  m.exits = { ...exits, step: code.open('block') };
  m.nesting++;
  try {
    const callee = guardCallee(m, count, number);
    if (task.source.usesCaptured) {
      m.captured = m.local('i32');
      m.word(callee).i32_load(JSObject.captured).set(m.captured);
    }
    m.task = task;
    m.state.forgetCaptured();
    new Inlining(m, task, count, isMethod).write();
  } finally {
    restore();
  }
  code.br(done).end();
  // The call that the interpreter then makes adds to the callee's notes, so it is worth a second try.
  m.giveUp(m.canGuess ? undefined : Seen.ran | Seen.manyCallees);
  code.end();
  accept();
  return true;
}

/** Returns whether it wrote the call. */
export function inlineFunction(m: Machine, count: number, isMethod: boolean): boolean {
  const { coldCallees } = m;
  const found = m.nesting < MAX_NESTING && m.canInlineMore ? m.task.calleeAt(m.instruction.pc) : undefined;
  if (found === 'cold') m.coldCallees++;
  if (typeof found !== 'object') return false;
  m.guarded();
  const state = m.state.copy();
  const rewind = m.code.bookmark();
  if (unlessRefused(() => write(m, found, count, isMethod))) return true;
  rewind();
  if (m.coldCallees === coldCallees) found.refuse();
  m.state = state;
  m.keepOnly(state.stack);
  return false;
}
