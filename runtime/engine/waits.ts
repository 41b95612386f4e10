/** Where a guest's own code waits, for errors that come about while none of it is running. */
import { awaiterOf, awaiterOfPromise } from './awaiters.ts';
import { describe, hasBytecode, nameOf, offsetIn, placeIn, type StackFrame } from './frames.ts';
import { GuestSlot, type Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { Bytecode, ClassId, Frame, JSObject, Runtime, SUSPENDED_FRAME, Tag } from './layout.ts';

const MOST_OF_LIB = 8;
/** Among the things that the collector knows, in the low half of the byte at `JSObject.bits`. */
const ASYNC_STATE = 4;
const IS_COMPLETED = 32;
const SMALLEST_RECORD = 16;
const ignore = (): void => {};

/** `lib` keeps no source. */
function isOwnCode(heap: Heap, callee: Slot): boolean {
  const isScript = heap.tag(callee) === Tag.object && hasBytecode(heap, heap.word(callee));
  return isScript && heap.word(heap.payloadOf(callee) + Bytecode.source) !== 0;
}

/** The program's function that is calling the host, and how far it has got. It is far cheaper to note than a stack. */
export function callerOf(heap: Heap): [callee: GuestSlot, offset: number] | [] {
  let frame = heap.word(heap.runtime + Runtime.frame);
  for (let depth = 0; frame !== 0 && depth < MOST_OF_LIB; depth++, frame = heap.word(frame + Frame.previous)) {
    const callee = frame + Frame.function;
    if (isOwnCode(heap, callee)) return [new GuestSlot(callee), offsetIn(heap, frame, heap.payloadOf(callee))];
  }
  return [];
}

function chainFrom(heap: Heap, first: Pointer, limit: number): StackFrame[] {
  const frames: StackFrame[] = [];
  for (let frame = first; frame !== 0 && frames.length < limit; frame = awaiterOf(heap, frame, ignore))
    frames.push({ ...describe(heap, frame, 'call'), isAwaiting: true });
  return frames;
}

/** What `callerOf` noted, then the functions that await the promise which `resolve` settles. */
export function framesOfCall(heap: Heap, callee: Slot, offset: number, resolve: Slot, limit: number): StackFrame[] {
  const first = awaiterOfPromise(heap, resolve, ignore);
  const awaiters = chainFrom(heap, first, limit);
  if (!isOwnCode(heap, callee)) return awaiters;
  const place = placeIn(heap, heap.payloadOf(callee), offset, 'call');
  const isSameLine = awaiters[0]?.file === place.file && awaiters[0].line === place.line;
  const call = { functionName: nameOf(heap, heap.word(callee)), typeName: '', isConstructor: false, ...place };
  return [call, ...awaiters.slice(Number(isSameLine))];
}

/** The youngest of the program's async functions that is suspended, and those that await it. It reads no clock. */
export function waitingFrames(heap: Heap, limit: number): StackFrame[] {
  const head = heap.runtime + Runtime.objects;
  let link = heap.word(head);
  for (let left = heap.bytes.length / SMALLEST_RECORD; link !== head && left > 0; left--, link = heap.word(link)) {
    const state = link - JSObject.link;
    if (((heap.bytes[state + JSObject.bits] as number) & 0xf) !== ASYNC_STATE || heap.word(state + IS_COMPLETED))
      continue;
    const frame = state + SUSPENDED_FRAME;
    const callee = frame + Frame.function;
    if (heap.classOf(callee) !== ClassId.generatorFunction && isOwnCode(heap, callee))
      return chainFrom(heap, frame, limit);
  }
  return [];
}
