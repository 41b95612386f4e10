/** Builds one function's body. Each instruction is a method that writes its bytes at once, and they chain. */
import { ByteWriter } from './bytes.ts';
import { Catch, INSTRUCTIONS, type Instruction, type InstructionName } from './instructions.ts';
import {
  type BlockType,
  type Expression,
  NO_RESULT,
  type ReferenceType,
  VALUE_TYPES,
  type ValueType,
} from './module.ts';

export type Local = number;

/** A block that branches can name. */
export interface Label {
  readonly depth: number;
}

/** Without a tag it catches everything. */
export interface CatchClause {
  tag?: number | undefined;
  label: Label;
  withReference?: boolean;
}

interface Arguments {
  none: [];
  label: [label: Label];
  labels: [labels: readonly Label[], otherwise: Label];
  index: [index?: number];
  /** For `call_indirect`, a type and a table. */
  indices: [first?: number, second?: number];
  types: [type: ValueType];
  reference: [type: ReferenceType];
  memory: [offset?: number];
  memoryLane: [offset: number, lane: number];
  lane: [lane: number];
  i32: [value: number];
  i64: [value: number | bigint];
  f32: [value: number];
  f64: [value: number];
  v128: [bytes: Uint8Array];
}

type Structured = 'block' | 'loop' | 'if' | 'try' | 'try_table' | 'end' | 'delegate';
type Plain = Exclude<InstructionName, Structured>;
type Methods = { [N in Plain]: (...args: Arguments[(typeof INSTRUCTIONS)[N]['immediate']]) => Code };
type Body = (label: Label) => void;

class Emitter {
  /** The instructions so far. */
  readonly out = new ByteWriter();
}

export class Code extends (Emitter as new () => Emitter & Methods) {
  readonly params: readonly Local[];
  /** A branch to this returns. */
  readonly outermost: Label = { depth: 0 };
  readonly #open = [this.outermost];
  readonly #locals: [count: number, type: ValueType][] = [];
  #localCount: number;

  constructor(paramCount = 0) {
    super();
    this.params = Array.from({ length: paramCount }, (_, index) => index);
    this.#localCount = paramCount;
  }

  /** Declares `count` locals, at any point, and gives the first. */
  local(type: ValueType, count = 1): Local {
    const last = this.#locals.at(-1);
    if (last?.[1] === type) last[0] += count;
    else this.#locals.push([count, type]);
    this.#localCount += count;
    return this.#localCount - count;
  }

  get(local: Local): Code {
    return this.local_get(local);
  }

  set(local: Local): Code {
    return this.local_set(local);
  }

  tee(local: Local): Code {
    return this.local_tee(local);
  }

  i32(value: number): Code {
    return this.i32_const(value);
  }

  i64(value: number | bigint): Code {
    return this.i64_const(value);
  }

  f64(value: number): Code {
    return this.f64_const(value);
  }

  /** Opens a block that `end` closes, for code whose nesting is not that of the program that writes it. */
  open(kind: 'block' | 'loop' | 'if' | 'try', type?: BlockType): Label {
    this.#begin(kind, type);
    return this.#enter();
  }

  openTryTable(clauses: readonly CatchClause[], type?: BlockType): Label {
    this.#begin('try_table', type);
    this.out.list(clauses, ({ tag, label, withReference }) => {
      this.out.byte((tag === undefined ? Catch.all : Catch.tag) + (withReference ? 1 : 0));
      if (tag !== undefined) this.out.u32(tag);
      this.out.u32(this.distanceTo(label));
    });
    return this.#enter();
  }

  end(): Code {
    this.#leave(INSTRUCTIONS.end);
    return this;
  }

  /** Closes a `try`. */
  delegate(label: Label): Code {
    this.#leave(INSTRUCTIONS.delegate);
    this.out.u32(this.distanceTo(label));
    return this;
  }

  /** A branch to the label leaves the block. */
  block(body: Body, type?: BlockType): Code {
    body(this.open('block', type));
    return this.end();
  }

  /** A branch to the label goes round again. */
  loop(body: Body, type?: BlockType): Code {
    body(this.open('loop', type));
    return this.end();
  }

  if(then: Body, otherwise?: Body, type?: BlockType): Code {
    const label = this.open('if', type);
    then(label);
    if (otherwise !== undefined) {
      this.else();
      otherwise(label);
    }
    return this.end();
  }

  /** Gives a function that takes back whatever is written from here on. */
  bookmark(): () => void {
    const [length, depth] = [this.out.length, this.#open.length];
    return () => {
      this.out.length = length;
      this.#open.length = depth;
    };
  }

  distanceTo(label: Label): number {
    if (this.#open[label.depth] !== label) throw new Error('A branch names a block that is not open');
    return this.#open.length - 1 - label.depth;
  }

  /** The locals, the instructions and the final `end`, as the code section holds them. */
  finish(): Uint8Array {
    if (this.#open.length !== 1) throw new Error('A block was left open');
    const body = new ByteWriter(this.out.length + this.#locals.length * 6 + 6);
    body.list(this.#locals, ([count, type]) => body.u32(count).byte(VALUE_TYPES[type]));
    return body.bytes(this.out.view()).byte(INSTRUCTIONS.end.opcode).view();
  }

  #begin(kind: Structured, type: BlockType): void {
    this.out.byte(INSTRUCTIONS[kind].opcode);
    if (typeof type === 'number') this.out.s32(type);
    else this.out.byte(type === undefined ? NO_RESULT : VALUE_TYPES[type]);
  }

  #enter(): Label {
    const label = { depth: this.#open.length };
    this.#open.push(label);
    return label;
  }

  #leave({ opcode }: Instruction): void {
    if (this.#open.length === 1) throw new Error('No block is open');
    this.#open.pop();
    this.out.byte(opcode);
  }
}

/** A constant expression: a global's first value, or a segment's place. */
export function expression(write: (code: Code) => void): Expression {
  const code = new Code();
  write(code);
  return code.out.byte(INSTRUCTIONS.end.opcode).view().slice();
}

export const writeOpcode = (out: ByteWriter, opcode: number): ByteWriter =>
  opcode > 0xff ? out.byte(opcode >> 8).u32(opcode & 0xff) : out.byte(opcode);

type Writers = { [I in keyof Arguments]: (code: Code, instruction: Instruction, ...args: Arguments[I]) => void };

const WRITERS: Writers = {
  none: () => {},
  label: (code, _, label) => code.out.u32(code.distanceTo(label)),
  labels: (code, _, labels, otherwise) =>
    code.out.list(labels, (label) => code.out.u32(code.distanceTo(label))).u32(code.distanceTo(otherwise)),
  index: ({ out }, _, index = 0) => out.u32(index),
  indices: ({ out }, _, first = 0, second = 0) => out.u32(first).u32(second),
  types: ({ out }, _, type) => out.byte(1).byte(VALUE_TYPES[type]),
  reference: ({ out }, _, type) => out.byte(VALUE_TYPES[type]),
  memory: ({ out }, { width }, offset = 0) => out.byte(31 - Math.clz32(width)).u32(offset),
  memoryLane: (code, instruction, offset, lane) => {
    WRITERS.memory(code, instruction, offset);
    code.out.byte(lane);
  },
  lane: ({ out }, _, lane) => out.byte(lane),
  i32: ({ out }, _, value) => out.s32(value),
  i64: ({ out }, _, value) => out.s64(value),
  f32: ({ out }, _, value) => out.f32(value),
  f64: ({ out }, _, value) => out.f64(value),
  v128: ({ out }, _, bytes) => out.bytes(bytes),
};

/** The commonest kinds get code of their own, in which the host can inline the writing. */
function methodFor(instruction: Instruction): (this: Code, first: never, second: never) => Code {
  const { opcode, immediate } = instruction;
  if (immediate === 'none' && opcode <= 0xff) {
    return function () {
      this.out.byte(opcode);
      return this;
    };
  }
  if (immediate === 'index' && opcode <= 0xff) {
    return function (index) {
      this.out.byte(opcode).u32(index ?? 0);
      return this;
    };
  }
  const write = WRITERS[immediate as keyof Arguments];
  return function (first, second) {
    writeOpcode(this.out, opcode);
    write(this, instruction, first, second);
    return this;
  };
}

Object.assign(
  Emitter.prototype,
  Object.fromEntries(
    Object.values(INSTRUCTIONS)
      .filter(({ immediate }) => immediate in WRITERS)
      .map((instruction) => [instruction.name, methodFor(instruction)]),
  ),
);
