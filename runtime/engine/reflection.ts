/** What V8 tells Node about a value and JavaScript cannot see. None of it runs guest code. */
import type { GuestValue } from '../core/codecs.ts';
import { codedError } from '../core/errors.ts';
import { FailureInHeap } from './failure.ts';
import {
  describe,
  hasBytecode,
  placeOfAwait,
  programFrame,
  readExcerpt,
  readFrames,
  readHaltedFrames,
  type StackFrame,
} from './frames.ts';
import { GuestSlot, type Heap, slotOf } from './heap.ts';
import { holdsPromise } from './held-promises.ts';
import type { Pointer } from './interface.ts';
import {
  Address,
  Bytecode,
  ClassId,
  CONSTRUCTOR_FLAG,
  Frame,
  JSObject,
  MapData,
  MapIterator,
  MapRecord,
  PREDEFINED_ATOMS,
  PromiseData,
  ProxyData,
  Runtime,
  Shape,
  Tag,
  ViewData,
} from './layout.ts';
import { Pinned } from './pinned.ts';
import { allocateString, atomString } from './primitives.ts';
import { placeOfThrow } from './thrown.ts';
import { callerOf, framesOfCall, waitingFrames } from './waits.ts';

const CLASS_NAMES = `Primitive Object Array Error Number String Boolean Symbol Arguments Arguments Date Module
  NativeFunction Function BoundFunction NativeFunction GeneratorFunction Object RegExp ArrayBuffer SharedArrayBuffer
  Uint8ClampedArray Int8Array Uint8Array Int16Array Uint16Array Int32Array Uint32Array BigInt64Array BigUint64Array
  Float16Array Float32Array Float64Array DataView BigInt Map Set WeakMap WeakSet Iterator Iterator Iterator Iterator
  MapIterator SetIterator ArrayIterator StringIterator RegExpStringIterator Generator Global Proxy Promise
  NativeFunction NativeFunction AsyncFunction NativeFunction NativeFunction Iterator AsyncGeneratorFunction
  AsyncGenerator WeakRef FinalizationRegistry`.split(/\s+/);

const PROMISE_STATES = ['pending', 'fulfilled', 'rejected'] as const;
const ITERATOR_KINDS = ['keys', 'values', 'entries'] as const;
const HAS_PROTOTYPE_FLAG = 1;

export class Reflection {
  readonly classNames: readonly string[] = CLASS_NAMES;
  readonly #heap: Heap;

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  pin(buffer: GuestValue): Pinned {
    return new Pinned(this.#heap, buffer);
  }

  /** Roughly how much of the C stack the running code has taken. The frame of a coroutine is not on it. */
  get stackBytesInUse(): number {
    const heap = this.#heap;
    const top = heap.word(heap.runtime + Runtime.stackTop);
    let frame = heap.word(heap.runtime + Runtime.frame);
    while (frame > top) frame = heap.follow(frame + Frame.previous);
    return frame > 0 ? top - frame : 0;
  }

  caller(): ReturnType<typeof callerOf> {
    return callerOf(this.#heap);
  }

  framesOfCall(callee: GuestValue, offset: number, resolve: GuestValue, limit: number): StackFrame[] {
    return framesOfCall(this.#heap, slotOf(callee), offset, slotOf(resolve), limit);
  }

  waitingFrames(limit: number): StackFrame[] {
    return waitingFrames(this.#heap, limit);
  }

  holdsPromise(value: GuestValue): boolean {
    return holdsPromise(this.#heap, slotOf(value));
  }

  /** An index into `classNames`. */
  classOf(value: GuestValue): number {
    return this.#heap.classOf(slotOf(value));
  }

  /** Whether it is a view that was made with no length, and so grows with its buffer. */
  tracksLength(view: GuestValue): boolean {
    const heap = this.#heap;
    const classId = heap.classOf(slotOf(view));
    const isView = classId >= ClassId.firstTypedArray && classId <= ClassId.dataView;
    return isView && heap.word(heap.payloadOf(slotOf(view)) + ViewData.tracksBuffer) !== 0;
  }

  /** Whether a function was written with `class`. It works for `lib`, whose functions keep no source text. */
  isClass(value: GuestValue): boolean {
    const heap = this.#heap;
    const slot = slotOf(value);
    if (heap.classOf(slot) === 0 || !hasBytecode(heap, heap.word(slot))) return false;
    const constructs = ((heap.bytes[heap.word(slot) + JSObject.flags] as number) & CONSTRUCTOR_FLAG) !== 0;
    return constructs && ((heap.bytes[heap.payloadOf(slot) + Bytecode.flags] as number) & HAS_PROTOTYPE_FLAG) === 0;
  }

  /** How many own properties an object has besides the elements of a dense or typed array. Never too few. */
  namedPropertyCount(value: GuestValue): number {
    const heap = this.#heap;
    const slot = slotOf(value);
    return heap.classOf(slot) === 0 ? 0 : heap.word(heap.word(heap.word(slot) + JSObject.shape) + Shape.count);
  }

  promiseDetails(promise: GuestValue): { state: (typeof PROMISE_STATES)[number]; result: GuestValue } {
    const data = this.#payload(promise, ClassId.promise);
    const state = PROMISE_STATES[this.#heap.word(data + PromiseData.state)] ?? 'pending';
    return { state, result: new GuestSlot(data + PromiseData.result) };
  }

  proxyDetails(proxy: GuestValue): { target: GuestValue | null; handler: GuestValue | null } {
    const data = this.#payload(proxy, ClassId.proxy);
    if (this.#heap.bytes[data + ProxyData.revoked]) return { target: null, handler: null };
    return { target: new GuestSlot(data + ProxyData.target), handler: new GuestSlot(data + ProxyData.handler) };
  }

  /** Up to `limit` alternating keys and values of a weak collection, or of what a Map or Set iterator has left. */
  previewEntries(value: GuestValue, limit: number): { kind: string; entries: GuestValue[] } {
    const heap = this.#heap;
    const data = this.#payload(value, ClassId.weakMap, ClassId.weakSet, ClassId.mapIterator, ClassId.setIterator);
    if (this.classOf(value) <= ClassId.weakSet) return { kind: 'entries', entries: this.#records(data, 0, limit) };
    const kind = ITERATOR_KINDS[heap.word(data + MapIterator.kind)] ?? 'entries';
    const collection = data + MapIterator.collection;
    if (heap.tag(collection) !== Tag.object) return { kind, entries: [] };
    return { kind, entries: this.#records(heap.payloadOf(collection), heap.word(data + MapIterator.current), limit) };
  }

  frames(limit: number, above: GuestValue, building: GuestValue, checkTime: () => void): StackFrame[] {
    return readFrames(this.#heap, limit, slotOf(above), slotOf(building), checkTime);
  }

  /** Whether the running built-in was called by the program, and not by `lib`. */
  isProgramCalling(): boolean {
    const { meter } = this.#heap;
    const { spent } = meter;
    const frame = programFrame(this.#heap, false);
    // No op is running, at whose end the names that were read would be written off.
    meter.rewind(spent);
    return frame !== 0;
  }

  /** Where the program's own code has got to, as `file:line:column`. */
  programPlace(): string | undefined {
    const frame = programFrame(this.#heap, true);
    const place = frame === 0 ? undefined : describe(this.#heap, frame, 'call');
    return place && `${place.file}:${place.line}:${place.column}`;
  }

  haltedFrames(limit: number): StackFrame[] {
    return readHaltedFrames(this.#heap, limit);
  }

  placeOfAwait(handler: GuestValue): ReturnType<typeof placeOfAwait> {
    return placeOfAwait(this.#heap, slotOf(handler));
  }

  excerpt(above: GuestValue): ReturnType<typeof readExcerpt> {
    return readExcerpt(this.#heap, slotOf(above));
  }

  placeOfThrow(value: GuestValue): ReturnType<typeof placeOfThrow> {
    return placeOfThrow(this.#heap, slotOf(value));
  }

  failure(hook: GuestValue): FailureInHeap {
    return new FailureInHeap(this.#heap, slotOf(hook));
  }

  /** A guest string of these code units, which may be a window on guest memory. It takes one copy where a host string takes two. */
  stringOf(units: Uint8Array, isWide: boolean): GuestValue {
    const heap = this.#heap;
    // The allocation can detach a window.
    const { byteOffset } = units;
    const isWindow = units.buffer === heap.bytes.buffer;
    const size = isWide ? units.length & ~1 : units.length;
    const slot = heap.push();
    const start = allocateString(heap, slot, isWide ? size / 2 : size, isWide);
    if (isWindow) heap.bytes.copyWithin(start, byteOffset, byteOffset + size);
    else heap.bytes.set(units.subarray(0, size), start);
    return new GuestSlot(slot);
  }

  /** The private symbols that hardened `lib` code uses as property keys. */
  privateKeys(): GuestValue[] {
    const heap = this.#heap;
    return heap.items(0, heap.word(Address.firstStoredAtom) - PREDEFINED_ATOMS, 1).map((index) => {
      const slot = heap.push();
      const symbol = atomString(heap, PREDEFINED_ATOMS + index);
      heap.retain(symbol);
      heap.set(slot, symbol, Tag.symbol);
      return new GuestSlot(slot);
    });
  }

  #records(map: Pointer, after: Pointer, limit: number): GuestValue[] {
    const heap = this.#heap;
    const head = map + MapData.records;
    const next = (link: Pointer) => heap.follow(link + 4);
    const entries: GuestValue[] = [];
    for (
      let link = next(after ? after + MapRecord.link : head);
      link !== head && entries.length < limit * 2;
      link = next(link)
    ) {
      const record = link - MapRecord.link;
      const key = record + MapRecord.key;
      const isCollected = heap.isCounted(key) && heap.word(heap.word(key)) === 0;
      if (heap.bytes[record + MapRecord.empty] || isCollected) continue;
      entries.push(new GuestSlot(heap.pushCopy(key)), new GuestSlot(heap.pushCopy(record + MapRecord.value)));
    }
    return entries;
  }

  #payload(value: GuestValue, ...classes: number[]): Pointer {
    if (!classes.includes(this.classOf(value))) {
      throw codedError(
        TypeError,
        'ERR_INVALID_ARG_TYPE',
        `Expected ${classes.map((id) => CLASS_NAMES[id]).join(' or ')}`,
      );
    }
    return this.#heap.payloadOf(slotOf(value));
  }
}
