/** Finds the async function that waits for another, which V8's stacks show as `at async`. */
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { Bytecode, ClassId, JSObject, SUSPENDED_FRAME, Tag, VariableReference } from './layout.ts';
import { Outer } from './realms.ts';

const PROMISE_REJECTER = ClassId.promise + 2;
const [ASYNC_RESOLVER, ASYNC_REJECTER] = [ClassId.asyncFunction + 1, ClassId.asyncFunction + 2];
const ASYNC_GENERATOR = ClassId.asyncGeneratorFunction + 1;
/** In a native closure's record, and in an async generator's. */
const [CAPTURED_COUNT, FIRST_CAPTURED, GENERATOR_STATE] = [5, 8, 8];
/** The record of a running async function, which ends with its frame. */
const AsyncState = { resolve: 40, frame: SUSPENDED_FRAME } as const;
const FULFIL_REACTIONS = 4;
/** These lead through `Promise.all` too, which rejects its own promise directly. */
const REJECT_REACTIONS = 12;
const Reaction = { next: 4, resolve: 8, handler: 24 } as const;
/** The closure that takes one result for `Promise.all`. No other has five values and no variant. */
const ElementResolver = { valueCount: 5, variant: 6, index: 16 } as const;
const MAX_LINKS = 32;
const MOST_CAPTURED = 4;

type Listener = (number: number) => void;

/** The only reaction to the promise that a resolving function settles, or 0. */
function soleReaction(heap: Heap, resolve: Slot, list = REJECT_REACTIONS): Pointer {
  if (![ClassId.promiseResolver, PROMISE_REJECTER].includes(heap.classOf(resolve))) return 0;
  const promise = heap.payloadOf(resolve);
  if (heap.tag(promise) !== Tag.object) return 0;
  const head = heap.word(heap.word(promise) + JSObject.payload) + list;
  const first = heap.word(head + Reaction.next);
  return first !== head && heap.word(first + Reaction.next) === head ? first : 0;
}

/** Where contexts follow promises, `lib` wraps each handler in a closure. This gives the rejecting function inside one. */
function unwrapped(heap: Heap, handler: Slot): Slot {
  if (heap.classOf(handler) !== ClassId.function) return handler;
  const bytecode = heap.payloadOf(handler);
  const count = heap.word(bytecode + Bytecode.source) === 0 ? heap.word(bytecode + Outer.count) : 0;
  for (let index = 0; index < Math.min(count, MOST_CAPTURED); index++) {
    const reference = heap.word(heap.word(heap.word(handler) + JSObject.captured) + index * 4);
    const value = heap.word(reference + VariableReference.place);
    if ([PROMISE_REJECTER, ASYNC_REJECTER].includes(heap.classOf(value))) return value;
  }
  return handler;
}

/** The place of a resolving function's promise in the list of the `Promise.all` that waits for it, if one does. */
function indexInAll(heap: Heap, resolve: Slot): number | undefined {
  const reaction = soleReaction(heap, resolve, FULFIL_REACTIONS);
  if (reaction === 0 || heap.classOf(reaction + Reaction.handler) !== ClassId.nativeClosure) return undefined;
  const closure = heap.payloadOf(reaction + Reaction.handler);
  const isAll =
    heap.bytes[closure + ElementResolver.valueCount] === 5 && heap.bytes[closure + ElementResolver.variant] === 0;
  return isAll ? heap.word(closure + ElementResolver.index) : undefined;
}

/**
 * The suspended frame that awaits the result of an async function's frame, directly or through `then`, or 0.
 * `onAll` hears of each `Promise.all` on the way, and `onHandler` of the class of each handler of a rejection.
 */
export const awaiterOf = (heap: Heap, frame: Pointer, onAll?: Listener, onHandler?: Listener): Pointer =>
  awaiterOfPromise(heap, frame - AsyncState.frame + AsyncState.resolve, onAll, onHandler);

/** The same for the promise that a resolving function settles. */
export function awaiterOfPromise(heap: Heap, first: Slot, onAll?: Listener, onHandler?: Listener): Pointer {
  let resolve = first;
  for (let link = 0; link < MAX_LINKS; link++) {
    const reaction = soleReaction(heap, resolve);
    if (reaction === 0) break;
    const handler = unwrapped(heap, reaction + Reaction.handler);
    const kind = heap.classOf(handler);
    if (kind === ASYNC_REJECTER) return heap.payloadOf(handler) + AsyncState.frame;
    onHandler?.(kind);
    const index = indexInAll(heap, resolve);
    if (index !== undefined) onAll?.(index);
    resolve = kind === PROMISE_REJECTER ? handler : reaction + Reaction.resolve;
  }
  return 0;
}

/** The suspended frame of an async function or generator that a promise's handler resumes, or 0. */
export function frameResumedBy(heap: Heap, handler: Slot): Pointer {
  const kind = heap.classOf(handler);
  if (kind === ASYNC_RESOLVER || kind === ASYNC_REJECTER) return heap.payloadOf(handler) + AsyncState.frame;
  if (kind !== ClassId.nativeClosure) return 0;
  const record = heap.payloadOf(handler);
  const generator = record + FIRST_CAPTURED;
  if (heap.bytes[record + CAPTURED_COUNT] !== 1 || heap.classOf(generator) !== ASYNC_GENERATOR) return 0;
  const state = heap.word(heap.payloadOf(generator) + GENERATOR_STATE);
  return state === 0 ? 0 : state + AsyncState.frame;
}
