/**
 * Which variables cannot be shown, in a frame that compiled code ran before the debugger came. Such code keeps only what
 * the program will read. This asks no more of it than that, so the compiler is free to leave out any other store.
 */
import { FrameMark } from '../compiler/records.ts';
import { decode, type Instruction } from '../compiler/source.ts';
import type { Heap } from '../heap.ts';
import type { Pointer, Slot } from '../interface.ts';
import { Bytecode, Frame, Tag } from '../layout.ts';
import { halfAt } from './records.ts';
import type { Activation, Variable } from './variables.ts';

/** The one value of the marks that the engine never gives. Compiled code that takes the frame again replaces it. */
const NOTED = FrameMark.isCompiled;
const STORES = /^(put|set)_loc/;
const ENDS_PATH = /^(goto|tail_call|throw|ret)/;
const POINTERS: number[] = [Tag.object, Tag.string, Tag.rope];

interface Notes {
  instructions: Instruction[];
  /** By variable: what its slot held when it was first doubted. */
  stale: Map<number, string>;
  checkedAt: number;
}

export class Doubts {
  readonly #heap: Heap;
  readonly #notes = new Map<Pointer, Notes>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Takes all of a frame's own variables, in order. */
  mark(activation: Activation, variables: Variable[]): Variable[] {
    const { frame } = activation;
    const mode = this.#heap.word(frame + Frame.mode);
    const marks = mode & FrameMark.both;
    if (marks === 0) return variables;
    if (marks === FrameMark.both) return variables.map((each) => (each.isShared ? each : { ...each, doubt: 'held' }));
    let notes = this.#notes.get(frame);
    if (marks !== NOTED || notes === undefined) {
      notes = this.#takeNotes(activation, variables);
      this.#notes.set(frame, notes);
      this.#heap.setWord(frame + Frame.mode, (mode & ~FrameMark.both) | NOTED);
    }
    this.#clear(notes, this.#heap.word(frame + Frame.pc) - activation.routine.code, variables);
    const { stale } = notes;
    return variables.map((each, index) => (stale.has(index) ? { ...each, doubt: 'stale' } : each));
  }

  #bitsAt(slot: Slot): string {
    return `${this.#heap.word(slot)} ${this.#heap.tag(slot)}`;
  }

  #takeNotes({ routine }: Activation, variables: Variable[]): Notes {
    const argumentCount = halfAt(this.#heap, routine.bytecode + Bytecode.argumentCount);
    const instructions = decode(routine.untrapped, argumentCount, variables.length);
    const stale = new Map<number, string>();
    for (const { isOfVariable, operand, name } of instructions) {
      const variable = isOfVariable && !name.startsWith('get') ? variables[operand] : undefined;
      if (variable?.isShared === false) stale.set(operand, this.#bitsAt(variable.slot));
    }
    return { instructions, stale, checkedAt: -1 };
  }

  /** A variable that is right once stays so, since the interpreter has the frame. */
  #clear(notes: Notes, next: number, variables: Variable[]): void {
    const { instructions, stale } = notes;
    const hasMoved = notes.checkedAt !== next;
    const indexes = new Map(hasMoved ? instructions.map(({ pc }, index) => [pc, index]) : []);
    const start = instructions.findLastIndex(({ pc }) => pc < next);
    notes.checkedAt = next;
    for (const [index, bits] of stale) {
      const { slot, isLexical } = variables[index] as Variable;
      if (this.#bitsAt(slot) !== bits) stale.delete(index);
      else if (hasMoved) {
        const uses = this.#nextUses(instructions, indexes, Math.max(start, 0), index);
        // A reference is always stored, but may be an earlier round's until the declaration is reached.
        const isAhead = isLexical && uses.some((name) => name === 'put_loc' || name === 'set_loc');
        const isKept = POINTERS.includes(this.#heap.tag(slot)) && !isAhead;
        if (isKept || uses.some((name) => !STORES.test(name))) stale.delete(index);
      }
    }
  }

  /** The first instruction that uses a variable, on each path from `start`. */
  #nextUses(instructions: Instruction[], indexes: Map<number, number>, start: number, variable: number): string[] {
    const uses: string[] = [];
    const reached = new Set([start]);
    for (const index of reached) {
      this.#heap.step();
      const instruction = instructions[index];
      if (instruction === undefined) continue;
      const { name, isOfVariable, operand, target } = instruction;
      if (isOfVariable && operand === variable) uses.push(name);
      else {
        if (!ENDS_PATH.test(name)) reached.add(index + 1);
        if (target >= 0) reached.add(indexes.get(target) ?? -1);
      }
    }
    return uses;
  }
}
