/** Reads the engine's call stack, naming each frame as V8 would. No guest code runs. */
import type { Heap } from './heap.ts';
import {
  Bytecode,
  ClassId,
  Frame,
  JSObject,
  KnownAtom,
  Property,
  Runtime,
  Shape,
  SUSPENDED_RECEIVER,
  Tag,
  VALUE_SIZE,
} from './layout.ts';
import { type Excerpt, excerptAt, locate, type Position, splitOrigin } from './positions.ts';
import { readAtom, readString } from './primitives.ts';
import type { Pointer, Slot } from './wasm.ts';

export interface StackFrame extends Partial<Position> {
  functionName: string;
  typeName: string;
  isConstructor: boolean;
  /** Absent for a native function. */
  file?: string;
}

const ASYNC_MODE = 4;
const MAX_PROTOTYPES = 8;
const MAX_PROPERTIES_SEARCHED = 256;
const MAX_NAME_LENGTH = 4096;
/** V8 implements these without a frame. */
const INVISIBLE_NATIVES = new Set(['call', 'apply', 'construct']);

const BYTECODE_CLASSES = new Set<number>([
  ClassId.function,
  ClassId.generatorFunction,
  ClassId.asyncFunction,
  ClassId.asyncGeneratorFunction,
]);

export const hasBytecode = (heap: Heap, object: Pointer): boolean => BYTECODE_CLASSES.has(heap.classOfObject(object));

const offsetIn = (heap: Heap, frame: Pointer, bytecode: Pointer): number =>
  heap.word(frame + Frame.pc) - heap.word(bytecode + Bytecode.code) - 1;

/** The innermost frame of a function, or 0. */
export function frameOf(heap: Heap, callee: Slot): Pointer {
  if (heap.tag(callee) !== Tag.object) return 0;
  let frame = heap.word(heap.runtime + Runtime.frame);
  while (frame !== 0 && heap.word(frame + Frame.function) !== heap.word(callee))
    frame = heap.word(frame + Frame.previous);
  return frame;
}

/** The source where the innermost script below the call of `above` has got to. Empty for code that kept none. */
export function readExcerpt(heap: Heap, above: Slot): Excerpt {
  let frame = frameOf(heap, above);
  while (frame !== 0) {
    frame = heap.word(frame + Frame.previous);
    const callee = heap.word(frame + Frame.function);
    if (frame !== 0 && hasBytecode(heap, callee)) {
      const bytecode = heap.word(callee + JSObject.payload);
      return excerptAt(heap, bytecode, offsetIn(heap, frame, bytecode));
    }
  }
  return { before: '', after: '' };
}

function ownValue(heap: Heap, object: Pointer, atom: number, tag: number): Pointer {
  const shape = heap.word(object + JSObject.shape);
  const count = Math.min(heap.word(shape + Shape.count), MAX_PROPERTIES_SEARCHED);
  for (let index = 0; index < count; index++) {
    const entry = shape + Shape.properties + index * 8;
    if (heap.word(entry + 4) !== atom || (heap.word(entry) >>> Property.flagShift) & Property.kindMask) continue;
    const slot = heap.word(object + JSObject.properties) + index * VALUE_SIZE;
    return heap.tag(slot) === tag ? heap.word(slot) : 0;
  }
  return 0;
}

export function nameOf(heap: Heap, callable: Pointer): string {
  const string = ownValue(heap, callable, KnownAtom.name, Tag.string);
  const name = string === 0 ? '' : readString(heap, string).slice(0, MAX_NAME_LENGTH);
  return name === '<eval>' ? '' : name;
}

export function typeOf(heap: Heap, receiver: Pointer): string {
  const classId = heap.classOfObject(receiver);
  if (classId === ClassId.global) return '';
  if (classId === ClassId.proxy) return 'Proxy';
  if (classId === ClassId.nativeFunction || hasBytecode(heap, receiver)) return nameOf(heap, receiver) || 'Function';
  let object = receiver;
  for (let step = 0; object !== 0 && step < MAX_PROTOTYPES; step++) {
    const owner = ownValue(heap, object, KnownAtom.constructor, Tag.object);
    if (owner !== 0) return nameOf(heap, owner) || 'Object';
    object = heap.word(heap.word(object + JSObject.shape) + Shape.prototype);
  }
  return 'Object';
}

function describe(heap: Heap, frame: Pointer, calledConstructor: boolean): StackFrame {
  const callee = heap.word(frame + Frame.function);
  const isSuspendable = (heap.word(frame + Frame.mode) & ASYNC_MODE) !== 0;
  const suspendedThis = frame + SUSPENDED_RECEIVER;
  let receiver = heap.word(frame + Frame.receiver);
  if (isSuspendable) receiver = heap.tag(suspendedThis) === Tag.object ? heap.word(suspendedThis) : 0;
  const isConstructor = heap.word(frame + Frame.newTarget) !== 0;
  const functionName = nameOf(heap, callee);
  const typeName = receiver === 0 || isConstructor ? '' : typeOf(heap, receiver);
  if (!hasBytecode(heap, callee)) return { functionName, typeName, isConstructor };
  const bytecode = heap.word(callee + JSObject.payload);
  const { file, adjust } = splitOrigin(readAtom(heap, heap.word(bytecode + Bytecode.filename)) ?? '');
  const { line, column } = adjust(locate(heap, bytecode, offsetIn(heap, frame, bytecode), calledConstructor));
  return { functionName, typeName, isConstructor, file, line, column };
}

/**
 * Up to `limit` frames, innermost first, starting below the innermost call of `above`. The constructors that are
 * building an instance of `building` are left out, as they are from the stack of an error subclass.
 */
export function readFrames(heap: Heap, limit: number, above: Slot, building: Slot): StackFrame[] {
  const objectIn = (slot: Slot) => (heap.tag(slot) === Tag.object ? heap.word(slot) : -1);
  const previous = (frame: Pointer) => heap.word(frame + Frame.previous);
  let frame = frameOf(heap, above);
  const frames: StackFrame[] = [];
  let callee = frame;
  for (; callee !== 0 && previous(callee) !== 0 && frames.length < limit; callee = previous(callee)) {
    frame = previous(callee);
    const isBuilding = heap.word(frame + Frame.newTarget) === objectIn(building);
    const isBuildingCall = heap.word(frame + Frame.function) === objectIn(building);
    if (frames.length === 0 && (isBuilding || isBuildingCall)) continue;
    const described = describe(heap, frame, heap.word(callee + Frame.newTarget) !== 0);
    if (described.file !== undefined || !INVISIBLE_NATIVES.has(described.functionName)) frames.push(described);
  }
  return frames;
}
