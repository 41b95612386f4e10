/** Small built-ins, written in line behind a guard that the callee is that very C function. */
import { ClassId, JSObject, NativeFunction, Tag } from '../../layout.ts';
import type { Native } from '../helpers.ts';
import type { Machine } from '../machine.ts';
import { ANY, Kind, NUMBER, POINTER_BITS, Seen, TEXT } from '../records.ts';
import { type Value, within } from '../values.ts';
import { narrowForBits, narrowNumber, takeFloat, toInt32 } from './arithmetic.ts';
import { characterAt, characterOf, codeUnitAt, flatString, indexFrom, isPastEnd } from './elements.ts';
import { requirePlace } from './fields.ts';

interface Inlining {
  readonly count: number;
  /** What its arguments must have been. */
  readonly takes: number;
  /** What its receiver must be known to be. */
  readonly on?: number;
  /** Gives the result. The callee has been checked. */
  write(m: Machine): Value;
}

const keyAt = (m: Machine): number => m.flags & Seen.calleeMask;
const pointerAt = (m: Machine): number => keyAt(m) & ((1 << POINTER_BITS) - 1);

export const nativeAt = (m: Machine): Native | undefined => (m.canGuess ? m.source.natives.get(keyAt(m)) : undefined);

export function guardNative(m: Machine, depth: number): void {
  const callee = m.narrow(depth, Kind.object);
  m.guarded();
  m.word(callee).i32_load16_u(JSObject.classId).i32(ClassId.nativeFunction).i32_xor();
  m.word(callee).i32_load(NativeFunction.pointer).i32(pointerAt(m)).i32_xor().i32_or();
  m.word(callee)
    .i32_load16_u(NativeFunction.magic)
    .i32(keyAt(m) >> POINTER_BITS)
    .i32_xor()
    .i32_or();
  m.exitIf();
}

const numbers = (m: Machine, count: number): Value[] =>
  ([1, 0] as const).slice(2 - count).map((depth) => narrowNumber(m, depth, m.seen(depth)));

/** A call in a return has no next instruction to note its result. */
const seenResult = (m: Machine): number => (m.instruction.pushes === 0 ? NUMBER : m.seenResult);

const ofFloats = (count: number, write: (m: Machine, ...operands: Value[]) => void): Inlining => ({
  count,
  takes: NUMBER,
  write(m) {
    const operands = numbers(m, count);
    for (const operand of operands) m.float(operand);
    write(m, ...operands);
    return takeFloat(m, seenResult(m));
  },
});

const rounding = (write: Parameters<typeof ofFloats>[1]): Inlining => ({
  count: 1,
  takes: NUMBER,
  write: (m) => (m.seen(0) === Kind.int ? m.copyOf(m.narrow(0, Kind.int)) : ofFloats(1, write).write(m)),
});

const extreme = (isMinimum: boolean): Inlining => ({
  count: 2,
  takes: NUMBER,
  write(m) {
    const operands = numbers(m, 2);
    if (!operands.every((value) => m.is(value, Kind.int))) {
      return ofFloats(2, ({ code }) => (isMinimum ? code.f64_min() : code.f64_max())).write(m);
    }
    for (const value of [...operands, ...operands]) m.word(value);
    m.code[isMinimum ? 'i32_lt_s' : 'i32_gt_s']().select();
    return m.take('word', Kind.int);
  },
});

const ofBits = (count: number, operation: 'i32_mul' | 'i32_clz'): Inlining => ({
  count,
  takes: NUMBER,
  write(m) {
    for (const value of ([1, 0] as const).slice(2 - count).map((depth) => narrowForBits(m, depth)))
      toInt32(m, value as Value);
    m.code[operation]();
    return m.take('word', Kind.int);
  },
});

/** The engine's own function of floats, without the frame of a call. */
const borrowed = (count: number): Inlining =>
  ofFloats(count, (m) => m.code.call(m.imports.pointer(pointerAt(m), `${'d'.repeat(count)}:d`)));

const onString = (write: (m: Machine, string: Value, index: Value) => Value): Inlining => ({
  count: 1,
  takes: NUMBER,
  on: TEXT,
  write: (m) => write(m, flatString(m, 2, m.kindsOf(m.peek(2))), indexFrom(m, 0, m.seen(0))),
});

function charCodeAt(m: Machine, string: Value, index: Value): Value {
  const { code } = m;
  isPastEnd(m, string, index);
  if (seenResult(m) === Kind.int) {
    m.giveUpIf();
    codeUnitAt(m, string, index);
    return m.take('word', Kind.int);
  }
  code.open('if', 'i64');
  m.high(Tag.notANumber).else();
  codeUnitAt(m, string, index);
  code.i64_extend_i32_u().end();
  return m.take('boxed', NUMBER);
}

function codePointAt(m: Machine, string: Value, index: Value): Value {
  isPastEnd(m, string, index);
  m.giveUpIf();
  codeUnitAt(m, string, index);
  const unit = m.take('word', Kind.int);
  m.word(unit).i32(0xfc00).i32_and().i32(0xd800).i32_eq();
  m.giveUpIf();
  return unit;
}

function push(m: Machine): Value {
  const array = m.peek(2);
  m.word(array);
  m.call('pushElement');
  requirePlace(m);
  const place = m.take('word', Kind.int).index;
  m.assign([place, 0], Kind.nullish);
  m.push(m.constant(0, Tag.undefined));
  m.word(array).i32_load(JSObject.elementCount);
  return m.take('word', Kind.int);
}

function pop(m: Machine): Value {
  m.word(m.peek(1));
  m.call('popElement');
  requirePlace(m);
  m.code.i64_load();
  m.commit();
  return m.take('boxed', ANY, 'owned');
}

function isArray(m: Machine): Value {
  const { code } = m;
  m.lacks(m.peek(), Kind.object).open('if', 'i32');
  code.i32(0).else();
  m.word(m.peek()).i32_load16_u(JSObject.classId).tee(m.scratch).i32(ClassId.proxy).i32_eq();
  m.giveUpIf();
  code.get(m.scratch).i32(ClassId.array).i32_eq().end();
  return m.take('word', Kind.boolean);
}

const INLININGS: Partial<Record<Native, Inlining>> = {
  abs: ofFloats(1, ({ code }) => code.f64_abs()),
  sqrt: ofFloats(1, ({ code }) => code.f64_sqrt()),
  fround: ofFloats(1, ({ code }) => code.f32_demote_f64().f64_promote_f32()),
  floor: rounding(({ code }) => code.f64_floor()),
  ceil: rounding(({ code }) => code.f64_ceil()),
  trunc: rounding(({ code }) => code.f64_trunc()),
  round: rounding((m, value) => {
    const up = m.temporary('f64');
    m.code.f64_ceil().tee(up).f64(1).f64_sub().get(up).get(up).f64(0.5).f64_sub();
    m.float(value as Value)
      .f64_gt()
      .select();
  }),
  min: extreme(true),
  max: extreme(false),
  imul: ofBits(2, 'i32_mul'),
  clz32: ofBits(1, 'i32_clz'),
  sin: borrowed(1),
  cos: borrowed(1),
  exp: borrowed(1),
  log: borrowed(1),
  pow: borrowed(2),
  atan2: borrowed(2),
  charCodeAt: onString(charCodeAt),
  codePointAt: onString(codePointAt),
  charAt: onString(characterAt),
  fromCharCode: { count: 1, takes: Kind.int, write: (m) => characterOf(m, m.copyOf(m.narrow(0, Kind.int)).index) },
  push: { count: 1, takes: ANY, on: Kind.object, write: push },
  pop: { count: 0, takes: ANY, on: Kind.object, write: pop },
  isArray: { count: 1, takes: ANY, write: isArray },
};

/** Returns whether it wrote the call. */
export function inlineNative(m: Machine, count: number, isMethod: boolean): boolean {
  const inlining = INLININGS[nativeAt(m) as Native];
  if (inlining?.count !== count) return false;
  if (inlining.on !== undefined && !(isMethod && m.is(m.peek(count + 1), inlining.on))) return false;
  if (!within((count > 0 ? m.seen(0) : 0) | (count > 1 ? m.seen(1) : 0), inlining.takes)) return false;
  guardNative(m, count);
  m.replace(count + (isMethod ? 2 : 1), inlining.write(m));
  return true;
}
