/** A script as a debugger sees it: its text, its functions, and the instructions at which each can pause. */
import type { Guard, Outline, Scope, Span, Step } from '../../syntax/outline.ts';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Bytecode, BytecodeFlag } from '../layout.ts';
import { OPCODES } from '../opcodes.ts';
import { splitOrigin } from '../positions.ts';
import { Lines, lastAtOrBefore } from './lines.ts';
import { atomAt, bytesAt, isTopLevel, marksOf } from './records.ts';
import type { Traps } from './traps.ts';

/** As the protocol has it: from 0, and in code units. */
export interface Location {
  scriptId: string;
  lineNumber: number;
  columnNumber: number;
}

/** An instruction that a debugger may wait at. */
export interface Stop {
  address: Pointer;
  /** In the script's text. */
  offset: number;
  /** A `line` is a later line of a statement, which steps pass over. A `tail` is the call that ends a function. */
  kind: 'statement' | 'line' | 'return' | 'tail';
  step?: Step | undefined;
  /** Whether the function ends with this instruction. */
  exits: boolean;
}

interface Instruction {
  pc: number;
  name: string;
}

function finder<T extends Span<T>>(spans: T[]): (offset: number) => T | undefined {
  const starts = spans.map(({ start }) => start);
  return (offset) => {
    let span = spans[lastAtOrBefore(starts, offset)];
    while (span !== undefined && span.end <= offset) span = span.parent;
    return span;
  };
}

export class Script {
  readonly id: string;
  readonly file: string;
  readonly text: string;
  readonly routines: Routine[] = [];
  /** The part of the text that a user wrote: a loader may have put a function around it. */
  readonly start: number = 0;
  readonly end: number;
  isIgnored = false;
  hasDebugger: boolean | undefined;
  /** The offsets that have one. */
  breakpoints = new Set<number>();
  readonly #outline: () => Outline;
  readonly #shift: { line: number; column: number };
  #lines: Lines | undefined;
  #finders:
    | { step(at: number): Step | undefined; scope(at: number): Scope | undefined; guard(at: number): Guard | undefined }
    | undefined;
  #stops: Stop[] | undefined;

  constructor(id: number, origin: string, text: string, outline: (text: string) => Outline) {
    const { file, adjust } = splitOrigin(origin);
    // The column is far enough along for no offset to take it below 1.
    const far = adjust({ line: 1, column: 1 << 30 });
    this.#shift = { line: far.line - 1, column: far.column - (1 << 30) };
    this.id = `${id}`;
    this.file = file;
    this.text = text;
    this.end = text.length;
    this.#outline = () => outline(text);
    if (text.startsWith('(function') && Math.min(this.#shift.line, this.#shift.column) < 0) {
      this.start = this.#shift.column < 0 ? -this.#shift.column : text.indexOf('\n') + 1;
      this.end = text.lastIndexOf('\n');
    }
  }

  get lines(): Lines {
    this.#lines ??= new Lines(this.text);
    return this.#lines;
  }

  /** The innermost span of each kind. The text is parsed when one is first asked for. */
  get find() {
    if (this.#finders === undefined) {
      const { steps, scopes, guards } = this.#outline();
      this.#finders = { step: finder(steps), scope: finder(scopes), guard: finder(guards) };
    }
    return this.#finders;
  }

  /** Where a breakpoint can be, in order. */
  get stops(): Stop[] {
    this.#stops ??= this.routines
      .flatMap((routine) => [...routine.stops.values()])
      .filter(({ kind }) => kind !== 'tail')
      .sort((a, b) => a.offset - b.offset);
    return this.#stops;
  }

  stopsFrom(lineNumber: number, columnNumber: number, limit: number): (Location & { type?: string })[] {
    const from = this.offsetOf(lineNumber, columnNumber);
    const types = { return: 'return', DebuggerStatement: 'debuggerStatement' } as Record<string, string>;
    return this.stops
      .filter(({ offset }, index, all) => offset >= from && offset !== all[index - 1]?.offset)
      .slice(0, limit)
      .map(({ offset, kind, step }) => ({ ...this.locationOf(offset), type: types[step?.type ?? kind] }));
  }

  locationOf(at: number): Location {
    const offset = Math.max(this.start, Math.min(at, this.end));
    const line = lastAtOrBefore(this.lines.starts, offset);
    const columnNumber = offset - (this.lines.starts[line] as number) + (line === 0 ? this.#shift.column : 0);
    return { scriptId: this.id, lineNumber: line + this.#shift.line, columnNumber };
  }

  offsetOf(lineNumber: number, columnNumber: number): number {
    const line = lineNumber - this.#shift.line;
    const { starts } = this.lines;
    if (line < 0) return 0;
    const offset = (starts[line] ?? Infinity) + Math.max(0, columnNumber - (line === 0 ? this.#shift.column : 0));
    return Math.min(offset, starts[line + 1] ?? Infinity);
  }
}

/** One compiled function. */
export class Routine {
  readonly script: Script;
  readonly bytecode: Pointer;
  readonly code: Pointer;
  readonly #heap: Heap;
  readonly #traps: Traps;
  #marks: { pcs: number[]; offsets: number[] } | undefined;
  #stops: Map<Pointer, Stop> | undefined;
  #entries: Pointer[] | undefined;

  constructor(heap: Heap, traps: Traps, script: Script, bytecode: Pointer) {
    this.#heap = heap;
    this.#traps = traps;
    this.script = script;
    this.bytecode = bytecode;
    this.code = heap.word(bytecode + Bytecode.code);
  }

  get name(): string {
    return isTopLevel(this.#heap, this.bytecode) ? '' : atomAt(this.#heap, this.bytecode + Bytecode.name);
  }

  get start(): number {
    return this.offsetAt(this.code - 1);
  }

  /** Undefined if the text has no such function, as for a default constructor or the fields of a class. */
  get scope(): Scope | undefined {
    const scope = this.script.find.scope(this.start)?.owner;
    return scope !== undefined && this.start < scope.bodyStart ? scope : undefined;
  }

  /** Where it starts to run, and where it goes on after each `await` and `yield`. */
  get entries(): Pointer[] {
    const suspends =
      (this.#heap.bytes[this.bytecode + Bytecode.flags] as number) & (BytecodeFlag.async | BytecodeFlag.generator);
    this.#entries ??= [
      this.code,
      ...(suspends ? this.#instructions() : []).flatMap(({ pc, name }) =>
        /^await$|yield/.test(name) ? this.code + pc + 1 : [],
      ),
    ];
    return this.#entries;
  }

  /** A copy of its bytecode with no traps in it. */
  get untrapped(): Uint8Array {
    const bytes = bytesAt(this.#heap, this.code, this.#heap.word(this.bytecode + Bytecode.codeLength));
    return bytes.map((_, pc) => this.#traps.opcodeAt(this.code + pc));
  }

  /** By address. */
  get stops(): Map<Pointer, Stop> {
    this.#stops ??= new Map(this.#findStops().map((stop) => [stop.address, stop]));
    return this.#stops;
  }

  /** The place in the text that the engine noted for an instruction. */
  offsetAt(address: Pointer): number {
    const { pcs, offsets } = this.#readMarks();
    return offsets[lastAtOrBefore(pcs, address - this.code)] ?? 0;
  }

  #readMarks(): { pcs: number[]; offsets: number[] } {
    if (this.#marks !== undefined) return this.#marks;
    const marks = marksOf(this.#heap, this.bytecode);
    const offsets = marks.map(([, line, column]) => this.script.lines.offsetOf(line, column));
    this.#marks = { pcs: marks.map(([pc]) => pc), offsets };
    return this.#marks;
  }

  #instructions(): Instruction[] {
    const found: Instruction[] = [];
    const length = this.#heap.extent(this.code, this.#heap.word(this.bytecode + Bytecode.codeLength), 1);
    for (let pc = 0; pc < length; this.#heap.step()) {
      const { name, size } = OPCODES[this.#traps.opcodeAt(this.code + pc)] ?? { name: '', size: length };
      found.push({ pc, name });
      pc += size;
    }
    return found;
  }

  #findStops(): Stop[] {
    const { script } = this;
    const isTop = isTopLevel(this.#heap, this.bytecode);
    if (isTop && script.start > 0) return [];
    const { pcs, offsets } = this.#readMarks();
    const closing = isTop ? script.end : this.scope && this.scope.end - 1;
    const stops: Stop[] = [];
    const seen = new Map<Step, Set<number>>();
    let [mark, offset, isNew] = [0, this.start, true];
    let returning: Step | undefined;
    for (const { pc, name } of this.#instructions()) {
      for (; (pcs[mark + 1] ?? Infinity) <= pc; isNew = true) offset = offsets[++mark] as number;
      // The optimiser joins the store that ends a statement with a load that starts the next.
      if (isNew && /^set_(loc|arg|var_ref)(\d|_check|$)/.test(name)) continue;
      const address = this.code + pc;
      const exits = /^(return|tail_call)/.test(name);
      const step = isNew && mark > 0 ? script.find.step(offset) : undefined;
      if (isNew) returning = step?.type === 'ReturnStatement' ? step : undefined;
      isNew = false;
      const line = step && lastAtOrBefore(script.lines.starts, offset);
      const lines = step && seen.get(step);
      const isMisplaced = /^(Break|Continue)/.test(step?.type ?? '') && name !== 'push_false';
      if (step?.at !== undefined && lines === undefined && !isMisplaced) {
        seen.set(step, new Set([line as number, lastAtOrBefore(script.lines.starts, step.at)]));
        stops.push({ address, offset: step.at, kind: 'statement', step, exits });
      } else if (exits) {
        const end = returning === undefined || (name === 'return_undef' && pcs[mark] !== pc) ? closing : returning.end;
        const kind = name.startsWith('tail') ? 'tail' : 'return';
        // A module starts with a part that only declares its functions, and returns.
        if (end !== undefined && (!isTop || stops.length > 0)) stops.push({ address, offset: end, kind, exits });
      } else if (lines?.has(line as number) === false && !name.startsWith('call')) {
        lines.add(line as number);
        stops.push({ address, offset: offset + Number(script.text[offset] === '.'), kind: 'line', exits });
      }
      if (exits) returning = undefined;
    }
    return stops;
  }
}
