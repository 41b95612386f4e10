/**
 * Writes one function: its frame, which is laid out as the interpreter's is, its body, and its ways out.
 *
 * It is called either with a callee, and then makes and frees a frame of its own, or with the number of an entry, and
 * then works in the interpreter's top frame and returns an `Exit` to it.
 */
import { Frame, JSObject, Runtime, Tag, VALUE_SIZE } from '../layout.ts';
import type { Code, Label } from '../wasm/code.ts';
import { Flow, LOOP_FUEL } from './flow.ts';
import { ENTRY_STEPS } from './helpers.ts';
import type { Imports } from './imports.ts';
import { Machine, type Task } from './machine.ts';
import { Param } from './operands.ts';
import { ANY, ENTRY_LIMIT, Exit, FrameMark, Kind, Seen, SITE_DEPTH_BITS, UNKNOWN } from './records.ts';
import { State } from './values.ts';

export interface CompiledFunction {
  readonly code: Code;
  /** How much C stack a run of it must take. See `platform/stack.ts`. */
  readonly padding: number;
  readonly entries: readonly number[];
  readonly hasColdCallees: boolean;
}

const BYTES_PER_POLL_COUNT = 128;
/** A call may go round its loops `LOOP_FUEL` times without counting them. */
const COST_OF_LOOPS = 8;
const MAX_UNROLLED_RELEASES = 24;

/** The variable that is given `this` at the start and never changes, which needs no reference of its own. */
function findSelfVariable({ source, feedback }: Task): number {
  const { instructions, isShared } = source;
  const index = instructions.findIndex(({ name, target }) => name === 'push_this' || target >= 0);
  const [push, put] = [instructions[index], instructions[index + 1]];
  if (source.isSuspendable || push?.name !== 'push_this' || feedback.flags(push.pc) & Seen.misguessed) return -1;
  if ((put?.name !== 'put_loc' && put?.name !== 'set_loc') || isShared[put.operand]) return -1;
  const isOnlyRead = instructions.every(
    (each) => each === put || !each.isOfVariable || each.operand !== put.operand || each.name === 'get_loc',
  );
  return isOnlyRead && put.operand >= source.argumentCount ? put.operand : -1;
}

class FunctionWriter {
  readonly #m: Machine;
  readonly #flow: Flow;
  /** Otherwise it reads them where the caller has them. */
  readonly #ownsArguments: boolean;
  readonly #canBeEntered: boolean;
  /** The C stack pointer as it was before the call. */
  readonly #stackBefore: number;
  /** The bottom of its own frame. */
  readonly #base: number;
  readonly #variablesOffset: number;
  readonly #size: number;
  /** The size of the frame on the thread's stack is known only at the end, so its share is filled in then. */
  #paddingAt = 0;

  constructor(task: Task, imports: Imports) {
    const m = new Machine(task, imports);
    const { argumentCount, variableCount, stackSize, referenceCount, instructions, isShared } = task.source;
    this.#m = m;
    this.#flow = new Flow(m);
    this.#canBeEntered = this.#flow.entries.length > 0 || task.source.isSuspendable;
    this.#ownsArguments =
      isShared.slice(0, argumentCount).includes(true) ||
      instructions.some(
        ({ isOfVariable, operand, name }) => isOfVariable && operand < argumentCount && name !== 'get_loc',
      );
    this.#stackBefore = m.local('i32');
    this.#base = m.local('i32');
    this.#variablesOffset = Frame.size + argumentCount * VALUE_SIZE;
    this.#size = (Frame.size + (variableCount + stackSize) * VALUE_SIZE + referenceCount * 4 + 15) & -16;
    m.selfVariable = findSelfVariable(task);
    m.frame = [this.#base, 0];
    m.variables = this.#canBeEntered ? [m.local('i32'), 0] : [this.#base, this.#variablesOffset];
    m.arguments = this.#ownsArguments && !this.#canBeEntered ? [this.#base, Frame.size] : [m.local('i32'), 0];
  }

  write(): CompiledFunction {
    const m = this.#m;
    const { code, source } = m;
    const leaving = code.open('block', 'i32');
    const [returned, threw, stepThrew, poll, step] = Array.from({ length: 5 }, () => code.open('block')) as Labels;
    m.exits = { returned, threw, stepThrew, poll, step };
    if (this.#canBeEntered) this.#takeOver();
    this.#flow.write(source.isSuspendable ? undefined : () => this.#makeFrame());
    code.unreachable().end().i32(Exit.step).br(leaving);
    code.end().i32(Exit.poll).br(leaving);
    code.end();
    this.#correctDepth();
    code.end().i32(Exit.threw).br(leaving);
    code.end();
    this.#ifEntered(() => {
      m.code.get(m.variables[0]).get(m.result).i64_store(m.slotPlace(0)[1]);
      code.i32(Exit.returned).br(leaving);
    });
    this.#freeFrame();
    code.end().set(m.stepResult);
    this.#ifEntered(() => code.get(m.stepResult).i64_extend_i32_u().return());
    this.#handOver();
    m.shapes.finish();
    const entries = this.#flow.entries.map(({ entry }) => entry);
    return { code, padding: this.#fillInPadding(), entries, hasColdCallees: m.coldCallees > 0 };
  }

  #ifEntered(write: () => void): void {
    if (this.#canBeEntered) this.#m.code.get(Param.callee).i32(ENTRY_LIMIT).i32_lt_u().if(write);
  }

  #takeOver(): void {
    const m = this.#m;
    const { code } = m;
    code.i32(LOOP_FUEL).set(this.#flow.fuel);
    this.#ifEntered(() => {
      code.get(Param.callee).set(this.#flow.sought);
      m.wordAt(m.source.runtime + Runtime.frame)
        .tee(this.#base)
        .i32_load(Frame.variables)
        .set(m.variables[0]);
      code.get(this.#base).i32_load(Frame.arguments).set(m.arguments[0]);
      code.get(this.#base).i32_load(Frame.function).i32_load(JSObject.captured).set(m.captured);
    });
  }

  #checkEntry(): void {
    const m = this.#m;
    const { code, source, imports } = m;
    const cost =
      1 +
      Math.floor((source.codeLength + this.#size) / BYTES_PER_POLL_COUNT) +
      (this.#canBeEntered ? COST_OF_LOOPS : 0);
    code.global_get(imports.countdown).i32(cost).i32_sub().tee(m.scratch).global_set(imports.countdown);
    code.global_get(imports.stackPointer).tee(this.#stackBefore);
    // Three bytes hold any size, in the longer form that wasm allows.
    code.i32(1 << 14);
    this.#paddingAt = code.out.length - 3;
    code.i32_sub().tee(this.#base);
    m.wordAt(source.runtime + Runtime.stackLimit)
      .i32_lt_s()
      .get(m.scratch)
      .i32(0)
      .i32_le_s()
      .i32_or();
    code.if(() => {
      code.i32(source.realm).get(this.#base).get(Param.callee);
      m.call('checkEntry').if(() => m.high(Tag.exception).return());
    });
    code.get(this.#base).global_set(imports.stackPointer);
  }

  /** The host's quick compiler gives each local a place on the thread's stack, of which a C frame may take three times its own size. */
  #fillInPadding(): number {
    const { code, localCount } = this.#m;
    const padding = (64 + localCount * 3 + 15) & -16;
    const size = Math.max(this.#size, padding);
    if (this.#paddingAt !== 0) code.out.view().set([size | 0x80, (size >> 7) | 0x80, size >> 14], this.#paddingAt);
    return padding;
  }

  #takeArguments(): void {
    const m = this.#m;
    const { code } = m;
    const { argumentCount } = m.source;
    if (argumentCount === 0) return;
    const given = this.#ownsArguments ? m.stepResult : m.arguments[0];
    code.get(Param.argv).set(given).get(Param.argc).i32(argumentCount).i32_lt_u().open('if');
    m.address([this.#base, Frame.size]).get(Param.argv).get(Param.argc).i32(argumentCount);
    m.call('padArguments').set(given).end();
    if (!this.#ownsArguments) return;
    if (this.#canBeEntered) m.address([this.#base, Frame.size]).set(m.arguments[0]);
    for (let index = 0; index < argumentCount; index++) {
      m.keepOnly();
      code.get(given).i64_load(index * VALUE_SIZE);
      const value = m.take('boxed', ANY);
      m.retain(value);
      m.store(m.variablePlace(index), value);
    }
  }

  /** What only closures and the interpreter read of a frame. */
  #describeFrame(): void {
    const m = this.#m;
    const places = [
      [Frame.arguments, m.arguments],
      [Frame.variables, m.variables],
      [Frame.references, m.slotPlace(m.source.stackSize)],
    ] as const;
    for (const [field, place] of places) {
      m.code.get(this.#base);
      m.address(place).i32_store(field);
    }
  }

  #makeFrame(): void {
    const m = this.#m;
    const { code, source } = m;
    const base = this.#base;
    const top = source.runtime + Runtime.frame;
    const kinds = source.isShared.map((isShared, at) =>
      isShared ? UNKNOWN : at < source.argumentCount ? ANY : Kind.nullish,
    );
    m.state = new State([], [], kinds);
    this.#checkEntry();
    code.get(base);
    m.wordAt(top).i32_store(Frame.previous).i32(0).get(base).i32_store(top);
    code.get(base).get(Param.this).i32_wrap_i64().i32(0).get(Param.this);
    m.high(Tag.object).i64_ge_u().select().i32_store(Frame.receiver);
    code.get(base).get(Param.callee).i64_extend_i32_u();
    m.high(Tag.object).i64_or().i64_store(Frame.function);
    const mode = source.mode | FrameMark.both;
    code.get(base).i32(mode).i32_store(Frame.mode).get(base).get(Param.newTarget).i32_store(Frame.newTarget);
    if (source.usesCaptured) code.get(Param.callee).i32_load(JSObject.captured).set(m.captured);
    if (this.#canBeEntered) m.address([base, this.#variablesOffset]).set(m.variables[0]);
    this.#takeArguments();
    const nothing = m.constant(0, Tag.undefined);
    for (let variable = source.argumentCount; variable < source.variableCount; variable++)
      m.store(m.variablePlace(variable), nothing);
    const [variables, references] = m.slotPlace(source.stackSize);
    for (let index = 0; index < source.referenceCount; index++)
      code
        .get(variables)
        .i32(0)
        .i32_store(references + index * 4);
    if (source.referenceCount > 0) this.#describeFrame();
  }

  /** A step that throws may have taken some of its operands off. */
  #correctDepth(): void {
    const m = this.#m;
    const { code } = m;
    code
      .get(this.#base)
      .get(this.#base)
      .i32_load(Frame.site)
      .i32(-1 << SITE_DEPTH_BITS)
      .i32_and()
      .get(m.stepResult);
    m.address(m.slotPlace(0)).i32_sub().i32(3).i32_shr_u().i32_or().i32_store(Frame.site);
  }

  #releaseVariables(): void {
    const m = this.#m;
    const { code } = m;
    const { argumentCount } = m.source;
    m.state = new State([], [], this.#flow.kindsOnReturn);
    const counted = m.state.kinds
      .map((_, variable) => m.newValue('variable', variable, 0, 'owned'))
      .filter((value) => m.isCounted(value) && value.index !== m.selfVariable)
      .filter(({ index }) => index >= argumentCount || this.#ownsArguments);
    if (counted.length <= MAX_UNROLLED_RELEASES) {
      for (const value of counted) m.release(value);
      return;
    }
    if (m.selfVariable >= 0) m.store(m.variablePlace(m.selfVariable), m.constant(0, Tag.undefined));
    m.address(this.#ownsArguments ? m.arguments : m.variables).set(m.stepResult);
    code.loop((again) => {
      code.get(m.stepResult).i64_load();
      m.release(m.take('boxed', ANY));
      code.get(m.stepResult).i32(VALUE_SIZE).i32_add().tee(m.stepResult);
      m.address(m.slotPlace(0)).i32_lt_u().br_if(again);
    });
  }

  #freeFrame(): void {
    const m = this.#m;
    const { code, source } = m;
    m.keepOnly();
    if (source.referenceCount > 0) {
      code.get(this.#base);
      m.call('closeVariables');
    }
    this.#releaseVariables();
    code
      .i32(0)
      .get(this.#base)
      .i32_load(Frame.previous)
      .i32_store(source.runtime + Runtime.frame);
    code.get(this.#stackBefore).global_set(m.imports.stackPointer).get(m.result).return();
  }

  /** The interpreter finishes the call. */
  #handOver(): void {
    const m = this.#m;
    const { code, source } = m;
    this.#describeFrame();
    m.state = new State([], [], new Array<number>(source.variableCount).fill(UNKNOWN));
    if (m.selfVariable >= 0) m.retain(m.readVariable(m.selfVariable));
    code.get(this.#base);
    m.address(this.#ownsArguments ? m.arguments : m.variables).get(m.stepResult);
    // What is passed here has to be kept through the whole function.
    const uses = (wanted: (name: string) => boolean) =>
      source.instructions.some(({ name }) => ENTRY_STEPS.includes(name) && wanted(name));
    if (uses((name) => name === 'push_this')) code.get(Param.this);
    else m.high(Tag.undefined);
    if (uses((name) => name !== 'push_this')) code.get(Param.argc).get(Param.argv);
    else code.i32(0).i32(0);
    m.call('resume').get(this.#stackBefore).global_set(m.imports.stackPointer);
  }
}

type Labels = [Label, Label, Label, Label, Label];

export const compileFunction = (task: Task, imports: Imports): CompiledFunction =>
  new FunctionWriter(task, imports).write();
