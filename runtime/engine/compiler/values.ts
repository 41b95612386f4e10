/** What the compiler knows of a value, and of a frame between two instructions. */
import { Tag } from '../layout.ts';
import type { Local } from '../wasm/code.ts';
import { FIRST_TAG, Kind, NUMBER, TAG_KINDS } from './records.ts';

/**
 * A `variable` or a `slot` is read from the frame where it is used. The rest but `constant` are wasm locals: all 64
 * bits, the payload of a known tag, a float, or a whole number that may be too large for an int.
 */
export type Form = 'constant' | 'variable' | 'slot' | 'boxed' | 'word' | 'float' | 'long';

/** `lasting` is borrowed from something that outlives it, and `fleeting` only until anything is written or freed. */
export type Hold = 'owned' | 'lasting' | 'fleeting';

export class Value {
  /** The same for copies of one value, whatever has been learnt about each. */
  readonly id: number;
  readonly form: Form;
  /** The local, variable or slot, or a constant's payload. */
  readonly index: number;
  /** For a variable, see the state. A float without `int` among them is never boxed as an int. */
  readonly kinds: number;
  readonly hold: Hold;
  /** A constant's tag, the most bits of a long, or the place of the literal that made an object. */
  readonly detail: number;

  constructor(id: number, form: Form, index: number, kinds: number, hold: Hold, detail = -1) {
    this.id = id;
    this.form = form;
    this.index = index;
    this.kinds = kinds;
    this.hold = hold;
    this.detail = detail;
  }

  get isLocal(): boolean {
    return this.form !== 'constant' && this.form !== 'variable' && this.form !== 'slot';
  }

  withKinds(kinds: number): Value {
    return new Value(this.id, this.form, this.index, kinds, this.hold, this.detail);
  }

  withHold(hold: Hold): Value {
    return new Value(this.id, this.form, this.index, this.kinds, hold, this.detail);
  }

  movedTo(form: Form, index: Local, kinds: number, hold = this.hold): Value {
    return new Value(this.id, form, index, kinds, hold, this.form === 'constant' ? -1 : this.detail);
  }
}

/** A place from which the interpreter can go on, since nothing has been done after it that would be done twice. */
export interface Checkpoint {
  readonly pc: number;
  readonly stack: readonly Value[];
  readonly isWritten: boolean;
}

/** What locals hold of a variable, until something may have changed it. */
export interface Kept {
  readonly key: number;
  readonly locals: { value?: Local; count?: Local; elements?: Local };
  readonly value?: Value | undefined;
  readonly array?: { readonly classId: number; readonly count: Local; readonly elements: Local };
}

/** An object that has passed a `ShapeCheck`: a variable, or the complement of a value's id. */
export interface Shaped {
  readonly key: number;
  readonly record: number;
}

const NONE: readonly never[] = [];

export class State {
  stack: Value[];
  /** The id of the value in each slot of the frame. */
  stored: number[];
  /** Of each variable. A wasm local has its value if it is known to be a number. */
  kinds: number[];
  checkpoint: Checkpoint | undefined;
  /** The variables whose numbers are not in the frame yet. What lies there for them holds no reference. */
  unwritten: readonly number[] = NONE;
  kept: readonly Kept[] = NONE;
  shaped: readonly Shaped[] = NONE;
  /** The site that the frame has, or -1. */
  site = -1;

  constructor(stack: Value[], stored: number[], kinds: number[], checkpoint?: Checkpoint) {
    this.stack = stack;
    this.stored = stored;
    this.kinds = kinds;
    this.checkpoint = checkpoint;
  }

  copy(): State {
    const state = new State(this.stack.slice(), this.stored.slice(), this.kinds.slice(), this.checkpoint);
    state.unwritten = this.unwritten;
    state.kept = this.kept;
    state.shaped = this.shaped;
    state.site = this.site;
    return state;
  }

  /** Anything may have changed. */
  forgetAll(): void {
    this.kept = this.shaped = NONE;
  }

  forgetCaptured(): void {
    if (this.kept.length > 0) this.kept = this.kept.filter(({ key }) => key >= 0);
  }

  forgetVariable(variable: number): void {
    if (this.kept.length > 0) this.kept = this.kept.filter(({ key }) => key !== variable);
    if (this.shaped.length > 0) this.shaped = this.shaped.filter(({ key }) => key !== variable);
  }
}

export const within = (kinds: number, allowed: number): boolean => (kinds & ~allowed) === 0;

export const kindOfTag = (tag: number): number => TAG_KINDS[tag - FIRST_TAG] ?? Kind.float;

/** The tag that all values of these kinds have, if they have one. */
export function tagOfKinds(kinds: number): number | undefined {
  if (kinds === Kind.int) return Tag.int;
  if (kinds === Kind.object) return Tag.object;
  if (kinds === Kind.boolean) return Tag.boolean;
  return kinds === Kind.string ? Tag.string : undefined;
}

/** The quickest form that holds any value of these kinds. */
export function formFor(kinds: number): 'word' | 'float' | 'boxed' {
  if (tagOfKinds(kinds) !== undefined) return 'word';
  return within(kinds, NUMBER) ? 'float' : 'boxed';
}
