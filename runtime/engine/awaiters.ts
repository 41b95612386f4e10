/** Finds the async function that waits for another, which V8's stacks show as `at async`. */
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { ClassId, JSObject, SUSPENDED_FRAME, Tag } from './layout.ts';

const PROMISE_REJECTER = ClassId.promise + 2;
const ASYNC_REJECTER = ClassId.asyncFunction + 2;
/** The record of a running async function, which ends with its frame. */
const AsyncState = { resolve: 40, frame: SUSPENDED_FRAME } as const;
/** These lead through `Promise.all` too, which rejects its own promise directly. */
const REJECT_REACTIONS = 12;
const Reaction = { next: 4, resolve: 8, handler: 24 } as const;
const MAX_LINKS = 32;

/** The only reaction to the promise that a resolving function settles, or 0. */
function soleReaction(heap: Heap, resolve: Slot): Pointer {
  if (![ClassId.promiseResolver, PROMISE_REJECTER].includes(heap.classOf(resolve))) return 0;
  const promise = heap.payloadOf(resolve);
  if (heap.tag(promise) !== Tag.object) return 0;
  const head = heap.word(heap.word(promise) + JSObject.payload) + REJECT_REACTIONS;
  const first = heap.word(head + Reaction.next);
  return first !== head && heap.word(first + Reaction.next) === head ? first : 0;
}

/** The suspended frame that awaits the result of an async function's frame, directly or through `then`, or 0. */
export function awaiterOf(heap: Heap, frame: Pointer): Pointer {
  let reaction = soleReaction(heap, frame - AsyncState.frame + AsyncState.resolve);
  for (let link = 0; reaction !== 0 && link < MAX_LINKS; link++) {
    const handler = reaction + Reaction.handler;
    const kind = heap.classOf(handler);
    if (kind === ASYNC_REJECTER) return heap.payloadOf(handler) + AsyncState.frame;
    reaction = soleReaction(heap, kind === PROMISE_REJECTER ? handler : reaction + Reaction.resolve);
  }
  return 0;
}
