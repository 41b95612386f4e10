/** Rewrites blocks, branches and exceptions. Every loop burns fuel, and every kind of `try` catches one host tag. */
import type { Code, Label, Local } from '../engine/wasm/code.ts';
import type { CatchEntry, InstructionReader } from '../engine/wasm/instruction-reader.ts';
import { Catch } from '../engine/wasm/instructions.ts';
import type { FunctionType, ValueType } from '../engine/wasm/module.ts';
import { Accesses, Stale } from './accesses.ts';
import { Service } from './conventions.ts';
import type { Frame } from './frame.ts';
import { type Block, branchTypes, Operands, sameTypes } from './operands.ts';
import { pick } from './plan.ts';
import { rewritePadded, type Target, writePadded } from './target.ts';

const HOST_TAG = 0;
const NO_TYPES: readonly ValueType[] = [];
const SOURCE_BYTES_PER_FUEL = 64;
const FUEL_BYTES = 3;

export class Control {
  readonly operands: Operands;
  readonly accesses: Accesses;
  /** How many times paths part or meet, each of which costs the host's compiler a copy of its state. */
  junctions = 0;
  /** The source that loops have paid for. */
  #loopBytes = 0;
  #tryDepth = 0;
  readonly #reader: InstructionReader;
  readonly #frame: Frame;
  readonly #code: Code;
  readonly #target: Target;
  /** The local for what is caught, by how many handlers are around. */
  readonly #exceptions: Local[] = [];

  constructor(reader: InstructionReader, frame: Frame, target: Target, results: readonly ValueType[]) {
    this.#reader = reader;
    this.#frame = frame;
    this.#code = frame.code;
    this.#target = target;
    this.operands = new Operands(reader);
    this.accesses = new Accesses(frame, target);
    this.#enter('function', { params: NO_TYPES, results }, frame.code.outermost);
  }

  /** What the code since `start` costs, without that of the loops that began after `loopBytes` was noted. */
  fuelSince(start: number, loopBytes = 0): number {
    return 1 + Math.floor((this.#reader.position - start - (this.#loopBytes - loopBytes)) / SOURCE_BYTES_PER_FUEL);
  }

  /** Pushes values that the code has just left on the stack. */
  produce(types: readonly ValueType[]): void {
    this.#frame.noteOperands(types, this.operands.height);
    this.operands.pushAll(types);
  }

  /** Nothing after this is reached, until the block ends. */
  stop(): void {
    const { operands } = this;
    operands.block.deadFrom ??= this.#code.out.length;
    operands.height = operands.block.height;
  }

  open(kind: 'block' | 'loop' | 'if' | 'try'): void {
    const type = this.#blockType();
    if (kind === 'if') this.operands.pop('i32');
    this.operands.popAll(type.params);
    if (kind === 'loop') this.#openLoop(type);
    else this.#enter(kind, type, this.#code.open(kind, this.#target.blockType(type)));
    this.produce(type.params);
  }

  else(): void {
    const { block } = this.operands;
    if (block.kind !== 'if') this.#reader.fail('else does not match an if');
    this.#endArm(block, block.openedAt);
    block.kind = 'else';
    this.#code.else();
    this.accesses.stale = block.staleAtStart;
    this.operands.pushAll(block.params);
  }

  end(): void {
    const { block } = this.operands;
    if (block.kind === 'if') {
      if (!sameTypes(block.params, block.results)) this.#reader.fail('an if with no else changes the stack');
      block.staleAtEnd |= block.staleAtStart;
    }
    this.#endArm(block, block.kind === 'block' || block.kind === 'loop' ? block.leftAt : block.openedAt);
    block.finish?.();
    this.operands.close();
    if (block.kind === 'function') return;
    this.#code.end();
    this.#leave(block);
  }

  branch(isConditional: boolean): void {
    const { operands } = this;
    const block = this.#branchTo(this.#reader.first);
    if (isConditional) operands.pop('i32');
    operands.popAll(branchTypes(block));
    if (isConditional) {
      this.#code.br_if(block.label);
      operands.pushAll(branchTypes(block));
    } else {
      this.#code.br(block.label);
      this.stop();
    }
  }

  branchTable(): void {
    const { first, labels } = this.#reader;
    const { operands } = this;
    const otherwise = operands.target(first);
    operands.pop('i32');
    for (const depth of new Set([first, ...labels])) {
      const types = branchTypes(this.#branchTo(depth));
      if (types.length !== branchTypes(otherwise).length) this.#reader.fail('the targets of br_table differ in arity');
      operands.peekAll(types);
    }
    this.#code.br_table(
      labels.map((depth) => operands.target(depth).label),
      otherwise.label,
    );
    this.stop();
  }

  throw(): void {
    const tag = this.#reader.first;
    const { params } = pick(this.#target.plan.tags, tag, 'tag');
    this.operands.popAll(params);
    this.#callBack(this.#target.plan.tagCallback(tag), params, NO_TYPES).unreachable();
    this.stop();
  }

  throwReference(): void {
    const exception = this.#frame.spare('exnref');
    this.operands.pop('exnref');
    this.#target.trapIf(this.#code.tee(exception).i64_eqz(), 'nullException');
    this.#rethrow(exception);
    this.stop();
  }

  rethrow(): void {
    const block = this.operands.target(this.#reader.first);
    if (block.kind !== 'catch' && block.kind !== 'catch_all') this.#reader.fail('rethrow does not name a catch');
    this.#rethrow(block.exception);
    this.stop();
  }

  /** All the handlers of a `try` become one, in which each `catch` is an `if` that leaves the `try` when it is done. */
  catch(tag: number | undefined): void {
    const code = this.#code;
    const { block } = this.operands;
    if (block.kind !== 'try' && block.kind !== 'catch') this.#reader.fail('catch does not match a try');
    this.#endArm(block, block.openedAt);
    if (block.kind === 'try') block.exception = this.#beginHandler();
    else code.br(block.label).end();
    block.kind = tag === undefined ? 'catch_all' : 'catch';
    block.finish = () => {
      this.#tryDepth--;
      if (tag === undefined) return;
      code.br(block.label).end();
      this.#rethrow(block.exception);
    };
    this.accesses.stale = Stale.both;
    if (tag !== undefined) this.produce(this.#openMatch(block.exception, tag));
  }

  delegate(): void {
    const { block } = this.operands;
    if (block.kind !== 'try') this.#reader.fail('delegate does not match a try');
    this.#endArm(block, block.openedAt);
    this.operands.close();
    this.#code.delegate(this.operands.target(this.#reader.first).label);
    this.#leave(block);
  }

  tryTable(): void {
    const clauses = this.#reader.catches.map((entry) => ({ ...entry, to: this.#catchTarget(entry) }));
    this.open('try');
    const { block } = this.operands;
    block.kind = 'try_table';
    block.finish = () => {
      const exception = this.#beginHandler();
      for (const { kind, tag, to } of clauses) {
        if (tag !== undefined) this.#openMatch(exception, tag);
        if (kind === Catch.tagWithReference || kind === Catch.allWithReference) this.#code.get(exception);
        this.#code.br(to.label);
        if (tag !== undefined) this.#code.end();
        this.#target.needForCompiler(this.#code.out.length);
      }
      this.#rethrow(exception);
      this.#tryDepth--;
    };
  }

  #catchTarget({ kind, tag, label }: CatchEntry): Block {
    const block = this.#branchTo(label);
    const payload = tag === undefined ? NO_TYPES : pick(this.#target.plan.tags, tag, 'tag').params;
    const hasReference = kind === Catch.tagWithReference || kind === Catch.allWithReference;
    if (!sameTypes(hasReference ? [...payload, 'exnref'] : payload, branchTypes(block)))
      this.#reader.fail('a catch clause does not match its target');
    block.staleAtEnd |= Stale.both;
    return block;
  }

  #beginHandler(): Local {
    const depth = this.#tryDepth++;
    this.#exceptions[depth] ??= this.#code.local('i64');
    const exception = this.#exceptions[depth];
    this.#code.catch(HOST_TAG);
    this.#callBack(Service.catch, NO_TYPES, ['exnref']).set(exception);
    this.#frame.note(exception);
    return exception;
  }

  /** Opens an `if` that begins with the tag's payload on the stack. */
  #openMatch(exception: Local, tag: number): readonly ValueType[] {
    const { params } = pick(this.#target.plan.tags, tag, 'tag');
    this.#code.get(exception);
    this.#callBack(this.#target.plan.tagCallback(tag) + 1, ['exnref'], ['i32']).open('if');
    this.#target.loadValues(this.#code, params, 1);
    return params;
  }

  #rethrow(exception: Local): void {
    this.#code.get(exception);
    this.#callBack(Service.rethrow, ['exnref'], NO_TYPES).unreachable();
  }

  #callBack(callback: number, params: readonly ValueType[], results: readonly ValueType[]): Code {
    this.junctions++;
    return this.#code.get(this.#frame.room).call(this.#target.callback(callback, params, results));
  }

  #blockType(): FunctionType {
    const { type } = this.#reader;
    if (typeof type === 'number') return pick(this.#target.plan.types, type, 'type');
    return { params: NO_TYPES, results: type === undefined ? NO_TYPES : [type] };
  }

  #enter(kind: Block['kind'], { params, results }: FunctionType, label: Label): Block {
    const block: Block = {
      kind,
      params,
      results,
      label,
      height: this.operands.height,
      deadFrom: undefined,
      openedAt: this.accesses.now,
      leftAt: Infinity,
      staleAtStart: this.accesses.stale,
      staleAtEnd: 0,
      exception: -1,
      finish: undefined,
    };
    this.operands.open(block);
    this.junctions++;
    return block;
  }

  /** The look at the clock comes after the loop's body, where it is out of the way. */
  #openLoop(type: FunctionType): void {
    const { accesses } = this;
    const [code, target] = [this.#code, this.#target];
    const [start, loopBytes, outerLoopAt] = [this.#reader.position, this.#loopBytes, accesses.loopAt];
    let position = 0;
    accesses.stale = Stale.both;
    accesses.loopAt = accesses.now;
    const done = code.open('block', target.blockType(type));
    const loop = this.#enter('loop', type, code.open('loop', target.blockType(type)));
    const exhausted = code.open('block', target.blockType({ params: type.params, results: type.params }));
    target.burn(code, this.#frame.spare('i32'), () => {
      position = writePadded(code, 0, FUEL_BYTES);
    });
    code.i32(0).i32_lt_s().br_if(exhausted);
    loop.finish = () => {
      target.refuel(code.br(done).end()).br(loop.label).end();
      rewritePadded(code, position, this.fuelSince(start, loopBytes), FUEL_BYTES);
      this.#loopBytes = loopBytes + this.#reader.position - start;
      accesses.loopAt = outerLoopAt;
    };
  }

  #branchTo(depth: number): Block {
    const block = this.operands.target(depth);
    const { accesses } = this;
    this.junctions++;
    if (block.kind !== 'loop') {
      block.leftAt = Math.min(block.leftAt, accesses.now);
      block.staleAtEnd |= accesses.stale;
    }
    return block;
  }

  /** Code that nothing reaches has been checked, and is now left out. */
  #endArm(block: Block, partedAt: number): void {
    this.operands.popResults();
    if (block.deadFrom === undefined) block.staleAtEnd |= this.accesses.stale;
    else this.#code.out.length = block.deadFrom;
    this.accesses.forgetSince(partedAt);
    block.deadFrom = undefined;
  }

  #leave(block: Block): void {
    this.accesses.stale = block.staleAtEnd;
    this.produce(block.results);
  }
}
