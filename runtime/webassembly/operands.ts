/** Checks the types of a function's operands and blocks, and remembers where each operand came from. */
import type { Label, Local } from '../engine/wasm/code.ts';
import type { InstructionReader } from '../engine/wasm/instruction-reader.ts';
import type { FunctionType, ValueType } from '../engine/wasm/module.ts';

const MAX_HEIGHT = 50_000;

/** Where an operand came from, when that is not a local. */
export const Origin = { unknown: -1, constant: -2 } as const;

export interface Block extends FunctionType {
  kind: 'function' | 'block' | 'loop' | 'if' | 'else' | 'try' | 'catch' | 'catch_all' | 'try_table';
  label: Label;
  height: number;
  /** Where, in the output, the code that nothing can reach begins. */
  deadFrom: number | undefined;
  /** When it began, and when the first branch left it, by the clock of `Accesses`. */
  openedAt: number;
  leftAt: number;
  /** What any path into it, and any branch out of it, left stale. */
  staleAtStart: number;
  staleAtEnd: number;
  /** The local that holds what a `catch` caught. */
  exception: Local;
  /** Runs just before it ends. */
  finish: (() => void) | undefined;
}

export const branchTypes = (block: Block): readonly ValueType[] =>
  block.kind === 'loop' ? block.params : block.results;

export const sameTypes = (some: readonly ValueType[], others: readonly ValueType[]): boolean =>
  some.length === others.length && some.every((type, index) => type === others[index]);

export class Operands {
  readonly blocks: Block[] = [];
  block!: Block;
  height = 0;
  highest = 0;
  /** How many operands have been checked, which one instruction can make a thousand. */
  work = 0;
  /** By height: a local or an `Origin`, and with it when the local was read or what the constant is. */
  readonly origins: number[] = [];
  readonly details: number[] = [];
  /** Undefined stands for any type, in code that nothing can reach. */
  readonly #types: (ValueType | undefined)[] = [];
  readonly #reader: InstructionReader;

  constructor(reader: InstructionReader) {
    this.#reader = reader;
  }

  push(type: ValueType | undefined, origin: number = Origin.unknown, detail = 0): void {
    const at = this.height++;
    if (at === this.highest && ++this.highest > MAX_HEIGHT)
      this.#reader.fail(`operands exceed the limit of ${MAX_HEIGHT}`);
    this.#types[at] = type;
    this.origins[at] = origin;
    this.details[at] = detail;
  }

  pushAll(types: readonly ValueType[]): void {
    this.work += types.length;
    for (const type of types) this.push(type);
  }

  pop(expected?: ValueType): ValueType | undefined {
    if (this.height === this.block.height) {
      if (this.block.deadFrom === undefined) this.#reader.fail('not enough operands on the stack');
      this.origins[this.height] = Origin.unknown;
      return undefined;
    }
    const type = this.#types[--this.height];
    if (type !== expected && type !== undefined && expected !== undefined)
      this.#reader.fail(`expected type ${expected}, found ${type}`);
    return type;
  }

  popAll(types: readonly ValueType[]): void {
    this.work += types.length;
    for (let index = types.length - 1; index >= 0; index--) this.pop(types[index]);
  }

  /** Checks the top of the stack and leaves it as it is. */
  peekAll(types: readonly ValueType[]): void {
    const { height } = this;
    this.popAll(types);
    this.height = height;
  }

  open(block: Block): void {
    this.blocks.push(block);
    this.block = block;
  }

  /** At an `end`, `else` or `catch`. */
  popResults(): void {
    this.popAll(this.block.results);
    if (this.height !== this.block.height) this.#reader.fail('too many operands at the end of a block');
  }

  close(): void {
    this.blocks.pop();
    this.block = this.blocks.at(-1) as Block;
  }

  target(depth: number): Block {
    return this.blocks[this.blocks.length - 1 - depth] ?? this.#reader.fail(`invalid branch depth: ${depth}`);
  }
}
