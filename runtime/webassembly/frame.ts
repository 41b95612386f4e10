/** The locals of one rewritten function, and its notes of the references that it holds. */
import { Code, type Label, type Local } from '../engine/wasm/code.ts';
import type { ValueType } from '../engine/wasm/module.ts';
import { Header, isRoot, lower, ROOM_PER_ROOT_BYTE } from './conventions.ts';
import type { Signature } from './plan.ts';
import type { Target } from './target.ts';

const ROOT_SIZE = 4;
/**
 * The host's frame has a slot of 8 bytes for each local and operand. A unit of room stands for three of its bytes, as
 * it does for the engine's frames.
 */
const ROOM_PER_VALUE = 3;
const ROOM_PER_VECTOR = 6;
const ROOM_PER_FRAME = 16;

export class Frame {
  readonly code: Code;
  /** The parameter that says how much of the stack is left. */
  readonly room: Local;
  /** By the source's indices. */
  readonly types: ValueType[];
  readonly outOfBounds: Label;
  readonly #exhausted: Label;
  readonly #bodyStart: number;
  readonly #target: Target;
  readonly #spares = new Map<ValueType, Local[]>();
  /** By local, or by the complement of an operand's height. */
  readonly #roots = new Map<number, number>();
  #rootsAddress: Local | undefined;
  #roomOfCaller: Local | undefined;

  constructor(target: Target, params: readonly ValueType[], locals: [count: number, type: ValueType][]) {
    this.code = new Code(params.length + 1);
    this.#exhausted = this.code.open('block');
    this.outOfBounds = this.code.open('block');
    this.#bodyStart = this.code.out.length;
    this.room = params.length;
    this.types = [...params];
    this.#target = target;
    for (const [count, type] of locals) {
      this.code.local(lower(type), count);
      for (let index = 0; index < count; index++) this.types.push(type);
    }
  }

  local(index: number): Local {
    return index < this.room ? index : index + 1;
  }

  /** A tail call gives the frame's room back. */
  roomOfCaller(): Local {
    this.#roomOfCaller ??= this.code.local('i32');
    return this.#roomOfCaller;
  }

  /** A local that is free from one of the source's instructions to the next. */
  spare(type: ValueType, index = 0): Local {
    const lowered = lower(type);
    const spares = this.#spares.get(lowered) ?? [];
    this.#spares.set(lowered, spares);
    spares[index] ??= this.code.local(lowered);
    return spares[index];
  }

  /** Notes the reference in `local` as the one that `holder` now has. */
  note(local: Local, holder = local): void {
    const root = this.#roots.get(holder) ?? this.#roots.size;
    this.#roots.set(holder, root);
    this.#target.hasRoots = true;
    this.#rootsAddress ??= this.code.local('i32');
    this.code
      .get(this.#rootsAddress)
      .get(local)
      .i64_store32(root * ROOT_SIZE);
  }

  /** Notes the references among operands that have just been pushed, from `height` up. */
  noteOperands(types: readonly ValueType[], height: number): void {
    const first = types.findIndex(isRoot);
    if (first < 0) return;
    const spares = types.slice(first).map((type, index) => this.spare(type, index));
    for (const spare of spares.toReversed()) this.code.set(spare);
    spares.forEach((spare, index) => {
      if (isRoot(types[first + index])) this.note(spare, ~(height + first + index));
      this.code.get(spare);
    });
  }

  /** Puts ahead of the body what only its end could tell: what it takes of the stack, and of the fuel. */
  finish(index: number, operands: number, fuel: number): void {
    const { code, room } = this;
    const params = this.types.slice(0, room).flatMap((type, index) => (isRoot(type) ? [index] : []));
    const rootRoom = (this.#roots.size + params.length) * ROOT_SIZE * ROOM_PER_ROOT_BYTE;
    const perValue = this.types.includes('v128') ? ROOM_PER_VECTOR : ROOM_PER_VALUE;
    const size = ROOM_PER_FRAME + (this.types.length + operands) * perValue + rootRoom;
    const isMetered = fuel > 0 || rootRoom > 0;
    if (isMetered) this.#addPrologue(size, fuel, rootRoom > 0, params);
    code.return().end().unreachable().end();
    if (!isMetered) {
      code.unreachable();
      return;
    }
    const isTail = this.#roomOfCaller !== undefined;
    const type = this.#target.plan.functions[index] as Signature;
    for (const param of code.params) code.get(param);
    code.i32(size).i32_add().i32(index)[isTail ? 'return_call' : 'call'](this.#target.restart(type, isTail));
  }

  #addPrologue(size: number, fuel: number, hasRoots: boolean, params: Local[]): void {
    const { code, room } = this;
    const body = code.out.view().slice(this.#bodyStart);
    code.out.length = this.#bodyStart;
    if (this.#roomOfCaller !== undefined) code.get(room).set(this.#roomOfCaller);
    this.#target.burn(code, this.spare('i32'), () => code.i32(fuel));
    code.get(room).i32(size).i32_sub().tee(room).i32_or().i32(0).i32_lt_s().br_if(this.#exhausted);
    if (hasRoots) {
      this.#rootsAddress ??= code.local('i32');
      this.#target.context(code).i32_load(Header.roots);
      code
        .get(room)
        .i32(ROOM_PER_ROOT_BYTE * ROOT_SIZE)
        .i32_div_u()
        .i32(ROOT_SIZE)
        .i32_mul();
      code.i32_add().set(this.#rootsAddress);
      for (const param of params) this.note(param);
    }
    code.out.bytes(body);
  }
}
