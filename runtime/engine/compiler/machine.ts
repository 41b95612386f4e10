/**
 * The operand stack and the variables as the compiler follows them, and the two ways out of compiled code: back to a
 * checkpoint when a guard fails, and on to the interpreter's unwinding when something throws.
 *
 * An instruction first makes its guards, with its operands still on the stack, and only then changes anything.
 */
import { Frame, Tag } from '../layout.ts';
import { OPCODES, Op, type OpcodeName } from '../opcodes.ts';
import type { Label, Local } from '../wasm/code.ts';
import type { Graph } from './graph.ts';
import { ENTRY_STEPS } from './helpers.ts';
import type { Imports } from './imports.ts';
import { findLifetimes } from './lifetimes.ts';
import { Operands, Param, type Place } from './operands.ts';
import type { Feedback, Layout } from './profile.ts';
import {
  ANY,
  COUNTED,
  Kind,
  MAX_BORROWED_DEPTH,
  Note,
  NUMBER,
  Profile,
  Root,
  Seen,
  SITE_DEPTH_BITS,
  UNKNOWN,
} from './records.ts';
import { Repeats } from './repeats.ts';
import { Shapes } from './shapes.ts';
import { check, type Instruction, type Source } from './source.ts';
import { type Value, within } from './values.ts';

/** All that the compiler reads to compile one function. */
export interface Task {
  readonly source: Source;
  readonly graph: Graph;
  readonly layout: Layout;
  readonly feedback: Feedback;
  readonly profile: number;
  /** Whether to compile even what has never run, in place of leaving for the interpreter there. */
  readonly isThorough: boolean;
  /** Whether guards are to fail now and then for no reason. */
  readonly isFailing: boolean;
  /** For records that last as long as the code. */
  readonly memory: { allocate(size: number): number; setWord(address: number, word: number): void };
  /** A `cold` one is small, but has no notes yet. */
  calleeAt(pc: number): Callee | 'cold' | undefined;
}

/** A function that may be written in line. */
export interface Callee {
  readonly task: Task;
  /** That of its profile, by which compiled code knows it. */
  readonly number: number;
  /** Sees that no other function ever gets that number. */
  accept(): void;
  /** Spares the other calls of it the attempt. */
  refuse(): void;
}

const MAX_INLINED_INSTRUCTIONS = 2000;

export interface Exits {
  step: Label;
  poll: Label;
  threw: Label;
  stepThrew: Label;
  /** With the result in `Machine.result`. */
  returned: Label;
}

export class Machine extends Operands {
  /** While a callee is written in line, this is its task, and `source` is still the frame's. */
  task: Task;
  /** How many callees are being written in line, one inside another. */
  nesting = 0;
  coldCallees = 0;
  #inlinedInstructions = 0;
  exits!: Exits;
  instruction!: Instruction;
  /** The rest of the block, of which an instruction may take some for itself. */
  upcoming: Instruction[] = [];
  /** The references of the closure that is running. */
  captured = this.local('i32');
  /** What the last step returned. */
  readonly stepResult = this.local('i32');
  readonly result = this.local('i64');
  /** The variable that borrows `this` for the whole call, or -1. */
  selfVariable = -1;
  readonly repeats = new Repeats(this);
  readonly shapes: Shapes;
  #lifetimes: ReturnType<typeof findLifetimes> | undefined;

  constructor(task: Task, imports: Imports) {
    super(task.source, imports);
    this.task = task;
    this.shapes = new Shapes(this);
  }

  get stack(): Value[] {
    return this.state.stack;
  }

  get flags(): number {
    return this.task.feedback.flags(this.instruction.pc);
  }

  /** Whether the notes on this instruction are a guide to what it will meet. */
  get canGuess(): boolean {
    return (this.flags & (Seen.ran | Seen.misguessed)) === Seen.ran;
  }

  get cache(): number {
    return this.task.profile + (this.task.layout.caches.get(this.instruction.pc) as number);
  }

  /** The kinds that this instruction's result has had. */
  get seenResult(): number {
    return this.task.feedback.top(this.instruction.next);
  }

  get canInlineMore(): boolean {
    return this.#inlinedInstructions < MAX_INLINED_INSTRUCTIONS;
  }

  spendOnInlining(instructions: number): void {
    this.#inlinedInstructions += instructions;
    check(this.canInlineMore, 'too much written in line');
  }

  hasRun(pc: number): boolean {
    return this.task.isThorough || (this.task.feedback.flags(pc) & Seen.ran) !== 0;
  }

  /** The kinds to expect of the top operand, or of the one below it. */
  seen(depth: 0 | 1): number {
    const { feedback } = this.task;
    const { pc } = this.instruction;
    return this.expected(this.peek(depth), depth === 0 ? feedback.top(pc) : feedback.second(pc));
  }

  expected(value: Value, noted: number): number {
    const known = this.kindsOf(value);
    return (this.canGuess && known & noted) || known;
  }

  /** Moves the checkpoint to `pc`, unless the one that there is has been written or has less to write. */
  arrive(pc: number): void {
    const { state } = this;
    const { checkpoint, stack } = state;
    if (checkpoint === undefined || (!checkpoint.isWritten && stack.length <= checkpoint.stack.length)) {
      state.checkpoint = { pc, stack: stack.slice(), isWritten: false };
      this.keepOnly(stack);
    } else this.keepOnly(stack, checkpoint.stack);
  }

  peek(depth = 0): Value {
    return this.stack[this.stack.length - 1 - depth] as Value;
  }

  push(value: Value): void {
    this.stack.push(value);
    if (this.stack.length > MAX_BORROWED_DEPTH) this.own(0);
  }

  /** Takes the top operand off as it is. A slot stays valid only until the next is stored. */
  pop(): Value {
    return this.stack.pop() as Value;
  }

  /** Something is done that the interpreter must not do again. */
  commit(): void {
    this.state.checkpoint = undefined;
  }

  #set(depth: number, value: Value): Value {
    this.stack[this.stack.length - 1 - depth] = value;
    return value;
  }

  /** Gives an operand a reference of its own, if it needs one. */
  own(depth: number): Value {
    let value = this.peek(depth);
    if (value.hold === 'owned' || !this.isCounted(value)) return value;
    if (value.form === 'variable') value = this.copyOf(value);
    this.retain(value);
    this.commit();
    return this.#set(depth, value.withHold('owned'));
  }

  /** Before anything may be freed: owns the fleeting operands, but for the top `spared`. */
  secure(spared = 0): void {
    for (let depth = spared; depth < this.stack.length; depth++)
      if (this.peek(depth).hold === 'fleeting') this.own(depth);
  }

  /** Takes an operand out of its slot, so that it can change places. */
  loosen(depth: number): Value {
    const value = this.peek(depth);
    return value.form === 'slot' ? this.#set(depth, this.copyOf(value)) : value;
  }

  /** Replaces the top `count` operands with the results, which may have been borrowed from them. */
  replace(count: number, ...results: Value[]): void {
    const { stack } = this;
    const owned = stack.splice(stack.length - count).filter((value) => value.hold === 'owned' && this.isCounted(value));
    for (const result of results) this.push(result);
    if (owned.length === 0) return;
    this.secure();
    for (const value of owned) this.release(value);
    this.commit();
  }

  storeAll(stack: readonly Value[]): void {
    const { stored } = this.state;
    for (let position = 0; position < stack.length; position++) {
      const value = stack[position] as Value;
      if (stored[position] !== value.id) this.store(this.slotPlace(position), value);
      stored[position] = value.id;
    }
  }

  mayRead(variable: number, pc: number): boolean {
    this.#lifetimes ??= findLifetimes(this.source);
    return this.#lifetimes(variable, pc);
  }

  /** Puts in the frame the numbers of the variables that are `wanted`. */
  storeVariables(isWanted: (variable: number) => boolean): void {
    const { state } = this;
    if (state.unwritten.length === 0) return;
    for (const variable of state.unwritten.filter(isWanted))
      this.store(this.variablePlace(variable), this.readVariable(variable));
    state.unwritten = state.unwritten.filter((variable) => !isWanted(variable));
  }

  #writeSite(pc: number, stack: readonly Value[]): void {
    this.storeVariables((variable) => this.mayRead(variable, pc));
    this.storeAll(stack);
    let site = stack.length;
    for (let position = 0; position < stack.length; position++) {
      const value = stack[position] as Value;
      if (value.hold === 'owned' || !this.isCounted(value)) continue;
      check(position < MAX_BORROWED_DEPTH, 'a borrowed operand too deep');
      site |= 1 << (SITE_DEPTH_BITS + position);
    }
    const [frame, offset] = this.frame;
    this.code
      .get(frame)
      .i32(this.source.codeAddress + pc)
      .i32_store(offset + Frame.pc);
    if (site === this.state.site) return;
    this.state.site = site;
    this.code
      .get(frame)
      .i32(site)
      .i32_store(offset + Frame.site);
  }

  /** Comes before an instruction's guards, outside any `if` of its own. */
  guarded(): void {
    const { checkpoint } = this.state;
    check(checkpoint, 'a guard after an effect');
    if (!checkpoint.isWritten) {
      this.#writeSite(checkpoint.pc, checkpoint.stack);
      this.state.checkpoint = { pc: checkpoint.pc, stack: checkpoint.stack, isWritten: true };
    }
    if (!this.task.isFailing) return;
    this.code.i32(0);
    this.wordAt(Root.misses).i32(1).i32_add().tee(this.scratch).i32_store(Root.misses);
    this.code.get(this.scratch).i32(0x9e3779b1).i32_mul().i32(29).i32_shr_u().i32_eqz().br_if(this.exits.step);
  }

  /** Leaves if wasm's top is nonzero. The interpreter must note something new when it does. */
  exitIf(): void {
    check(this.state.checkpoint?.isWritten, 'a guard with no checkpoint');
    this.code.br_if(this.exits.step);
  }

  /** The same where it would not: this instruction is marked, and the next version makes no guess here. */
  giveUpIf(): void {
    check(this.state.checkpoint?.isWritten, 'a guard with no checkpoint');
    this.code.if(() => this.giveUp());
  }

  giveUp(flags = this.flags | Seen.misguessed): void {
    const note = this.task.profile + Profile.size + this.instruction.pc * Note.size + Note.flags;
    this.code.i32(0).i32(flags).i32_store16(note).br(this.exits.step);
  }

  /** Has the interpreter go on from this very instruction. */
  leave(pc = this.instruction.pc, exit = this.exits.step): void {
    this.#writeSite(pc, this.stack);
    this.code.br(exit);
  }

  /** Records that a variable is of these kinds, which its value in the frame is known to be. */
  refine(variable: Value, kinds: number): void {
    const { index } = variable;
    const known = this.state.kinds[index] as number;
    if (kinds === Kind.int && known !== Kind.int) this.word(variable).set(this.numberLocal(index, kinds));
    else if (kinds !== Kind.int && within(kinds, NUMBER) && (known === Kind.int || !within(known, NUMBER))) {
      this.unboxFloat(variable, known === Kind.int ? known : kinds).set(this.numberLocal(index, kinds));
    }
    this.state.kinds[index] = kinds;
  }

  /** Guards that a value is of these kinds, and gives it as that is now known. */
  narrowValue(value: Value, kinds: number): Value {
    if (this.is(value, kinds)) return value;
    this.guarded();
    if (kinds === Kind.int && (value.form === 'float' || value.form === 'long')) {
      const int = this.fresh('word', Kind.int);
      this.fitsInt(value, int.index).i32_eqz();
      this.exitIf();
      return int;
    }
    if (kinds === NUMBER && value.form === 'variable' && within(NUMBER, this.kindsOf(value))) {
      this.unboxFloat(value, NUMBER, () => this.exitIf()).set(this.numberLocal(value.index, NUMBER));
      this.state.kinds[value.index] = NUMBER;
      return value;
    }
    this.lacks(value, kinds);
    this.exitIf();
    const left = this.kindsOf(value) & kinds;
    // Nothing after this guard can run, but it must still be valid.
    if (left === 0) return this.fresh('boxed', kinds);
    if (value.form !== 'variable') return value.withKinds(left);
    this.refine(value, left);
    return value;
  }

  narrow(depth: number, kinds: number): Value {
    const value = this.peek(depth);
    return this.is(value, kinds) ? value : this.#set(depth, this.narrowValue(value, kinds));
  }

  /** The same for a number that will be used as a float, which is checked as it is unboxed. */
  narrowToFloat(depth: number): Value {
    const value = this.peek(depth);
    if (value.form === 'variable' || this.is(value, NUMBER) || !within(NUMBER, value.kinds))
      return this.narrow(depth, NUMBER);
    this.guarded();
    const local = this.temporary('f64');
    this.unboxFloat(value, NUMBER, () => this.exitIf()).set(local);
    return this.#set(depth, value.movedTo('float', local, NUMBER));
  }

  readVariable(variable: number): Value {
    if (!this.source.isShared[variable]) return this.newValue('variable', variable, 0, 'lasting');
    const [base, offset] = this.variablePlace(variable);
    this.code.get(base).i64_load(offset);
    return this.take('boxed', ANY, 'fleeting');
  }

  /** Takes the operands that stand for a variable out of it, before it changes. */
  detach(variable: number): void {
    for (let depth = 0; depth < this.stack.length; depth++) {
      const value = this.peek(depth);
      if (value.form === 'variable' && value.index === variable) this.#set(depth, this.copyOf(value));
    }
  }

  /** Pops the top operand into a place that holds a value of the `old` kinds. `spared` operands are not needed after. */
  assign([base, offset]: Place, old: number, spared = 0): Value {
    const value = this.own(0);
    const previous = this.fresh('boxed', old, 'owned');
    if (this.isCounted(previous)) {
      this.secure(1 + spared);
      this.code.get(base).i64_load(offset).set(previous.index);
    }
    this.store([base, offset], value);
    this.release(previous);
    this.commit();
    return this.pop();
  }

  /** Any captured variable may be the same one under another number. */
  assignCaptured(place: Place, old: number): void {
    this.assign(place, old);
    this.state.forgetCaptured();
  }

  writeVariable(variable: number): void {
    const place = this.variablePlace(variable);
    if (this.source.isShared[variable]) {
      this.assignCaptured(place, UNKNOWN);
      return;
    }
    this.detach(variable);
    const { state } = this;
    const { kinds } = state;
    const canWait = this.is(this.peek(), NUMBER) && !((kinds[variable] as number) & COUNTED);
    if (variable === this.selfVariable) this.store(place, this.peek());
    const value =
      variable === this.selfVariable || canWait ? this.pop() : this.assign(place, kinds[variable] as number);
    if (canWait !== state.unwritten.includes(variable))
      state.unwritten = canWait ? [...state.unwritten, variable] : state.unwritten.filter((each) => each !== variable);
    state.forgetVariable(variable);
    const known = this.kindsOf(value);
    if (within(known, NUMBER))
      this.as(value, known === Kind.int ? 'word' : 'float').set(this.numberLocal(variable, known));
    kinds[variable] = known;
    // While the frame is as it was at the checkpoint, the interpreter can do this again.
    if (!canWait || variable === this.selfVariable || !state.checkpoint?.isWritten) this.commit();
  }

  /** Comes before a call that may throw or run guest code, and puts every operand in its slot. */
  spill(): void {
    check(this.nesting === 0, 'a callee that needs a frame');
    this.secure();
    this.#writeSite(this.instruction.next, this.stack);
    this.state.forgetAll();
    this.commit();
    // The host keeps no register across a call, so a local would only be stored a second time.
    for (const [position, value] of this.stack.entries()) {
      if (value.hold === 'owned' && value.isLocal && this.isCounted(value)) {
        this.stack[position] = value.movedTo('slot', position, value.kinds);
      }
    }
  }

  /** Takes the result of such a call from wasm's stack. */
  takeResult(kinds = ANY, detail?: number): Value {
    const result = this.fresh('boxed', kinds, 'owned', detail);
    this.code.tee(result.index);
    this.high(Tag.exception).i64_eq().br_if(this.exits.threw);
    return result;
  }

  /** The operands from `position` to `depth`, as the interpreter leaves them: owned, in their slots. */
  findInSlots(position: number, depth: number, kinds: number): void {
    const { stack, stored } = this.state;
    stack.length = position;
    while (stack.length < depth) {
      const value = this.newValue('slot', stack.length, kinds, 'owned');
      stored[stack.length] = value.id;
      stack.push(value);
    }
  }

  /** Runs the interpreter's code for this instruction, or for another that has no operand. */
  step(name: OpcodeName = this.instruction.opcode.name, topKinds = ANY): Local {
    const { code, instruction, stack } = this;
    const opcode = OPCODES[Op[name]];
    const { pops, pushes } = opcode === undefined || opcode === instruction.opcode ? instruction : opcode;
    for (let depth = 0; depth < pops; depth++) this.own(depth);
    this.spill();
    this.address(this.frame).i32(this.source.codeAddress + instruction.next - (opcode?.size ?? 0));
    this.address(this.slotPlace(stack.length));
    if (ENTRY_STEPS.includes(name)) code.get(Param.this).get(Param.argc).get(Param.argv);
    code.call(this.imports.step(name)).tee(this.stepResult).i32(1).i32_and().br_if(this.exits.stepThrew);
    const base = stack.length - pops;
    this.findInSlots(base, base + pushes, UNKNOWN);
    if (pushes > 0) this.#set(0, this.peek().withKinds(topKinds));
    return this.stepResult;
  }
}

/** Writes one instruction. Those that end a block are in `flow.ts`. */
export type Handler = (m: Machine, instruction: Instruction) => void;
export type Handlers = Partial<Record<OpcodeName, Handler>>;
