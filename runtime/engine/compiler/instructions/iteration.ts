/** `for…of`, whose three operands are the iterator, its `next` and a mark for unwinding. */
import type { Handlers, Machine } from '../machine.ts';
import { Kind, Seen } from '../records.ts';

function closeIterator(m: Machine): void {
  // An async function may have to wait for the iterator, which only the interpreter can do.
  if (m.source.isAsync || !(m.flags & Seen.misguessed)) {
    m.guarded();
    m.boxed(m.peek(2));
    m.call('closesQuietly').i32_eqz();
    m.giveUpIf();
    return void m.replace(3);
  }
  m.replace(2);
  m.spill();
  m.code.i32(m.source.realm);
  m.boxed(m.peek());
  m.call('closeIterator');
  m.takeResult();
  m.replace(1);
}

export const ITERATION: Handlers = {
  for_of_next: (m) => m.step(undefined, Kind.boolean),
  for_in_next: (m) => m.step(undefined, Kind.boolean),
  iterator_close: closeIterator,
};
