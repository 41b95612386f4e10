/** Finds the variables that a paused frame can see. The outline says which there are, and the frame where. */
import type { Scope } from '../../syntax/outline.ts';
import { hasBytecode } from '../frames.ts';
import type { Heap } from '../heap.ts';
import type { Pointer, Slot } from '../interface.ts';
import { Bytecode, Frame, JSObject, VALUE_SIZE, VariableDefinition, VariableReference } from '../layout.ts';
import { Outer } from '../realms.ts';
import { Doubts } from './doubts.ts';
import { atomAt, halfAt, Record, recordsOf } from './records.ts';
import type { Routine } from './script.ts';

const CONSTANT_FLAG = 0x10;

export interface Variable {
  name: string;
  slot: Slot;
  isConstant: boolean;
  isLexical: boolean;
  /** Whether a closure shares it. */
  isShared: boolean;
  /** Compiled code has it, so `slot` means nothing; or else has left in `slot` what may be an earlier value. */
  doubt?: 'held' | 'stale' | undefined;
}

/** A frame of a script's function. */
export interface Activation {
  frame: Pointer;
  routine: Routine;
  /** Where in the script's text it has got to. */
  offset: number;
}

/** Its arguments, then its variables in the order of their declarations. */
function ownVariables(heap: Heap, { frame, routine: { bytecode } }: Activation): Variable[] {
  const argumentCount = halfAt(heap, bytecode + Bytecode.argumentCount);
  const count = argumentCount + halfAt(heap, bytecode + Bytecode.variableCount);
  return heap.items(heap.word(bytecode + Bytecode.variables), count, VariableDefinition.size).map((entry, index) => {
    const flags = heap.word(entry + VariableDefinition.flags);
    const [list, place] = index < argumentCount ? [Frame.arguments, index] : [Frame.variables, index - argumentCount];
    return {
      name: atomAt(heap, entry),
      slot: heap.word(frame + list) + place * VALUE_SIZE,
      isConstant: (flags & VariableDefinition.constant) !== 0,
      isLexical: (flags & VariableDefinition.hasScope) !== 0,
      isShared: (flags & VariableDefinition.captured) !== 0,
    };
  });
}

export function capturedVariables(heap: Heap, closure: Pointer): Variable[] {
  const bytecode = heap.word(closure + JSObject.payload);
  const references = heap.word(closure + JSObject.captured);
  const count = references === 0 ? 0 : heap.word(bytecode + Outer.count);
  return heap.items(heap.word(bytecode + Outer.list), count, Outer.size).flatMap((entry, index) => {
    const reference = heap.word(references + index * 4);
    const isConstant = (heap.word(entry) & CONSTANT_FLAG) !== 0;
    const name = atomAt(heap, entry + Outer.name);
    return reference === 0
      ? []
      : { name, slot: heap.word(reference + VariableReference.place), isConstant, isLexical: false, isShared: true };
  });
}

/** Innermost first. */
export function scopesAt({ script }: Routine, offset: number): Scope[] {
  const chain: Scope[] = [];
  for (let scope = script.find.scope(offset); scope !== undefined; scope = scope.parent) chain.push(scope);
  return chain;
}

/** The scopes of a frame. A statement may start with a function, and an arrow function may return at its very end. */
export function scopesOf({ routine, offset }: Activation, isTop: boolean): Scope[] {
  const own = isTop ? scopesAt(routine, 0).at(-1) : (routine.scope ?? routine.script.find.scope(offset)?.owner);
  const chain = scopesAt(routine, Math.min(offset, (own?.end ?? 0) - 1));
  const first = chain.findIndex(({ owner }) => owner === own);
  return first > 0 ? chain.slice(first) : chain;
}

const byName = (variables: Variable[]): Map<string, Variable> =>
  new Map(variables.map((each) => [each.name, each] as const).reverse());

function inFrame(heap: Heap, activation: Activation, scope: Scope, own: Variable[]): Variable[] {
  const captured = scope.type === 'top' ? capturedVariables(heap, heap.word(activation.frame + Frame.function)) : [];
  const [lexical, plain] = [
    own.filter((each) => each.isLexical),
    byName([...own.filter((each) => !each.isLexical), ...captured]),
  ];
  const names = scope.type === 'function' ? new Map([...scope.names, ['arguments', -1]]) : scope.names;
  return [...names].flatMap(
    ([name, place]) =>
      (place < 0 && plain.get(name)) || (lexical.filter((each) => each.name === name)[Math.max(place, 0)] ?? []),
  );
}

export function inClosure(heap: Heap, closure: Pointer, chain: Scope[], scope: Scope): Variable[] {
  return capturedVariables(heap, closure).filter(({ name }) => chain.find(({ names }) => names.has(name)) === scope);
}

export class Variables {
  readonly #heap: Heap;
  readonly #routines: Map<Pointer, Routine>;
  readonly #scopesOf: (activation: Activation) => Scope[];
  readonly #doubts: Doubts;

  constructor(heap: Heap, routines: Map<Pointer, Routine>, scopesOfFrame: (activation: Activation) => Scope[]) {
    this.#heap = heap;
    this.#routines = routines;
    this.#scopesOf = scopesOfFrame;
    this.#doubts = new Doubts(heap);
  }

  own(activation: Activation): Variable[] {
    return this.#doubts.mark(activation, ownVariables(this.#heap, activation));
  }

  /** Those of one of the scopes of the first frame of `stack` that still exist. */
  of(stack: Activation[], scope: Scope, wanted: string | undefined): Variable[] {
    if (wanted === undefined) return this.#all(stack, scope);
    const mayHave = scope.names.has(wanted) || wanted === 'arguments';
    return mayHave ? this.#all(stack, scope, wanted).filter(({ name }) => name === wanted) : [];
  }

  #all(stack: Activation[], scope: Scope, wanted?: string): Variable[] {
    const heap = this.#heap;
    const [activation, ...callers] = stack as [Activation, ...Activation[]];
    const chain = this.#scopesOf(activation);
    if (scope.owner === chain[0]?.owner) return inFrame(heap, activation, scope, this.own(activation));
    const found = byName(inClosure(heap, heap.word(activation.frame + Frame.function), chain, scope));
    if (wanted !== undefined && (found.has(wanted) || !scope.names.has(wanted))) return [...found.values()];
    // The outer function may still be running. It is another call of it if a variable that both have is elsewhere.
    const running = callers
      .filter((caller) => caller.routine.script === activation.routine.script)
      .filter((caller) => this.#scopesOf(caller)[0]?.owner === scope.owner && this.#scopesOf(caller).includes(scope))
      .map((caller) => inFrame(heap, caller, scope, this.own(caller)))
      .find((all) => all.every(({ name, slot }) => (found.get(name)?.slot ?? slot) === slot));
    const isOutermost = scope.type === 'top' || scope.start < activation.routine.script.start;
    const all = byName([...found.values(), ...(running ?? (isOutermost ? this.#inAnyClosure(activation, scope) : []))]);
    return [...scope.names.keys()].flatMap((name) => all.get(name) ?? []);
  }

  /** A file's outermost scope is made once, so what any of its functions has captured from there is the frame's too. */
  #inAnyClosure({ routine: { script } }: Activation, scope: Scope): Variable[] {
    const heap = this.#heap;
    const closures = new Map<Routine, Pointer>();
    for (const object of recordsOf(heap, Record.object)) {
      const routine = hasBytecode(heap, object) ? this.#routines.get(heap.word(object + JSObject.payload)) : undefined;
      if (routine?.script === script) closures.set(routine, object);
    }
    return [...closures].flatMap(([routine, closure]) => {
      const chain = routine === script.routines[0] ? [scope] : scopesAt(routine, routine.start);
      return inClosure(heap, closure, chain, scope);
    });
  }
}
