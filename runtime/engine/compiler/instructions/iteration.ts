/** `for…of`, whose three operands are the iterator, its `next` and a mark for unwinding. */
import type { Handlers, Machine } from '../machine.ts';
import { ANY, Kind, Root, Seen } from '../records.ts';
import type { Instruction } from '../source.ts';
import { requirePlace } from './fields.ts';

function next(m: Machine, { pops }: Instruction): void {
  const position = m.stack.length - pops;
  const isInSlots = m.stack.slice(position, position + 2).every(({ form }) => form === 'slot');
  // The end of an iteration frees the iterator, and perhaps the array.
  const isSafe = m.stack.every((value) => value.hold !== 'fleeting' || !m.isCounted(value));
  if (!m.canGuess || m.flags & Seen.effect || !isInSlots || !isSafe) return void m.step(undefined, Kind.boolean);
  m.guarded();
  m.address(m.slotPlace(position));
  m.call('nextElement');
  requirePlace(m, true);
  m.commit();
  const place = m.take('word', Kind.int);
  m.word(place).i64_load();
  m.push(m.take('boxed', ANY, 'fleeting'));
  m.word(place).i32(Root.absent).i32_eq();
  m.push(m.take('word', Kind.boolean));
}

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
  for_of_next: next,
  for_in_next: (m) => m.step(undefined, Kind.boolean),
  iterator_close: closeIterator,
};
