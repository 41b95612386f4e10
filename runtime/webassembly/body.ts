/** Checks one function and rewrites it, in a single pass. */
import type { Code } from '../engine/wasm/code.ts';
import { InstructionReader, MULTIPLE_MEMORIES } from '../engine/wasm/instruction-reader.ts';
import { INSTRUCTIONS, type Instruction, type InstructionName } from '../engine/wasm/instructions.ts';
import type { FunctionType, ReferenceType, ValueType } from '../engine/wasm/module.ts';
import { type Accesses, Stale } from './accesses.ts';
import { Control } from './control.ts';
import { isReference, isRoot, lower, PAGE_BITS, Service, Span } from './conventions.ts';
import { bytesToCompile, excessOf, fuelToCompile, fuelToEnter, type Size } from './costs.ts';
import { Frame } from './frame.ts';
import { type Operands, Origin, sameTypes } from './operands.ts';
import { type Plan, pick, type Signature } from './plan.ts';
import { copy, fillMemory, fillTable, tableEntry } from './spans.ts';
import { load, store, type Target } from './target.ts';

const WORK_PER_POLL = 50_000;
const BULK_OPERANDS = ['i32', 'i32', 'i32'] as const;
const MAY_TRAP = new Set<Instruction>(
  Object.values(INSTRUCTIONS).filter(({ name }) => /^i(32|64)_(div|rem|trunc_f)/.test(name)),
);

class BodyRewriter {
  readonly #reader: InstructionReader;
  readonly #target: Target;
  readonly #plan: Plan;
  readonly #results: readonly ValueType[];
  readonly #frame: Frame;
  readonly #code: Code;
  readonly #control: Control;
  readonly #operands: Operands;
  readonly #accesses: Accesses;
  #calls = 0;

  constructor(target: Target, { params, results }: FunctionType, body: Uint8Array) {
    this.#reader = new InstructionReader(body);
    this.#target = target;
    this.#plan = target.plan;
    this.#results = results;
    this.#frame = new Frame(target, params, this.#reader.locals());
    this.#code = this.#frame.code;
    this.#control = new Control(this.#reader, this.#frame, target, results);
    this.#operands = this.#control.operands;
    this.#accesses = this.#control.accesses;
  }

  rewrite(index: number): Code {
    const reader = this.#reader;
    const operands = this.#operands;
    const accesses = this.#accesses;
    for (let nextPoll = WORK_PER_POLL; operands.blocks.length > 0; ) {
      const instruction = reader.next();
      if (++accesses.now + operands.work > nextPoll) {
        nextPoll = accesses.now + operands.work + WORK_PER_POLL;
        this.#afford();
      }
      if (this.#rewritePure(instruction)) continue;
      this.#rewriteEffect(instruction);
      accesses.effectAt = accesses.now;
    }
    if (!reader.isAtEnd) reader.fail('code after the end of a function');
    const fuel = this.#control.fuelSince(0) + fuelToCompile(this.#size);
    // A short function that calls nothing is paid for by its caller.
    const isSlight = this.#calls === 0 && fuel <= 2 && operands.highest < 32;
    this.#frame.finish(index, operands.highest, fuelToEnter(fuel, isSlight, this.#plan.functions.length));
    this.#afford();
    return this.#code;
  }

  get #size(): Size {
    return {
      bytes: this.#code.out.length,
      values: this.#frame.types.length + this.#operands.highest,
      branches: this.#control.junctions,
      exits: this.#accesses.checks + this.#calls,
    };
  }

  #afford(): void {
    const excess = excessOf(this.#size);
    if (excess !== undefined) this.#reader.fail(excess);
    this.#target.needForCompiler(bytesToCompile(this.#size));
  }

  #copy(): void {
    const reader = this.#reader;
    this.#code.out.bytes(reader.source, reader.start, reader.position);
  }

  /** The instructions that can only compute, or trap for an access out of bounds. */
  #rewritePure(instruction: Instruction): boolean {
    const operands = this.#operands;
    const { type, immediate } = instruction;
    if (instruction === INSTRUCTIONS.local_get) {
      const [type, local] = [this.#localType(), this.#frame.local(this.#reader.first)];
      this.#code.get(local);
      if (isRoot(type)) this.#control.produce([type]);
      else operands.push(type, local, this.#accesses.now);
    } else if (instruction === INSTRUCTIONS.i32_const) {
      this.#copy();
      operands.push('i32', Origin.constant, this.#reader.first);
    } else if (instruction === INSTRUCTIONS.local_set || instruction === INSTRUCTIONS.local_tee) {
      this.#setLocal(instruction === INSTRUCTIONS.local_tee);
    } else if (instruction.width > 0) {
      this.#access(instruction, type as FunctionType);
    } else if (type !== undefined && immediate !== 'index' && immediate !== 'indices') {
      this.#copy();
      operands.popAll(type.params);
      operands.push(type.results[0]);
      if (MAY_TRAP.has(instruction)) this.#accesses.effectAt = this.#accesses.now;
    } else {
      return false;
    }
    return true;
  }

  #localType(): ValueType {
    return pick(this.#frame.types, this.#reader.first, 'local');
  }

  #setLocal(keeps: boolean): void {
    const [type, local] = [this.#localType(), this.#frame.local(this.#reader.first)];
    this.#operands.pop(type);
    this.#accesses.change(local);
    if (keeps) {
      this.#code.tee(local);
      this.#operands.push(type, local, this.#accesses.now);
    } else {
      this.#code.set(local);
    }
    if (isRoot(type)) this.#frame.note(local);
  }

  #access({ width }: Instruction, { params, results }: FunctionType): void {
    const operands = this.#operands;
    this.#requireMemory(0);
    operands.popAll(params);
    const spare = params[1] && this.#frame.spare(params[1]);
    if (spare !== undefined) this.#code.set(spare);
    const { origins, details, height } = operands;
    this.#accesses.translate(origins[height] as number, details[height] as number, this.#reader.first + width);
    if (spare !== undefined) this.#code.get(spare);
    this.#copy();
    if (results.length > 0) operands.push(results[0]);
    else this.#accesses.effectAt = this.#accesses.now;
  }

  #requireMemory(index: number): Code {
    if (index !== 0) this.#reader.refuse(MULTIPLE_MEMORIES);
    if (this.#plan.memory === undefined) this.#reader.fail('the module has no memory');
    return this.#code;
  }

  #rewriteEffect(instruction: Instruction): void {
    const control = this.#control;
    const { first } = this.#reader;
    const name = instruction.name as InstructionName;
    switch (name) {
      case 'end':
        control.end();
        break;
      case 'block':
      case 'loop':
      case 'if':
      case 'try':
        control.open(name);
        break;
      case 'br':
      case 'br_if':
        control.branch(name === 'br_if');
        break;
      case 'call':
      case 'return_call':
        this.#call(pick(this.#plan.functions, first, 'function'), name === 'return_call');
        break;
      case 'call_indirect':
      case 'return_call_indirect':
        this.#callIndirect(pick(this.#plan.types, first, 'type'), name === 'return_call_indirect');
        break;
      case 'global_get':
      case 'global_set':
        this.#global(name === 'global_set');
        break;
      case 'select':
      case 'select_typed':
        this.#select(name === 'select' ? undefined : (this.#reader.type as ValueType));
        break;
      case 'else':
        control.else();
        break;
      case 'br_table':
        control.branchTable();
        break;
      case 'catch':
      case 'catch_all':
        control.catch(name === 'catch' ? first : undefined);
        break;
      case 'delegate':
        control.delegate();
        break;
      case 'try_table':
        control.tryTable();
        break;
      case 'throw':
        control.throw();
        break;
      case 'throw_ref':
        control.throwReference();
        break;
      case 'rethrow':
        control.rethrow();
        break;
      default:
        if (name.startsWith('memory') || name === 'data_drop') this.#memory(name);
        else if (name.startsWith('table') || name === 'elem_drop') this.#table(name);
        else this.#other(name);
    }
  }

  #other(name: InstructionName): void {
    const code = this.#code;
    const operands = this.#operands;
    if (name === 'drop') {
      operands.pop();
      code.drop();
    } else if (name === 'return') {
      operands.popAll(this.#results);
      code.return();
      this.#control.stop();
    } else if (name === 'unreachable') {
      this.#target.trap(code, 'unreachable');
      this.#control.stop();
    } else if (name === 'ref_null') {
      code.i64(0);
      operands.push(this.#reader.type as ReferenceType);
    } else if (name === 'ref_is_null') {
      if (!isReference(operands.pop() ?? 'funcref')) this.#reader.fail('ref.is_null needs a reference');
      code.i64_eqz();
      operands.push('i32');
    } else if (name === 'ref_func') {
      const { first } = this.#reader;
      if (!this.#plan.declared.has(first)) this.#reader.fail(`undeclared reference to function #${first}`);
      code.i32(this.#plan.referenceTo(first)).call(this.#target.reference());
      operands.push('funcref');
    }
  }

  #select(declared: ValueType | undefined): void {
    const operands = this.#operands;
    operands.pop('i32');
    const second = operands.pop(declared);
    const first = operands.pop(declared ?? second);
    const type = declared ?? first ?? second;
    if (declared === undefined && type !== undefined && isReference(type))
      this.#reader.fail('select of references needs a type');
    this.#code.select();
    if (type === undefined) operands.push(type);
    else this.#control.produce([type]);
  }

  #call(type: Signature, isTail: boolean): void {
    const index = this.#target.functionIndex(this.#reader.first);
    this.#code.get(this.#roomFor(isTail))[isTail ? 'return_call' : 'call'](index);
    this.#afterCall(type, isTail);
  }

  #callIndirect(type: Signature, isTail: boolean): void {
    const [code, frame, target] = [this.#code, this.#frame, this.#target];
    const table = this.#reader.second;
    if (pick(this.#plan.tables, table, 'table').element !== 'funcref')
      this.#reader.fail('call_indirect needs a table of functions');
    this.#operands.pop('i32');
    tableEntry(target, code, table, frame.spare('i32'), frame.spare('i32', 1)).i64_load();
    target.locate(code, type, frame.spare('i64'), frame.room);
    code.set(frame.spare('i32')).get(this.#roomFor(isTail)).get(frame.spare('i32'));
    code[isTail ? 'return_call_indirect' : 'call_indirect'](target.functionType(type));
    this.#afterCall(type, isTail);
  }

  #roomFor(isTail: boolean): number {
    this.#target.hasTailCalls ||= isTail;
    return isTail ? this.#frame.roomOfCaller() : this.#frame.room;
  }

  #afterCall({ params, results }: FunctionType, isTail: boolean): void {
    this.#calls++;
    this.#accesses.stale = Stale.both;
    this.#operands.popAll(params);
    if (!isTail) this.#control.produce(results);
    else if (sameTypes(results, this.#results)) this.#control.stop();
    else this.#reader.fail('a tail call has other results than its function');
  }

  #global(sets: boolean): void {
    const code = this.#code;
    const global = pick(this.#plan.globals, this.#reader.first, 'global');
    const { value, mutable, initial } = global;
    if (sets) {
      if (!mutable) this.#reader.fail('an immutable global cannot be set');
      this.#operands.pop(value);
      const spare = this.#frame.spare(value);
      const offset = this.#target.globalPlace(code.set(spare), global);
      store(code.get(spare), value, offset);
      return;
    }
    const constant = mutable || initial === undefined || lower(value) !== 'i32' ? undefined : constantOf(initial);
    if (constant === undefined) {
      load(code, value, this.#target.globalPlace(code, global));
      this.#control.produce([value]);
    } else {
      code.i32(constant);
      this.#operands.push(value, Origin.constant, constant);
    }
  }

  #memory(name: InstructionName): void {
    const [code, target] = [this.#code, this.#target];
    const { first, second } = this.#reader;
    const type = INSTRUCTIONS[name].type as FunctionType;
    if (name === 'data_drop') {
      this.#dataSpan(first).i32(0).i32_store(Span.count);
      return;
    }
    this.#requireMemory(name === 'memory_init' ? second : name === 'memory_copy' ? first | second : first);
    if (name === 'memory_grow') {
      code.get(this.#frame.room).call(target.callback(Service.growMemory, type.params, type.results));
      this.#afterCall(type, false);
      return;
    }
    target.memorySpan(code);
    if (name === 'memory_size') code.i32_load(Span.count).i32(PAGE_BITS).i32_shr_u();
    else if (name === 'memory_fill') code.call(fillMemory(target));
    else (name === 'memory_init' ? this.#dataSpan(first) : target.memorySpan(code)).call(copy(target, 'memory'));
    this.#operands.popAll(type.params);
    this.#operands.pushAll(type.results);
  }

  #dataSpan(index: number): Code {
    if (this.#plan.module.dataCount === undefined) this.#reader.fail('the count of data segments is missing');
    pick(this.#plan.module.data, index, 'data segment');
    return this.#target.segmentSpan(this.#code, this.#plan.dataOffsets[index] ?? this.#plan.emptySpanOffset);
  }

  #table(name: InstructionName): void {
    const [code, frame, target, operands] = [this.#code, this.#frame, this.#target, this.#operands];
    const { first, second } = this.#reader;
    const elementsSpan = () => target.segmentSpan(code, pick(this.#plan.elementOffsets, first, 'element segment'));
    if (name === 'elem_drop') {
      elementsSpan().i32(0).i32_store(Span.count);
      return;
    }
    const table = name === 'table_init' ? second : first;
    const { element } = pick(this.#plan.tables, table, 'table');
    const entry = () => tableEntry(target, code, table, frame.spare('i32'), frame.spare('i32', 1));
    if (name === 'table_get') {
      operands.pop('i32');
      entry().i64_load();
      this.#control.produce([element]);
    } else if (name === 'table_set') {
      operands.popAll(['i32', element]);
      code.set(frame.spare(element));
      entry().get(frame.spare(element)).i64_store();
    } else if (name === 'table_size') {
      target.tableSpan(code, table).i32_load(Span.count);
      operands.push('i32');
    } else if (name === 'table_grow') {
      code.i32(table).get(frame.room);
      code.call(target.callback(Service.growTable, ['i64', 'i32', 'i32'], ['i32']));
      this.#afterCall({ params: [element, 'i32'], results: ['i32'] }, false);
    } else if (name === 'table_fill') {
      operands.popAll(['i32', element, 'i32']);
      target.tableSpan(code, table).call(fillTable(target));
    } else {
      operands.popAll(BULK_OPERANDS);
      target.tableSpan(code, table);
      if (name === 'table_init') elementsSpan();
      else target.tableSpan(code, second);
      code.call(copy(target, 'table'));
      const source =
        name === 'table_init' ? this.#plan.module.elements[first]?.type : this.#plan.tables[second]?.element;
      if (source !== element) this.#reader.fail(`a table of ${element} cannot take ${source}`);
    }
  }
}

/** The value of an expression that is one `i32.const`. */
function constantOf(expression: Uint8Array): number | undefined {
  const reader = new InstructionReader(expression);
  return reader.next() === INSTRUCTIONS.i32_const && reader.position === expression.length - 1
    ? reader.first
    : undefined;
}

export const rewriteBody = (target: Target, index: number, body: Uint8Array): Code =>
  new BodyRewriter(target, target.plan.functions[index] as Signature, body).rewrite(index);
