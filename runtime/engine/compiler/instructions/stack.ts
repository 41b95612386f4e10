/** Constants, and the instructions that only move operands. Most write no code at all. */
import { KnownAtom, Tag } from '../../layout.ts';
import type { Handler, Handlers, Machine } from '../machine.ts';
import { Kind } from '../records.ts';
import type { Value } from '../values.ts';

const constant =
  (payload: number, tag: number): Handler =>
  (m) =>
    m.push(m.constant(payload, tag));

/** `order` lists the operands that there are afterwards, as indices of the `count` that there were. */
export function rearrange(m: Machine, count: number, order: readonly number[]): void {
  const before = Array.from({ length: count }, (_, index) => {
    const stays = order.every((from, to) => (from === index ? to === index : true));
    return stays ? m.peek(count - 1 - index) : m.loosen(count - 1 - index);
  });
  // A second copy borrows from the first.
  const after = order.map((from, to) => {
    const value = before[from] as Value;
    return order.indexOf(from) < to && value.hold === 'owned' ? value.withHold('fleeting') : value;
  });
  const dropped = before.filter((_, index) => !order.includes(index));
  m.stack.splice(m.stack.length - count, count, ...dropped);
  m.replace(dropped.length, ...after);
}

/** From a picture such as `ab:bab`. */
function shuffle(picture: string): Handler {
  const [before = '', after = ''] = picture.split(':');
  const order = [...after].map((letter) => before.indexOf(letter));
  return (m) => rearrange(m, before.length, order);
}

function pushAtom(m: Machine, atom: number): void {
  const string = m.source.stringOf(atom);
  if (string === 0) m.step();
  else m.push(m.constant(string, Tag.string));
}

export const STACK: Handlers = {
  nop: () => {},
  push_i32: (m, { operand }) => m.push(m.constant(operand, Tag.int)),
  push_const: (m, { operand }) => m.push(m.constant(...m.task.source.constant(operand))),
  push_atom_value: (m, { operand }) => pushAtom(m, operand),
  push_empty_string: (m) => pushAtom(m, KnownAtom.empty),
  undefined: constant(0, Tag.undefined),
  return_undef: constant(0, Tag.undefined),
  null: constant(0, Tag.null),
  push_false: constant(0, Tag.boolean),
  push_true: constant(1, Tag.boolean),
  catch: (m, { target }) => m.push(m.constant(target, Tag.catchOffset)),
  nip_catch(m, { next }) {
    const count = m.stack.length - (m.task.graph.depths[next] as number) + 1;
    rearrange(m, count, [count - 1]);
  },
  to_object(m) {
    if (m.seen(0) === Kind.object) m.narrow(0, Kind.object);
    else m.step('to_object', Kind.object);
  },
  to_propkey(m) {
    const kinds = m.seen(0);
    if (kinds === Kind.int || kinds === Kind.string) m.narrow(0, kinds);
    else m.step();
  },

  drop: (m) => m.replace(1),
  nip: shuffle('ab:b'),
  nip1: shuffle('abc:bc'),
  dup: shuffle('a:aa'),
  dup1: shuffle('ab:aab'),
  dup2: shuffle('ab:abab'),
  dup3: shuffle('abc:abcabc'),
  insert2: shuffle('ab:bab'),
  insert3: shuffle('abc:cabc'),
  insert4: shuffle('abcd:dabcd'),
  perm3: shuffle('abc:bac'),
  perm4: shuffle('abcd:cabd'),
  perm5: shuffle('abcde:dabce'),
  swap: shuffle('ab:ba'),
  swap2: shuffle('abcd:cdab'),
  rot3l: shuffle('abc:bca'),
  rot3r: shuffle('abc:cab'),
  rot4l: shuffle('abcd:bcda'),
  rot5l: shuffle('abcde:bcdea'),
};
