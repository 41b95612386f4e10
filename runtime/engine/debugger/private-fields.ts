import type { Heap } from '../heap.ts';
import type { Slot } from '../interface.ts';
import { JSObject, Shape, Tag, VALUE_SIZE } from '../layout.ts';
import { atomString, readAtom, readString } from '../primitives.ts';

/** The name and key of each. Compiled code, which `lib` keeps in such fields, is not a value that a script may have. */
export function privateFields(heap: Heap, value: Slot): [name: string, key: Slot][] {
  if (heap.classOf(value) === 0) return [];
  const shape = heap.word(heap.word(value) + JSObject.shape);
  const values = heap.word(heap.word(value) + JSObject.properties);
  return heap.items(shape + Shape.properties, heap.word(shape + Shape.count), 8).flatMap((entry, index) => {
    const atom = heap.word(entry + 4);
    const symbol = atom > 0 && readAtom(heap, atom, 1) === undefined ? atomString(heap, atom) : 0;
    const name = symbol === 0 ? '' : readString(heap, symbol);
    const tag = heap.tag(values + index * VALUE_SIZE);
    if (!/^#(?!\$counted$)/.test(name) || tag === Tag.bytecode || tag === Tag.module) return [];
    const key = heap.push();
    heap.retain(symbol);
    heap.set(key, symbol, Tag.symbol);
    return [[name, key]];
  });
}
