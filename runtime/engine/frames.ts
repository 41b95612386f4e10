/** Reads the engine's call stack, naming each frame as V8 would. No guest code runs. */
import type { Excerpt } from '../wording/failure.ts';
import { awaiterOf, frameResumedBy } from './awaiters.ts';
import type { Heap } from './heap.ts';
import type { Atom, Pointer, Slot } from './interface.ts';
import {
  Address,
  AT_JUMP,
  Bytecode,
  ClassId,
  Frame,
  JSObject,
  KnownAtom,
  PREDEFINED_ATOMS,
  Property,
  Runtime,
  Shape,
  SUSPENDED_RECEIVER,
  Tag,
  VALUE_SIZE,
} from './layout.ts';
import { excerptAt, locate, type Step, splitOrigin } from './positions.ts';
import { atomString, readAtom, readString } from './primitives.ts';
import type { Position } from './source-marks.ts';

export interface StackFrame extends Partial<Position> {
  functionName: string;
  typeName: string;
  isConstructor: boolean;
  /** Whether it is suspended, waiting for the frame before it. */
  isAwaiting?: boolean;
  /** For a `Promise.all`: which of its promises the frame before it settles. */
  promiseIndex?: number;
  /** Absent for a native function. */
  file?: string;
}

const ASYNC_MODE = 4;
const MAX_PROTOTYPES = 8;
const MAX_PROPERTIES_SEARCHED = 256;
const MAX_NAME_LENGTH = 4096;
const MAX_FILE_LENGTH = 1 << 16;
/** V8 implements these without a frame. */
export const INVISIBLE_NATIVES = new Set(['call', 'apply', 'construct']);

const BYTECODE_CLASSES = new Set<number>([
  ClassId.function,
  ClassId.generatorFunction,
  ClassId.asyncFunction,
  ClassId.asyncGeneratorFunction,
]);

export const hasBytecode = (heap: Heap, object: Pointer): boolean => BYTECODE_CLASSES.has(heap.classOfObject(object));

export const offsetIn = (heap: Heap, frame: Pointer, bytecode: Pointer): number =>
  heap.word(frame + Frame.pc) - heap.word(bytecode + Bytecode.code) - 1;

/** The innermost frame of a function, or 0. */
export function frameOf(heap: Heap, callee: Slot): Pointer {
  if (heap.tag(callee) !== Tag.object) return 0;
  let frame = heap.word(heap.runtime + Runtime.frame);
  while (frame !== 0 && heap.word(frame + Frame.function) !== heap.word(callee))
    frame = heap.follow(frame + Frame.previous);
  return frame;
}

/** The source where the innermost script below the call of `above` has got to. Empty for code that kept none. */
export function readExcerpt(heap: Heap, above: Slot): Excerpt {
  let frame = frameOf(heap, above);
  while (frame !== 0) {
    frame = heap.follow(frame + Frame.previous);
    const callee = heap.word(frame + Frame.function);
    if (frame !== 0 && hasBytecode(heap, callee)) {
      const bytecode = heap.word(callee + JSObject.payload);
      return excerptAt(heap, bytecode, offsetIn(heap, frame, bytecode));
    }
  }
  return { before: '', after: '' };
}

const LIBRARY_PREFIX = 'node:';

const isOfLibrary = (heap: Heap, bytecode: Pointer): boolean =>
  readAtom(heap, heap.word(bytecode + Bytecode.filename), LIBRARY_PREFIX.length) === LIBRARY_PREFIX;

/** The innermost frame of the program's own code, or 0. It looks past frames of `lib`'s only `throughLibrary`. */
export function programFrame(heap: Heap, throughLibrary: boolean): Pointer {
  for (let frame = heap.word(heap.runtime + Runtime.frame); frame !== 0; frame = heap.follow(frame + Frame.previous)) {
    const callee = heap.word(frame + Frame.function);
    if (!hasBytecode(heap, callee)) continue;
    if (!isOfLibrary(heap, heap.word(callee + JSObject.payload))) return frame;
    if (!throughLibrary) break;
  }
  return 0;
}

/** The first own data property of a type that `accepts` takes, given its key and the address of its value. */
function findProperty(
  heap: Heap,
  object: Pointer,
  tag: number,
  accepts: (atom: Atom, value: Pointer) => boolean,
): { atom: Atom; value: Pointer } | undefined {
  const shape = heap.word(object + JSObject.shape);
  const count = Math.min(heap.word(shape + Shape.count), MAX_PROPERTIES_SEARCHED);
  const slots = heap.word(object + JSObject.properties);
  for (let index = 0; index < count; index++) {
    const entry = shape + Shape.properties + index * 8;
    const slot = slots + index * VALUE_SIZE;
    if (heap.tag(slot) !== tag || (heap.word(entry) >>> Property.flagShift) & Property.kindMask) continue;
    const [atom, value] = [heap.word(entry + 4), heap.word(slot)];
    if (atom !== 0 && accepts(atom, value)) return { atom, value };
  }
  return undefined;
}

/** The same among an object's nearest prototypes too. */
function findInherited(...[heap, start, tag, accepts]: Parameters<typeof findProperty>) {
  for (let step = 0, object = start; object !== 0 && step < MAX_PROTOTYPES; step++) {
    const found = findProperty(heap, object, tag, accepts);
    if (found !== undefined) return found;
    object = heap.word(heap.word(object + JSObject.shape) + Shape.prototype);
  }
  return undefined;
}

const shortString = (heap: Heap, string: Pointer): string => readString(heap, string, MAX_NAME_LENGTH);

export function nameOf(heap: Heap, callable: Pointer): string {
  const found = findProperty(heap, callable, Tag.string, (atom) => atom === KnownAtom.name);
  const name = found === undefined ? '' : shortString(heap, found.value);
  return name === '<eval>' ? '' : name;
}

export function typeOf(heap: Heap, receiver: Pointer): string {
  const classId = heap.classOfObject(receiver);
  if (classId === ClassId.global) return '';
  if (classId === ClassId.proxy) return 'Proxy';
  if (classId === ClassId.nativeFunction || hasBytecode(heap, receiver)) return nameOf(heap, receiver) || 'Function';
  const owner = findInherited(heap, receiver, Tag.object, (atom) => atom === KnownAtom.constructor);
  return (owner && nameOf(heap, owner.value)) || 'Object';
}

/** `JSON`, `Math` and `Reflect` are plain objects but for their tags. */
export function tagOf(heap: Heap, receiver: Pointer): string | undefined {
  const isTag = (atom: Atom) =>
    atom > 0 && atom < PREDEFINED_ATOMS && readString(heap, atomString(heap, atom)) === 'Symbol.toStringTag';
  const found = findProperty(heap, receiver, Tag.string, isTag);
  return found && shortString(heap, found.value);
}

/** A function that was assigned to a property has no name, and goes by the property's. */
export function methodName(heap: Heap, receiver: Pointer, callee: Pointer): string {
  const found = findInherited(heap, receiver, Tag.object, (_, value) => value === callee);
  return (found && readAtom(heap, found.atom, MAX_NAME_LENGTH)) || '';
}

export function placeIn(heap: Heap, bytecode: Pointer, offset: number, step: Step): Position & { file: string } {
  const { file, adjust } = splitOrigin(readAtom(heap, heap.word(bytecode + Bytecode.filename), MAX_FILE_LENGTH) ?? '');
  return { file, ...adjust(locate(heap, bytecode, offset, step)) };
}

/** A frame's `this` if that is an object, and otherwise 0. */
export function receiverOf(heap: Heap, frame: Pointer): Pointer {
  if ((heap.word(frame + Frame.mode) & ASYNC_MODE) === 0) return heap.word(frame + Frame.receiver);
  const suspendedThis = frame + SUSPENDED_RECEIVER;
  return heap.tag(suspendedThis) === Tag.object ? heap.word(suspendedThis) : 0;
}

/** `isAtJump` says that the frame has yet to run the instruction at its `pc`. */
export function describe(heap: Heap, frame: Pointer, step: Step, isAtJump = false): StackFrame {
  const callee = heap.word(frame + Frame.function);
  const receiver = receiverOf(heap, frame);
  const isConstructor = heap.word(frame + Frame.newTarget) !== 0;
  const functionName = nameOf(heap, callee) || methodName(heap, receiver, callee);
  const typeName = receiver === 0 || isConstructor ? '' : typeOf(heap, receiver);
  if (!hasBytecode(heap, callee))
    return { functionName, typeName: (typeName === 'Object' && tagOf(heap, receiver)) || typeName, isConstructor };
  const bytecode = heap.word(callee + JSObject.payload);
  const { file, line, column } = placeIn(heap, bytecode, offsetIn(heap, frame, bytecode) + Number(isAtJump), step);
  // The top level of a script is nobody's method, whatever its `this` is.
  const isScript = readAtom(heap, heap.word(bytecode + Bytecode.name), MAX_NAME_LENGTH) === '<eval>';
  return { functionName, typeName: isScript ? '' : typeName, isConstructor, file, line, column };
}

/**
 * Up to `limit` frames, innermost first, starting below the innermost call of `above`. The constructors that are
 * building an instance of `building` are left out, as they are from the stack of an error subclass.
 */
export function readFrames(
  heap: Heap,
  limit: number,
  above: Slot,
  building: Slot,
  checkTime: () => void,
): StackFrame[] {
  const objectIn = (slot: Slot) => (heap.tag(slot) === Tag.object ? heap.word(slot) : -1);
  const previous = (frame: Pointer) => heap.follow(frame + Frame.previous);
  let frame = frameOf(heap, above);
  const frames: StackFrame[] = [];
  const onAll = (promiseIndex: number) => {
    if (frames.length < limit)
      frames.push({ typeName: 'Promise', functionName: 'all', isConstructor: false, isAwaiting: true, promiseIndex });
  };
  let callee = frame;
  for (; callee !== 0 && previous(callee) !== 0 && frames.length < limit; callee = previous(callee)) {
    frame = previous(callee);
    const isBuilding = heap.word(frame + Frame.newTarget) === objectIn(building);
    const isBuildingCall = heap.word(frame + Frame.function) === objectIn(building);
    if (frames.length === 0 && (isBuilding || isBuildingCall)) continue;
    // Finding a place in a very long function takes a while.
    checkTime();
    const described = describe(heap, frame, heap.word(callee + Frame.newTarget) === 0 ? 'call' : 'new');
    if (described.file !== undefined || !INVISIBLE_NATIVES.has(described.functionName)) frames.push(described);
    const running = frames.length;
    let awaiter = heap.classOf(frame + Frame.function) === ClassId.asyncFunction ? awaiterOf(heap, frame, onAll) : 0;
    if (awaiter === 0 && frames.length === running) continue;
    // It was resumed, so all that is left below it is the loop.
    for (; awaiter !== 0 && frames.length < limit; awaiter = awaiterOf(heap, awaiter, onAll)) {
      checkTime();
      frames.push({ ...describe(heap, awaiter, 'call'), isAwaiting: true });
    }
    break;
  }
  return frames;
}

/** Up to `limit` frames of a guest that a halt has stopped, innermost first. The halt left them as they were. */
export function readHaltedFrames(heap: Heap, limit: number): StackFrame[] {
  const frames: StackFrame[] = [];
  heap.peek(() => {
    let frame = heap.word(heap.runtime + Runtime.frame);
    for (; frame > 0 && frames.length < limit; frame = heap.word(frame + Frame.previous))
      frames.push(describe(heap, frame, 'call', frames.length === 0 && heap.word(Address.polled) === AT_JUMP));
  });
  return frames;
}

/** Where a function awaits, if `handler` is what the engine gave a promise to resume it with. */
export function placeOfAwait(heap: Heap, handler: Slot): (Position & { file: string }) | undefined {
  const frame = frameResumedBy(heap, handler);
  const callee = heap.word(frame + Frame.function);
  if (frame === 0 || !hasBytecode(heap, callee)) return undefined;
  const bytecode = heap.word(callee + JSObject.payload);
  return placeIn(heap, bytecode, offsetIn(heap, frame, bytecode), 'call');
}
