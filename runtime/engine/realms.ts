/** What `vm` needs to send a realm's global variables to an object of the program's choosing. */
import type { GuestValue } from '../core/codecs.ts';
import { type Heap, slotOf } from './heap.ts';
import type { Pointer } from './interface.ts';
import { Bytecode, ClassId, Frame, JSObject, Runtime, Tag } from './layout.ts';
import { readAtom } from './primitives.ts';

/** A function's table of the variables that it does not own. */
export const Outer = { list: 36, count: 64, size: 8, kind: 1, name: 4 } as const;
const OuterFlags = { typeAndLexical: 0xf, declaredGlobal: 4, usedGlobal: 5 } as const;
const READ_VARIABLE = { opcode: 56, size: 3 } as const;
const FUNCTION_CLASSES: number[] = [
  ClassId.function,
  ClassId.generatorFunction,
  ClassId.asyncFunction,
  ClassId.asyncGeneratorFunction,
];
const Link = { previous: 0, next: 4 } as const;

export const outerAt = (heap: Heap, bytecode: Pointer, index: number): Pointer =>
  heap.word(bytecode + Outer.list) + index * Outer.size;

/** Makes a compiled script use its top-level `var`s and functions without declaring them, and says what they were. */
export function undeclareGlobals(heap: Heap, script: GuestValue): { variables: string[]; functions: string[] } {
  const found = { variables: [] as string[], functions: [] as string[] };
  if (heap.tag(slotOf(script)) !== Tag.bytecode) return found;
  const bytecode = heap.word(slotOf(script));
  for (const entry of heap.items(outerAt(heap, bytecode, 0), heap.word(bytecode + Outer.count), Outer.size)) {
    const flags = heap.bytes[entry] as number;
    if ((flags & OuterFlags.typeAndLexical) !== OuterFlags.declaredGlobal) continue;
    heap.bytes[entry] = (flags & ~OuterFlags.typeAndLexical) | OuterFlags.usedGlobal;
    const isFunction = ((heap.bytes[entry + Outer.kind] as number) & 0xf) !== 0;
    (isFunction ? found.functions : found.variables).push(readAtom(heap, heap.word(entry + Outer.name)) ?? '');
  }
  return found;
}

/** Whether `trap` is running because code read the variable `name`, rather than a property or its `typeof`. */
export function isReadingVariable(heap: Heap, trap: GuestValue, name: string): boolean {
  let frame = heap.word(heap.runtime + Runtime.frame);
  while (frame !== 0 && heap.word(frame + Frame.function) !== heap.word(slotOf(trap)))
    frame = heap.follow(frame + Frame.previous);
  const caller = frame && heap.word(frame + Frame.previous);
  if (caller === 0 || !FUNCTION_CLASSES.includes(heap.classOf(caller + Frame.function))) return false;
  const bytecode = heap.word(heap.word(caller + Frame.function) + JSObject.payload);
  const at = heap.word(caller + Frame.pc) - READ_VARIABLE.size;
  if (at < heap.word(bytecode + Bytecode.code) || heap.bytes[at] !== READ_VARIABLE.opcode) return false;
  // The end of a longer instruction can look the same, but it would not name this variable.
  const index = (heap.bytes[at + 1] as number) | ((heap.bytes[at + 2] as number) << 8);
  return (
    index < heap.word(bytecode + Outer.count) &&
    readAtom(heap, heap.word(outerAt(heap, bytecode, index) + Outer.name)) === name
  );
}

/** Runs `work` with an empty queue of jobs, then puts back those that were waiting. What `work` leaves never runs. */
export function withOwnJobs<T>(heap: Heap, work: () => T): T {
  const head = heap.runtime + Runtime.jobs;
  const [last, first] = [heap.word(head + Link.previous), heap.word(head + Link.next)];
  heap.set(head, head, head);
  try {
    return work();
  } finally {
    heap.set(head, last, first);
  }
}
