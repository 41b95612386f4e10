/** The rewritten module as it grows: its imports, and the pieces of code that its functions share. */
import { ModuleBuilder } from '../engine/wasm/builder.ts';
import { Code, expression, type Local } from '../engine/wasm/code.ts';
import { INSTRUCTIONS } from '../engine/wasm/instructions.ts';
import type { BlockType, FunctionType, ValueType } from '../engine/wasm/module.ts';
import {
  CALLBACK_SIZE,
  Header,
  INDEX_BITS,
  lower,
  type Meter,
  REFERENCE_BITS,
  Service,
  TRAP_CODES,
  type Trap,
  VALUE_ROOM,
} from './conventions.ts';
import { FUEL_PER_POLL } from './costs.ts';
import { type PlacedGlobal, type Plan, pick, type Signature } from './plan.ts';

/** What a rewritten module imports, all from `host`. Nothing else is within its reach. */
export interface HostImports {
  memory: WebAssembly.Memory;
  /** The addresses of the instance's context and of its memory's span. */
  context: number;
  span: number;
  /** The instance's number, in the high word. */
  identity: bigint;
  /** Thrown while the engine holds a guest exception. Rewritten code catches nothing else. */
  exception: unknown;
  callback(slot: number, room: number): void;
  /** As `callback`, with the guest exception as the argument. */
  caught(slot: number, room: number): void;
  poll(): void;
  trap(code: number): never;
  /** Where this instance's table has a function of another, or -1 if that one must be linked first. */
  resolve(instance: number, index: number): number;
}

/** The module's bytes, its copy in the host's engine, and machine code. */
const HOST_BYTES_PER_BYTE = 2;
const INDEX_MASK = 2 ** INDEX_BITS - 1;

/** An `i32.const` of a fixed length, so that `rewritePadded` can change it. Gives its place. */
export function writePadded(code: Code, value: number, length: number): number {
  const position = code.out.byte(INSTRUCTIONS.i32_const.opcode).length;
  for (let left = length - 1, rest = value; left >= 0; left--, rest >>>= 7)
    code.out.byte((rest & 0x7f) | (left > 0 ? 0x80 : 0));
  return position;
}

export function rewritePadded(code: Code, position: number, value: number, length: number): void {
  const end = code.out.length;
  code.out.length = position - 1;
  writePadded(code, value, length);
  code.out.length = end;
}

const numberType = (type: ValueType) => lower(type) as Exclude<ValueType, `${string}ref`>;
export const load = (code: Code, type: ValueType, offset: number): Code => code[`${numberType(type)}_load`](offset);
export const store = (code: Code, type: ValueType, offset: number): Code => code[`${numberType(type)}_store`](offset);

export class Target {
  readonly plan: Plan;
  readonly meter: Meter;
  readonly builder = new ModuleBuilder();
  /** Whether any frame or value can hold a reference that `lib` must find. */
  hasRoots = false;
  hasTailCalls = false;
  /** The most that the host's compiler will need for one function. */
  compilerBytes = 0;
  #size = 0;
  readonly #globals: Record<'context' | 'span' | 'identity' | 'fuel', number>;
  readonly #host: Record<'callback' | 'caught' | 'poll' | 'trap' | 'resolve', number>;
  readonly #firstFunction: number;
  readonly #shared = new Map<string, number>();
  readonly #functionTypes: number[] = [];

  constructor(plan: Plan, meter: Meter) {
    const { builder } = this;
    this.plan = plan;
    this.meter = meter;
    builder.importMemory('host', 'memory');
    builder.import('host', 'exception', { kind: 'tag', type: builder.type([], []) });
    this.#host = {
      callback: builder.importFunction('host', 'callback', ['i32', 'i32'], []),
      caught: builder.importFunction('host', 'caught', ['i32', 'i32'], []),
      poll: builder.importFunction('host', 'poll', [], []),
      trap: builder.importFunction('host', 'trap', ['i32'], []),
      resolve: builder.importFunction('host', 'resolve', ['i32', 'i32'], ['i32']),
    };
    this.#globals = {
      context: builder.importGlobal('host', 'context', 'i32', false),
      span: builder.importGlobal('host', 'span', 'i32', false),
      identity: builder.importGlobal('host', 'identity', 'i64', false),
      fuel: builder.global(
        { value: 'i32', mutable: true },
        expression((code) => code.i32(FUEL_PER_POLL)),
      ),
    };
    this.#firstFunction = Object.keys(this.#host).length;
    builder.module.functions = plan.functions.map((type) => this.functionType(type));
  }

  /** What the host will need for the module, so far. */
  get hostBytes(): number {
    return this.#size * HOST_BYTES_PER_BYTE;
  }

  functionIndex(index: number): number {
    return this.#firstFunction + index;
  }

  functionType({ params, results, index }: Signature): number {
    this.#functionTypes[index] ??= this.builder.type([...params.map(lower), 'i32'], results.map(lower));
    return this.#functionTypes[index];
  }

  blockType({ params, results }: FunctionType): BlockType {
    if (params.length > 0 || results.length > 1) return this.builder.type(params.map(lower), results.map(lower));
    return results[0] && lower(results[0]);
  }

  define(index: number, code: Code): void {
    this.builder.define(index, code);
    this.#size += code.out.length;
    this.needForCompiler(0);
  }

  needForCompiler(bytes: number): void {
    this.compilerBytes = Math.max(this.compilerBytes, bytes);
    this.meter.require(this.hostBytes + this.compilerBytes);
    this.meter.checkTime();
  }

  /** The function called `name`, which is written the first time that it is asked for. */
  shared<const P extends readonly ValueType[]>(
    name: string,
    params: P,
    results: readonly ValueType[],
    write: (code: Code, ...params: { -readonly [I in keyof P]: Local }) => void,
  ): number {
    let index = this.#shared.get(name);
    if (index === undefined) {
      index = this.builder.declare(params.map(lower), results.map(lower));
      this.#shared.set(name, index);
      const code = new Code(params.length);
      write(code, ...(code.params as never));
      this.define(index, code);
    }
    return index;
  }

  context(code: Code): Code {
    return code.global_get(this.#globals.context);
  }

  identity(code: Code): Code {
    return code.global_get(this.#globals.identity);
  }

  memorySpan(code: Code): Code {
    return code.global_get(this.#globals.span);
  }

  tableSpan(code: Code, table: number): Code {
    return this.context(code).i32_load(pick(this.plan.tables, table, 'table').offset);
  }

  segmentSpan(code: Code, offset: number): Code {
    return this.context(code).i32(offset).i32_add();
  }

  /** Pushes an address, and gives the offset from it at which the global's value lies. */
  globalPlace(code: Code, { offset, initial, mutable }: PlacedGlobal): number {
    this.context(code);
    if (initial !== undefined || !mutable) return offset;
    code.i32_load(offset);
    return 0;
  }

  /** Where arguments and results cross to and from `lib`. */
  values(code: Code): Code {
    return this.context(code).i32_load(Header.values);
  }

  storeValues(code: Code, types: readonly ValueType[], locals: readonly Local[]): void {
    types.forEach((type, index) => {
      store(this.values(code).get(locals[index] as Local), type, index * VALUE_ROOM);
    });
  }

  loadValues(code: Code, types: readonly ValueType[], first = 0): void {
    types.forEach((type, index) => {
      load(this.values(code), type, (first + index) * VALUE_ROOM);
    });
  }

  trap(code: Code, trap: Trap): Code {
    return code.i32(TRAP_CODES.indexOf(trap)).call(this.#host.trap).unreachable();
  }

  trapIf(code: Code, trap: Trap): Code {
    return code.if(() => this.trap(code, trap));
  }

  /** Takes what `amount` pushes from the fuel, and pushes what is left. */
  burn(code: Code, spare: Local, amount: () => void): Code {
    code.global_get(this.#globals.fuel);
    amount();
    return code.i32_sub().tee(spare).global_set(this.#globals.fuel).get(spare);
  }

  refuel(code: Code): Code {
    return code.i32(FUEL_PER_POLL).global_set(this.#globals.fuel).call(this.#host.poll);
  }

  /**
   * For a function that has found too little fuel or stack as it began. It takes the function's arguments and index,
   * and starts it again. Were the function to go on instead, the host would keep all its arguments in memory.
   */
  restart(type: Signature, isTail: boolean): number {
    const params: ValueType[] = [...type.params, 'i32', 'i32'];
    return this.shared(`restart ${type.index} ${isTail}`, params, type.results, (code) => {
      this.refuel(this.trapIf(code.global_get(this.#globals.fuel).i32(0).i32_ge_s(), 'stack'));
      for (const param of code.params) code.get(param);
      code[isTail ? 'return_call_indirect' : 'call_indirect'](this.functionType(type));
    });
  }

  /** The body of a function whose parameters, but for the last, go to one of `lib`'s callbacks. */
  writeCallback(code: Code, callback: number, { params, results }: FunctionType): void {
    this.storeValues(code, params, code.params);
    this.context(code).i32_load(Header.callbacks);
    code.i32(callback * CALLBACK_SIZE).i32_add();
    code.get(params.length).call(callback === Service.catch ? this.#host.caught : this.#host.callback);
    this.loadValues(code, results);
  }

  /** A function that takes `params` and the room. */
  callback(callback: number, params: readonly ValueType[], results: readonly ValueType[]): number {
    return this.shared<ValueType[]>(`callback ${callback}`, [...params, 'i32'], results, (code) =>
      this.writeCallback(code, callback, { params, results }),
    );
  }

  /** Turns the low word of a reference into the reference. An import keeps the identity that it came with. */
  reference(): number {
    const { importedFunctions, importsOffset } = this.plan;
    return this.shared('reference', ['i32'], ['funcref'], (code, low) => {
      code.get(low).i32(INDEX_MASK).i32_and().i32(importedFunctions).i32_lt_u();
      code.if(() => {
        code.get(low).i32(INDEX_MASK).i32_and().i32(REFERENCE_BITS).i32_shl();
        this.context(code).i32_add().i64_load(importsOffset).return();
      });
      this.identity(code).get(low).i64_extend_i32_u().i64_or();
    });
  }

  /** Turns the reference on the stack into a place in the instance's own table, if its shape is right. */
  locate(code: Code, { shape }: Signature, spare: Local, room: Local): void {
    const expected = () =>
      shape === 0
        ? this.identity(code)
        : this.identity(code)
            .i64(shape * 2 ** INDEX_BITS)
            .i64_or();
    expected().i64_xor().tee(spare).i64(INDEX_MASK).i64_le_u();
    code.if(
      () => code.get(spare).i32_wrap_i64(),
      () => code.get(spare).get(room).call(this.#locateElsewhere()),
      'i32',
    );
  }

  /** Takes the bits in which a reference differs from what `locate` expected. */
  #locateElsewhere(): number {
    return this.shared('locate', ['i64', 'i32'], ['i32'], (code, difference, room) => {
      const [instance, index, place] = [code.local('i32'), code.local('i32'), code.local('i32')];
      this.identity(code).get(difference).i64_xor().i64(32).i64_shr_u().i32_wrap_i64().tee(instance).i32_eqz();
      this.trapIf(code.get(difference).i32_wrap_i64().tee(index).i32(INDEX_MASK).i32_gt_u().i32_or(), 'signature');
      code.get(instance).get(index).call(this.#host.resolve).tee(place).i32(0).i32_ge_s();
      code.if(() => code.get(place).return());
      code
        .get(instance)
        .get(room)
        .call(this.callback(Service.link, ['i32'], []));
      code.get(instance).get(index).call(this.#host.resolve);
    });
  }
}
