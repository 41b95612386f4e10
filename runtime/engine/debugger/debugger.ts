/** The host's half of a debugger: which instructions are trapped, and where a step ends. `lib` speaks the protocol. */
import { decode } from '#platform/encoding';
import type { GuestValue } from '../../core/codecs.ts';
import { INSERTION_START } from '../../syntax/counter-marks.ts';
import type { Outline } from '../../syntax/outline.ts';
import { functionsIn } from '../function-text.ts';
import { type Heap, slotOf } from '../heap.ts';
import type { Pointer, Slot } from '../interface.ts';
import { Address, Bytecode, BytecodeFlag, DebugEvent, Frame, Runtime, Tag, VALUE_SIZE } from '../layout.ts';
import type { Linker } from '../linker.ts';
import { Op } from '../opcodes.ts';
import { allowCompiling, interpretOnly } from './interpreting.ts';
import { loadedScripts } from './loaded.ts';
import { privateFields } from './private-fields.ts';
import { atomAt, bytesAt, isTopLevel } from './records.ts';
import { Routine, Script, type Stop } from './script.ts';
import { Stack } from './stack.ts';
import { Traps } from './traps.ts';

/** What `lib` answers to a pause. `none` is for one that it turned down, which leaves a step under way. */
export type Action = 'none' | 'resume' | 'in' | 'over' | 'out';
export type Exceptions = 'none' | 'caught' | 'uncaught' | 'all';

export interface DebuggerServices {
  outline(text: string): Outline;
  /** Pays for memory that is held until the guest ends. */
  charge(bytes: number): void;
  /** Whether a client has sent something. */
  hasMail(): boolean;
}

interface DebuggerHost extends DebuggerServices {
  heap: Heap;
  linker: Linker;
  valueAt(slot: Slot): GuestValue;
  /** Calls `lib`'s hook. It gives undefined if that throws. */
  tell(...args: unknown[]): unknown;
}

/** A step in one `frame`, or else to the next statement of any frame that is at most `depth` deep. */
interface Stepping {
  routines: Set<Routine>;
  frame?: Pointer;
  passesStatements?: boolean;
  depth: number;
  entersFunctions?: boolean;
}

const EVAL_FILE = '<input>';
const OWN_FILE = /^(node:|wasm:|minirt$|$)/;
const MAY_HAVE_DEBUGGER = /(^|[\s;{}):])debugger\s*(;|}|$|\/[/*])/m;
const BYTES_PER_ROUTINE = 256;

export class Debugger {
  readonly #scripts: Script[] = [];
  readonly stack: Stack;
  #exceptions: Exceptions = 'none';
  readonly #host: DebuggerHost;
  readonly #heap: Heap;
  readonly #routines = new Map<Pointer, Routine>();
  readonly #traps: Traps;
  readonly #compilation: Linker['mode'];
  #isEnabled = false;
  /** While `lib` handles an event, nothing that it runs makes another. */
  #isBusy = false;
  #step: Stepping | undefined;
  /** How many polls a wish to pause has waited for a statement, or -1. */
  #pollsWaited = -1;
  /** It holds the value, or another could be made in its place. */
  readonly #lastThrown: Slot;

  constructor(host: DebuggerHost) {
    this.#host = host;
    this.#heap = host.heap;
    this.#traps = new Traps(host.heap);
    this.#compilation = host.linker.mode;
    this.stack = new Stack(host.heap, this.#routines, host.valueAt);
    this.#lastThrown = host.heap.allocated(host.heap.wasm.allocate(VALUE_SIZE));
    host.heap.set(this.#lastThrown, 0, Tag.uninitialized);
    host.heap.setWord(Address.isDebugging, 1);
  }

  /** Takes on the scripts that were compiled before there was a debugger. */
  findScripts(): void {
    const read = (file: string) => this.#host.tell('source', file);
    for (const { text, functions } of loadedScripts(this.#heap, (file) => !OWN_FILE.test(file), read))
      this.adopt(
        functions.filter((each) => !this.#routines.has(each)),
        text,
      );
  }

  adopt(functions: Pointer[], text: string): void {
    const heap = this.#heap;
    const [first] = functions;
    if (first === undefined) return;
    const script = new Script(
      this.#scripts.length + 1,
      atomAt(heap, first + Bytecode.filename),
      text,
      this.#host.outline,
    );
    // A program may evaluate code without end, so that is kept only for a client to see.
    if (OWN_FILE.test(script.file) || (script.file === EVAL_FILE && (!this.#isEnabled || this.#isBusy))) return;
    this.#host.charge(text.length * 2 + functions.length * BYTES_PER_ROUTINE);
    this.#scripts.push(script);
    for (const bytecode of functions) {
      // For good: freeing a function reads its opcodes.
      heap.retain(bytecode);
      const routine = new Routine(heap, this.#traps, script, bytecode);
      script.routines.push(routine);
      this.#routines.set(bytecode, routine);
    }
    const { id: scriptId, file, start, end } = script;
    const isModule =
      isTopLevel(heap, first) &&
      ((heap.bytes[first + Bytecode.flags] as number) & BytecodeFlag.async) !== 0 &&
      file !== EVAL_FILE;
    this.#host.tell('script', {
      scriptId,
      file,
      source: text.slice(start, end),
      start: script.locationOf(start),
      end: script.locationOf(end),
      isModule,
    });
    if (this.#isEnabled) this.#layIn(script);
  }

  /** Compiled code would run past a trap, so there is none while this is on. */
  configure(isEnabled: boolean, exceptions: Exceptions): void {
    if (this.#isEnabled && !isEnabled) allowCompiling(this.#heap);
    this.#exceptions = exceptions;
    this.#isEnabled = isEnabled;
    this.#host.linker.mode = isEnabled ? 'off' : this.#compilation;
    if (isEnabled) interpretOnly(this.#heap);
    else this.#setStep(undefined);
    this.#layTraps();
  }

  script(id: number): Script {
    const script = this.#scripts[id - 1];
    if (script === undefined) throw new RangeError(`No script for id: ${id}`);
    return script;
  }

  configureScript(id: number, places: number[][], isIgnored: boolean): void {
    const script = this.script(id);
    script.breakpoints = new Set(places.map(([line = 0, column = 0]) => script.offsetOf(line, column)));
    script.isIgnored = isIgnored;
    this.#layTraps();
  }

  privateFields(value: GuestValue): { name: string; key: GuestValue }[] {
    const heap = this.#heap;
    return privateFields(heap, slotOf(value)).map(([name, key]) => ({ name, key: this.#host.valueAt(key) }));
  }

  /** Pauses at the next statement that runs. */
  pause(): void {
    this.#setStep(this.#anywhere(Infinity));
    this.#pollsWaited = 0;
  }

  close(): void {
    this.#traps.clear();
    this.#heap.setWord(Address.isDebugging, 0);
    if (this.#isEnabled) this.#host.linker.mode = this.#compilation;
  }

  #layTraps(): void {
    this.#traps.clear();
    if (!this.#isEnabled) return;
    for (const script of this.#scripts) this.#layIn(script);
    for (const routine of this.#step?.routines ?? []) this.#flood(routine);
  }

  onEvent(event: number, first: number, second: number, third: number): Pointer {
    const heap = this.#heap;
    if (event === DebugEvent.compiled) {
      const text = decode(bytesAt(heap, second, third), 'utf8');
      if (!text.includes(INSERTION_START)) this.adopt(functionsIn(heap, first), text);
      return 0;
    }
    const frame = heap.word(heap.runtime + Runtime.frame);
    const address = first - 1;
    const routine = this.stack.routineOf(frame);
    if (routine === undefined) return 0;
    if (event === DebugEvent.trapped && !this.#traps.has(address)) return 0;
    this.#traps.settle();
    if (this.#isEnabled && !this.#isBusy) {
      heap.setWord(frame + Frame.pc, first);
      if (event === DebugEvent.thrown) this.#onThrow(routine, frame, address);
      else if (this.#traps.has(address)) this.#onTrap(routine, frame, address, second);
    }
    return event === DebugEvent.thrown ? 0 : this.#traps.pass(address);
  }

  onPoll(): void {
    this.#traps.settle();
    if (this.#isBusy || !this.stack.isInBytecode) return;
    if (this.#host.hasMail()) this.#whileBusy(() => this.#host.tell('mail'));
    // A loop such as `for (;;);` has no statement to wait at.
    else if (this.#pollsWaited >= 0 && this.stack.depth > 0 && ++this.#pollsWaited > 2) this.#pause({ isStep: true });
  }

  /** A promise has been rejected, and has no handler. */
  onRejection(value: GuestValue): void {
    const reason = slotOf(value);
    if (this.#isEnabled && !this.#isBusy && this.stack.depth > 0 && this.#isNew(reason)) this.#report(reason, true);
  }

  #whileBusy<T>(work: () => T): T {
    const wasBusy = this.#isBusy;
    this.#isBusy = true;
    try {
      return work();
    } finally {
      this.#isBusy = wasBusy;
    }
  }

  #layIn(script: Script): void {
    const step = this.#step;
    if (step?.entersFunctions && !script.isIgnored)
      for (const { entries } of script.routines) for (const address of entries) this.#traps.lay(address);
    script.hasDebugger ??= MAY_HAVE_DEBUGGER.test(script.text);
    if (script.breakpoints.size === 0 && !script.hasDebugger) return;
    for (const stop of script.stops) if (this.#isBreak(script, stop)) this.#traps.lay(stop.address);
  }

  #isBreak(script: Script, { offset, step, kind }: Stop): boolean {
    return (
      (kind !== 'tail' && script.breakpoints.has(offset)) || (step?.type === 'DebuggerStatement' && !script.isIgnored)
    );
  }

  #flood(routine: Routine): void {
    if (routine.script.isIgnored) return;
    this.#step?.routines.add(routine);
    for (const { address, kind } of routine.stops.values()) if (kind !== 'line') this.#traps.lay(address);
  }

  #setStep(step: Stepping | undefined): void {
    this.#step = step;
    this.#pollsWaited = -1;
    this.#layTraps();
  }

  #anywhere(depth: number): Stepping {
    const routines = new Set(this.stack.activations().map(({ routine }) => routine));
    return { routines, depth, entersFunctions: true };
  }

  /** For when the top frame is about to end. If no caller is left to stop in, the next callback will do. */
  #afterReturn(): Stepping {
    const [, ...callers] = this.stack.activations();
    const isLast = callers.every(({ routine }) => routine.script.isIgnored);
    return isLast
      ? this.#anywhere(callers.length + 1)
      : { routines: new Set(callers.map(({ routine }) => routine)), depth: callers.length };
  }

  #onTrap(routine: Routine, frame: Pointer, address: Pointer, stackTop: Slot): void {
    const step = this.#step;
    const { script } = routine;
    if (step?.entersFunctions && !step.routines.has(routine)) this.#flood(routine);
    const stop = routine.stops.get(address);
    if (stop === undefined) return;
    let isStep = step !== undefined && stop.kind !== 'line' && !script.isIgnored;
    if (step && isStep)
      isStep = step.frame ? step.frame === frame : step.depth === Infinity || this.stack.depth <= step.depth;
    if (isStep && (stop.kind === 'tail' || step?.passesStatements)) {
      if (stop.exits && step?.frame) this.#setStep(this.#afterReturn());
      isStep = false;
    }
    const isBreak = this.#isBreak(script, stop);
    if (!isStep && !isBreak) return;
    const isDebugger = isBreak && stop.step?.type === 'DebuggerStatement';
    const hit = script.breakpoints.has(stop.offset) ? script.locationOf(stop.offset) : undefined;
    const returnsValue = this.#traps.opcodeAt(address) !== Op.return_undef;
    const returned =
      stop.kind === 'return' ? [returnsValue ? this.#host.valueAt(stackTop - VALUE_SIZE) : undefined] : [];
    this.#pause({ isStep, isDebugger, hit }, stop, returned);
  }

  #isNew(value: Slot): boolean {
    const [heap, last] = [this.#heap, this.#lastThrown];
    if (heap.word(last) === heap.word(value) && heap.tag(last) === heap.tag(value)) return false;
    heap.release(last);
    heap.copy(last, value);
    return true;
  }

  #report(value: Slot, isRejection: boolean): boolean {
    if (this.#exceptions === 'none') return false;
    const uncaught = !this.stack.isGuarded();
    if (this.#exceptions === (uncaught ? 'caught' : 'uncaught')) return false;
    if (this.stack.activations().every(({ routine }) => routine.script.isIgnored)) return false;
    return this.#pause({ thrown: { uncaught, isRejection } }, undefined, [this.#host.valueAt(value)]);
  }

  /** The engine tells of an exception again in each frame that it passes, and after each `finally`. */
  #onThrow(routine: Routine, frame: Pointer, address: Pointer): void {
    const heap = this.#heap;
    const pending = heap.runtime + Runtime.exception;
    if (heap.bytes[heap.runtime + Runtime.uncatchable] || (this.#exceptions === 'none' && this.#step === undefined))
      return;
    const thrown = heap.push();
    heap.move(thrown, pending);
    heap.set(pending, 0, Tag.uninitialized);
    const isThrow =
      this.#traps.opcodeAt(address) === Op.throw &&
      routine.offsetAt(address) !== routine.offsetAt(address - 1) &&
      routine.script.text.startsWith('throw', routine.offsetAt(address));
    if (this.#isNew(thrown) || isThrow) this.#report(thrown, false);
    const step = this.#step;
    // The step ends in the handler, wherever that is.
    if (step?.frame === frame && !(step.passesStatements && this.stack.isGuarded(1)))
      this.#setStep(this.#anywhere(this.stack.depth));
    heap.raise(thrown);
    heap.unwind(thrown);
  }

  #pause(cause: object, stop?: Stop, values: unknown[] = []): boolean {
    this.stack.hold(stop?.offset);
    const action = this.#whileBusy(() => this.#host.tell('pause', cause, ...values)) as Action | undefined;
    const [top] = this.stack.activations();
    this.stack.release();
    if (action === 'none' || action === undefined) return false;
    const isLeaving = stop?.exits === true;
    if (action === 'resume' || top === undefined) this.#setStep(undefined);
    else if (action === 'in' || (action === 'over' && isLeaving && stop.kind === 'return'))
      this.#setStep(this.#anywhere(Infinity));
    else if (isLeaving || top.routine.script.isIgnored) this.#setStep(this.#afterReturn());
    else
      this.#setStep({
        routines: new Set([top.routine]),
        frame: top.frame,
        passesStatements: action === 'out',
        depth: 0,
      });
    return true;
  }
}
