/** Comparisons, truth and `typeof`. */
import { ClassId, JSObject, KnownAtom, Runtime, Tag, Text } from '../../layout.ts';
import type { Handler, Handlers, Machine } from '../machine.ts';
import { ANY, Kind, NUMBER, Root, Seen, TEXT } from '../records.ts';
import type { Instruction } from '../source.ts';
import { type Value, within } from '../values.ts';
import { narrowNumber } from './arithmetic.ts';

/** Such a value is true unless its payload is 0. */
const TRUE_BY_PAYLOAD = Kind.object | Kind.int | Kind.boolean | Kind.nullish;
/** Such a value equals only what has the same bits. */
const EQUAL_BY_BITS = Kind.object | Kind.boolean | Kind.nullish;
const STRING_ATOM = 1;

const KINDS_BY_TYPE = new Map<number, number>([
  [KnownAtom.number, NUMBER],
  [KnownAtom.string, TEXT],
  [KnownAtom.boolean, Kind.boolean],
]);

/** Replaces `count` operands with the truth on wasm's stack. */
function conclude(m: Machine, count: number, isNegated = false): void {
  if (isNegated) m.code.i32_eqz();
  m.replace(count, m.take('word', Kind.boolean));
}

export const lengthOf = (m: Machine, text: Value) => m.word(text).i32_load(Text.length).i32(0x7fffffff).i32_and();

/** A word that is nonzero if the top operand is true. The operand stays. */
export function truthOf(m: Machine): Value {
  const { code } = m;
  const seen = m.seen(0);
  if (within(seen, TRUE_BY_PAYLOAD)) m.word(m.narrow(0, TRUE_BY_PAYLOAD));
  else if (within(seen, NUMBER)) m.float(m.narrow(0, NUMBER)).f64_abs().f64(0).f64_gt();
  else if (within(seen, TEXT)) lengthOf(m, m.narrow(0, TEXT));
  else {
    m.lacks(m.peek(), TRUE_BY_PAYLOAD).open('if', 'i32');
    m.boxed(m.peek());
    m.call('isTruthy').else();
    m.word(m.peek());
    code.end();
  }
  return m.take('word', Kind.int);
}

function compareNumbers(m: Machine, relation: 'lt' | 'le' | 'gt' | 'ge' | 'eq'): void {
  const left = narrowNumber(m, 1, m.seen(1));
  const right = narrowNumber(m, 0, m.seen(0));
  const areInts = m.is(left, Kind.int) && m.is(right, Kind.int);
  m.as(left, areInts ? 'word' : 'float');
  m.as(right, areInts ? 'word' : 'float');
  if (!areInts) m.code[`f64_${relation}`]();
  else m.code[relation === 'eq' ? 'i32_eq' : (`i32_${relation}_s` as const)]();
}

const relational =
  (relation: 'lt' | 'le' | 'gt' | 'ge'): Handler =>
  (m) => {
    if (!within(m.seen(0) | m.seen(1), NUMBER)) return void m.step(undefined, Kind.boolean);
    compareNumbers(m, relation);
    conclude(m, 2);
  };

function compareBits(m: Machine): void {
  const [left, right] = [m.peek(1), m.peek(0)];
  const nothing = [left, right].find(({ form, kinds }) => form === 'constant' && kinds === Kind.nullish);
  const isSameKind = m.is(left, Kind.object) && m.is(right, Kind.object);
  for (const value of [left, right]) {
    if (nothing !== undefined) m.tag(value);
    else m.as(value, isSameKind ? 'word' : 'boxed');
  }
  m.code[nothing !== undefined || isSameKind ? 'i32_eq' : 'i64_eq']();
}

/** Two atoms differ unless they are one string, and most other strings differ in length or at the start. */
function compareStrings(m: Machine): void {
  const { code } = m;
  const [left, right] = [m.narrow(1, Kind.string), m.narrow(0, Kind.string)];
  m.word(left);
  m.word(right).i32_eq().open('if', 'i32');
  code.i32(1).else();
  for (const string of [left, right])
    m.word(string)
      .i32_load8_u(Text.hash + 3)
      .i32(6)
      .i32_shr_u()
      .i32(STRING_ATOM)
      .i32_eq();
  code.i32_and().open('if', 'i32');
  code.i32(0).else();
  m.word(left);
  m.word(right);
  m.call('stringEquals').end().end();
}

function compareStrictly(m: Machine): void {
  const [left, right] = [m.seen(1), m.seen(0)];
  const hasBitsOnly = m.is(m.peek(0), EQUAL_BY_BITS) || m.is(m.peek(1), EQUAL_BY_BITS);
  if (hasBitsOnly) return void compareBits(m);
  if (within(left | right, NUMBER)) return void compareNumbers(m, 'eq');
  if ((left | right) === Kind.string) return void compareStrings(m);
  if (within(right, EQUAL_BY_BITS)) m.narrow(0, right === Kind.object ? right : EQUAL_BY_BITS);
  else if (within(left, EQUAL_BY_BITS)) m.narrow(1, left === Kind.object ? left : EQUAL_BY_BITS);
  else if ((left === Kind.int || right === Kind.int) && !((left | right) & Kind.float)) {
    m.narrow(left === Kind.int ? 1 : 0, Kind.int);
    m.narrow(left === Kind.int ? 0 : 1, ANY & ~Kind.float);
  } else {
    m.boxed(m.peek(1));
    m.boxed(m.peek(0));
    return void m.call('strictEquals');
  }
  compareBits(m);
}

function compareLoosely(m: Machine, { name }: Instruction): void {
  const both = m.seen(0) | m.seen(1);
  const nothing = [0, 1].find((depth) => m.is(m.peek(depth), Kind.nullish));
  if (nothing !== undefined) m.lacks(m.peek(1 - nothing), Kind.nullish).i32_eqz();
  else if (within(both, NUMBER)) compareNumbers(m, 'eq');
  else if (both === Kind.string) compareStrings(m);
  else if (both === Kind.boolean || within(both, Kind.object | Kind.nullish)) {
    // The payloads of null and undefined are both 0.
    const operands = [m.narrow(1, both), m.narrow(0, both)];
    for (const value of operands) m.word(value);
    m.code.i32_eq();
  } else return void m.step(name, Kind.boolean);
  conclude(m, 2, name === 'neq');
}

function isOfType(m: Machine, atom: number): void {
  const { code } = m;
  const value = m.peek();
  const kinds = KINDS_BY_TYPE.get(atom);
  if (kinds !== undefined) return void m.lacks(value, kinds).i32_eqz();
  if (atom === KnownAtom.undefined) return void m.tag(value).i32(Tag.undefined).i32_eq();
  const ask = () => {
    m.boxed(value);
    m.call('typeOf').i32(atom).i32_eq();
  };
  if (atom !== KnownAtom.function && atom !== KnownAtom.object) return void ask();
  m.lacks(value, Kind.object).open('if', 'i32');
  if (atom === KnownAtom.object) m.tag(value).i32(Tag.null).i32_eq();
  else code.i32(0);
  code.else();
  m.word(value)
    .i32_load16_u(JSObject.classId)
    .i32(atom === KnownAtom.object ? ClassId.object : ClassId.function)
    .i32_eq();
  code.if(() => code.i32(1), ask, 'i32').end();
}

function typeOf(m: Machine): void {
  const [comparison, name] = m.upcoming.slice(-2);
  if (name?.name === 'push_atom_value' && /^(strict_)?n?eq$/.test(comparison?.name ?? '')) {
    isOfType(m, name.operand);
    m.upcoming.length -= 2;
    return void conclude(m, 1, comparison?.name.endsWith('neq'));
  }
  m.boxed(m.peek());
  m.call('typeOf').i32(2).i32_shl();
  m.wordAt(m.source.runtime + Runtime.atoms)
    .i32_add()
    .i32_load();
  m.replace(1, m.take('word', Kind.string));
}

const test =
  (write: (m: Machine) => void, count = 1, isNegated = false): Handler =>
  (m) => {
    write(m);
    conclude(m, count, isNegated);
  };

function instanceOf(m: Machine): void {
  if (!m.canGuess || m.flags & Seen.effect) return void m.step(undefined, Kind.boolean);
  const type = m.narrow(0, Kind.object);
  m.guarded();
  m.boxed(m.peek(1));
  m.word(type);
  m.call('isInstance');
  const answer = m.take('word', Kind.boolean);
  m.word(answer).i32(1).i32_gt_u();
  m.exitIf();
  m.replace(2, answer);
}

function hasName(m: Machine): void {
  const isName = (m.seen(1) === Kind.string || m.seen(1) === Kind.other) && m.seen(0) === Kind.object;
  if (!m.canGuess || !isName) return void m.step(undefined, Kind.boolean);
  m.guarded();
  m.boxed(m.peek(0));
  m.boxed(m.peek(1));
  m.call('findKeyed').tee(m.scratch).i32_eqz();
  m.giveUpIf();
  m.code.get(m.scratch).i32(Root.absent).i32_ne();
  conclude(m, 2);
}

/** The name of a private method is an object. */
function hasPrivateName(m: Machine): void {
  if (!m.canGuess || m.seen(0) !== Kind.other) return void m.step(undefined, Kind.boolean);
  const [object, name] = [m.narrow(1, Kind.object), m.narrow(0, Kind.other)];
  m.word(object);
  m.boxed(name);
  m.call('findPrivateField').i32(0).i32_ne();
  conclude(m, 2);
}

export const COMPARISONS: Handlers = {
  lt: relational('lt'),
  lte: relational('le'),
  gt: relational('gt'),
  gte: relational('ge'),
  eq: compareLoosely,
  neq: compareLoosely,
  strict_eq: test(compareStrictly, 2),
  strict_neq: test(compareStrictly, 2, true),
  lnot: test((m) => m.word(truthOf(m)), 1, true),
  is_undefined_or_null: test((m) => m.lacks(m.peek(), Kind.nullish), 1, true),
  is_undefined: test((m) => isOfType(m, KnownAtom.undefined)),
  is_null: test((m) => m.tag(m.peek()).i32(Tag.null).i32_eq()),
  typeof: typeOf,
  typeof_is_undefined: test((m) => isOfType(m, KnownAtom.undefined)),
  typeof_is_function: test((m) => isOfType(m, KnownAtom.function)),
  instanceof: instanceOf,
  in: hasName,
  private_in: hasPrivateName,
};
