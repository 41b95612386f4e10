/** Looks through a value's lists, maps and plain objects for a promise. No guest code runs, and nothing is copied. */
import type { Heap } from './heap.ts';
import type { Pointer, Slot } from './interface.ts';
import { ClassId, FAST_ARRAY_FLAG, JSObject, MapData, MapRecord, Property, Shape, Tag, VALUE_SIZE } from './layout.ts';

const BYTES_PER_VISIT = 16;

export function holdsPromise(heap: Heap, root: Slot): boolean {
  const waiting: Pointer[] = [];
  const shared = new Set<Pointer>();
  const visit = (slot: Slot): void => {
    heap.step();
    if (heap.tag(slot) !== Tag.object) return;
    const object = heap.word(slot);
    // With one reference to it, an object cannot be met again.
    if (heap.word(object) > 1 && shared.size === shared.add(object).size) return;
    heap.meter.spend(BYTES_PER_VISIT);
    waiting.push(object);
  };
  visit(root);
  for (let object = waiting.pop(); object !== undefined; object = waiting.pop()) {
    const classId = heap.classOfObject(object);
    if (classId === ClassId.promise) return true;
    if (classId === ClassId.map) {
      const head = heap.word(object + JSObject.payload) + MapData.records;
      for (let link = heap.follow(head + 4); link !== head; link = heap.follow(link + 4))
        visit(link - MapRecord.link + MapRecord.value);
    } else if (classId === ClassId.array && (heap.bytes[object + JSObject.flags] as number) & FAST_ARRAY_FLAG) {
      const first = heap.word(object + JSObject.elements);
      const count = heap.extent(first, heap.word(object + JSObject.elementCount), VALUE_SIZE);
      for (let index = 0; index < count; index++) visit(first + index * VALUE_SIZE);
    } else if (classId === ClassId.array || classId === ClassId.object) {
      const shape = heap.word(object + JSObject.shape);
      const first = heap.word(object + JSObject.properties);
      const count = heap.extent(first, heap.word(shape + Shape.count), VALUE_SIZE);
      for (let index = 0; index < count; index++) {
        const flags = heap.word(shape + Shape.properties + index * 8) >>> Property.flagShift;
        if ((flags & (Property.kindMask | Property.enumerable)) === Property.enumerable)
          visit(first + index * VALUE_SIZE);
      }
    }
  }
  return false;
}
