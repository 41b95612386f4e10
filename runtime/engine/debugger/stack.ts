/** The frames of scripts' functions, as the protocol shows them. Those of `lib` and of built-ins are left out. */
import type { GuestValue } from '../../core/codecs.ts';
import type { Scope } from '../../syntax/outline.ts';
import { awaiterOf } from '../awaiters.ts';
import { hasBytecode, methodName, nameOf, receiverOf } from '../frames.ts';
import { type Heap, slotOf } from '../heap.ts';
import type { Pointer, Slot } from '../interface.ts';
import { Bytecode, ClassId, Frame, JSObject, Runtime, SUSPENDED_RECEIVER, Tag } from '../layout.ts';
import { atomAt, isTopLevel } from './records.ts';
import type { Location, Routine } from './script.ts';
import { type Activation, capturedVariables, inClosure, scopesOf, type Variable, Variables } from './variables.ts';

export interface FrameDescription {
  functionName: string;
  location: Location;
  functionLocation: Location;
  /** Whether it is suspended, and waits for the frame before it. */
  isAwaiting: boolean;
  receiver: GuestValue | undefined;
  scopes: { type: string; name: string; startLocation: Location; endLocation: Location }[];
}

const MAX_FRAMES = 200;
const BOUND_FUNCTION = ClassId.function + 1;
const CALLBACKS: number[] = [ClassId.function, BOUND_FUNCTION, ClassId.asyncFunction];
const SUSPENDABLE_MODE = 4;
/** Modules of `lib` that catch what a script's function throws, and do not end the program over it. */
const CATCHING_MODULES = /^node:internal\/(assert|test|repl)\//;

export class Stack {
  readonly #heap: Heap;
  readonly #routines: Map<Pointer, Routine>;
  readonly #valueAt: (slot: Slot) => GuestValue;
  readonly #variables: Variables;
  /** During a pause: the innermost frame, below those of what is evaluated there, and where it stopped. */
  #held: { frame: Pointer; offset: number | undefined } | undefined;

  constructor(heap: Heap, routines: Map<Pointer, Routine>, valueAt: (slot: Slot) => GuestValue) {
    this.#heap = heap;
    this.#routines = routines;
    this.#valueAt = valueAt;
    this.#variables = new Variables(heap, routines, (activation) => this.#scopesOf(activation));
  }

  get isInBytecode(): boolean {
    const frame = this.#heap.word(this.#heap.runtime + Runtime.frame);
    return frame !== 0 && this.#bytecodeOf(frame + Frame.function) !== 0;
  }

  get depth(): number {
    return this.#frames().filter((frame) => this.routineOf(frame) !== undefined).length;
  }

  hold(offset: number | undefined): void {
    this.#held = { frame: this.#heap.word(this.#heap.runtime + Runtime.frame), offset };
  }

  release(): void {
    this.#held = undefined;
  }

  routineOf(frame: Pointer): Routine | undefined {
    return this.#routines.get(this.#bytecodeOf(frame + Frame.function));
  }

  locationOfFunction(value: GuestValue): Location | undefined {
    const routine = this.#routines.get(this.#bytecodeOf(slotOf(value)));
    return routine?.script.locationOf(routine.start);
  }

  activations(frames = this.#frames()): Activation[] {
    return frames.flatMap((frame) => {
      const routine = this.routineOf(frame);
      if (routine === undefined) return [];
      const stopped = frame === this.#held?.frame ? this.#held.offset : undefined;
      return { frame, routine, offset: stopped ?? this.#offsetIn(routine, frame) };
    });
  }

  /** Whether one of the innermost `count` frames, or an async function that awaits them, would catch an exception. */
  isGuarded(count = Infinity): boolean {
    const frames = this.#frames();
    const fileOf = (frame: Pointer) => atomAt(this.#heap, this.#bytecodeOf(frame + Frame.function) + Bytecode.filename);
    const isCatching = (frame: Pointer) =>
      this.#bytecodeOf(frame + Frame.function) !== 0 && CATCHING_MODULES.test(fileOf(frame));
    const all = [...frames, ...this.#awaiters(frames)].slice(0, count);
    return (
      all.some((frame) => isCatching(frame) || this.#hasCatchCallback(frame)) ||
      this.activations(all).some((activation) => {
        const ownStart = this.#scopesOf(activation)[0]?.owner.start ?? 0;
        for (let guard = activation.routine.script.find.guard(activation.offset); guard; guard = guard.parent)
          if (guard.isChain || guard.start >= ownStart) return true;
        return false;
      })
    );
  }

  /** With no `isDetailed`, only names and places, for which no script need be parsed. */
  describe(limit: number, isDetailed: boolean): FrameDescription[] {
    const heap = this.#heap;
    const frames = this.#frames();
    const awaiters = this.#awaiters(frames);
    return this.activations([...frames, ...awaiters])
      .slice(0, Math.min(limit, MAX_FRAMES))
      .map((activation) => {
        const { frame, routine, offset } = activation;
        const { script } = routine;
        const isAwaiting = awaiters.includes(frame);
        const callee = heap.word(frame + Frame.function);
        const functionName = nameOf(heap, callee) || methodName(heap, receiverOf(heap, frame), callee);
        const scopes = isDetailed && !isAwaiting ? this.#shownScopes(activation) : [];
        const own = scopes.length > 0 ? this.#scopesOf(activation)[0]?.owner : undefined;
        return {
          functionName,
          location: script.locationOf(offset),
          functionLocation: script.locationOf(routine.start),
          isAwaiting,
          receiver: isDetailed ? this.#receiverOf(activation) : undefined,
          scopes: scopes.map((scope) => ({
            type: scope.type === 'function' ? (scope === own ? 'local' : 'closure') : scope.type,
            name:
              scope.owner === own
                ? functionName
                : (script.routines.find((each) => each !== script.routines[0] && each.start === scope.owner.start)
                    ?.name ?? ''),
            startLocation: script.locationOf(scope.start),
            endLocation: script.locationOf(scope.end),
          })),
        };
      });
  }

  /** All of its variables, or the one `wanted`. One that is not yet initialised has no `value`, nor has one that `isUnknown`. */
  readScope(
    frame: number,
    scope: number,
    wanted: string | undefined,
  ): { name: string; value?: GuestValue; isConstant: boolean; isUnknown?: boolean }[] {
    return this.#variablesOf(frame, scope, wanted).map(({ name, slot, isConstant, doubt }) =>
      doubt !== undefined || this.#heap.tag(slot) === Tag.uninitialized
        ? { name, isConstant, isUnknown: doubt !== undefined }
        : { name, isConstant, value: this.#valueAt(slot) },
    );
  }

  /** Returns whether there is such a variable, and it can be changed. */
  write(frame: number, scope: number, name: string, value: GuestValue): boolean {
    const heap = this.#heap;
    const [variable] = this.#variablesOf(frame, scope, name);
    if (variable === undefined || variable.doubt === 'held') return false;
    heap.move(heap.push(), variable.slot);
    heap.copy(variable.slot, slotOf(value));
    return true;
  }

  #variablesOf(frame: number, index: number, wanted: string | undefined): Variable[] {
    const stack = this.#held === undefined ? [] : this.activations().slice(frame);
    const scope = stack[0] && this.#shownScopes(stack[0])[index];
    return scope === undefined ? [] : this.#variables.of(stack, scope, wanted);
  }

  #scopesOf(activation: Activation): Scope[] {
    return scopesOf(activation, isTopLevel(this.#heap, activation.routine.bytecode));
  }

  #shownScopes(activation: Activation): Scope[] {
    const chain = this.#scopesOf(activation);
    const closure = this.#heap.word(activation.frame + Frame.function);
    return chain.filter((scope) => {
      if (scope.owner === chain[0]?.owner) return scope.names.size > 0 || scope.type === 'function';
      return scope.isClass ? inClosure(this.#heap, closure, chain, scope).length > 0 : scope.names.size > 0;
    });
  }

  #bytecodeOf(value: Slot): Pointer {
    const heap = this.#heap;
    return heap.tag(value) === Tag.object && hasBytecode(heap, heap.word(value))
      ? heap.word(heap.word(value) + JSObject.payload)
      : 0;
  }

  #isAsync(frame: Pointer): boolean {
    return this.#heap.classOf(frame + Frame.function) === ClassId.asyncFunction;
  }

  #hasCatchCallback(frame: Pointer): boolean {
    const handlers: number[] = [];
    if (this.#isAsync(frame)) awaiterOf(this.#heap, frame, undefined, (kind) => handlers.push(kind));
    return handlers.some((kind) => CALLBACKS.includes(kind));
  }

  #frames(): Pointer[] {
    const heap = this.#heap;
    const frames: Pointer[] = [];
    let frame = this.#held?.frame ?? heap.word(heap.runtime + Runtime.frame);
    for (; frame !== 0; frame = heap.follow(frame + Frame.previous)) heap.extent(0, frames.push(frame), Frame.size);
    return frames;
  }

  /** The suspended functions that wait for the outermost async function on the stack. */
  #awaiters(frames: Pointer[]): Pointer[] {
    const heap = this.#heap;
    const found: Pointer[] = [];
    let frame =
      frames
        .filter((each) => this.#isAsync(each))
        .map((each) => awaiterOf(heap, each))
        .find((each) => each !== 0) ?? 0;
    for (; frame !== 0 && found.length < MAX_FRAMES; frame = awaiterOf(heap, frame)) found.push(frame);
    return found;
  }

  /** The engine notes the parenthesis of a call, and V8 the name before it. */
  #offsetIn(routine: Routine, frame: Pointer): number {
    const { text } = routine.script;
    const offset = routine.offsetAt(this.#heap.word(frame + Frame.pc) - 1);
    if (text[offset] !== '(') return offset + Number(text[offset] === '.');
    return offset - (/[\w$#]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0].length ?? 0);
  }

  #receiverOf(activation: Activation): GuestValue | undefined {
    const heap = this.#heap;
    const { frame } = activation;
    const variables = [
      ...this.#variables.own(activation).filter(({ doubt }) => doubt === undefined),
      ...capturedVariables(heap, heap.word(frame + Frame.function)),
    ];
    const slot = variables.find(({ name }) => name === 'this')?.slot;
    if (slot !== undefined) return heap.tag(slot) === Tag.uninitialized ? undefined : this.#valueAt(slot);
    if (heap.word(frame + Frame.mode) & SUSPENDABLE_MODE) return this.#valueAt(frame + SUSPENDED_RECEIVER);
    const receiver = heap.word(frame + Frame.receiver);
    return receiver === 0 ? undefined : this.#valueAt(heap.pushObject(receiver));
  }
}
