/** The elements of arrays, typed arrays and strings. */
import { ClassId, JSObject, Tag, Text, VALUE_SIZE } from '../../layout.ts';
import type { Local } from '../../wasm/code.ts';
import type { Handlers, Machine } from '../machine.ts';
import { ANY, Kind, NUMBER, Seen, TEXT } from '../records.ts';
import type { Instruction } from '../source.ts';
import { type Value, within } from '../values.ts';
import { narrowForBits, toInt32 } from './arithmetic.ts';
import { lengthOf } from './comparisons.ts';
import { guardClass, overwrite, requirePlace, storeInPlace } from './fields.ts';

/** By class, from the first typed array's: the shift of an index, and the load. Those without one are left out. */
const TYPED = [
  [0, 'i32_load8_u'],
  [0, 'i32_load8_s'],
  [0, 'i32_load8_u'],
  [1, 'i32_load16_s'],
  [1, 'i32_load16_u'],
  [2, 'i32_load'],
  [2, 'i64_load32_u'],
  undefined,
  undefined,
  undefined,
  [2, 'f32_load'],
  [3, 'f64_load'],
] as const;
type Typed = NonNullable<(typeof TYPED)[number]>;
const INT_STORES = ['i32_store8', 'i32_store16', 'i32_store'] as const;
const CLAMPED: number = ClassId.firstTypedArray;
const MAX_LITERAL_ELEMENTS = 64;
const LATIN1 = 256;

/** An operand as an int, though it may be a float that is whole. It stays as it is. */
export function indexFrom(m: Machine, depth: number, seen: number): Value {
  if (seen === Kind.int) return m.narrow(depth, Kind.int);
  m.float(m.narrow(depth, NUMBER));
  const float = m.take('float', NUMBER);
  const index = m.fresh('word', Kind.int);
  m.guarded();
  m.fitsInt(float, index.index).i32_eqz();
  m.giveUpIf();
  return index;
}

function addressOf(m: Machine, array: Value, index: Value, shift: number): void {
  const kept = m.repeats.array(array);
  if (kept === undefined) m.word(array).i32_load(JSObject.elements);
  else m.code.get(kept.elements);
  m.word(index).i32(shift).i32_shl().i32_add();
}

function isOutside(m: Machine, array: Value, index: Value): void {
  m.word(index);
  const kept = m.repeats.array(array);
  (kept === undefined ? m.word(array).i32_load(JSObject.elementCount) : m.code.get(kept.count)).i32_ge_u();
}

/** The array is `depth` down, with its index above it. */
function checkedOperands(m: Machine, depth: number, classId: number, indexKinds: number): [Value, Value] {
  const array = m.narrow(depth, Kind.object);
  const index = indexFrom(m, depth - 1, indexKinds);
  if (m.repeats.array(array)?.classId === classId) m.guarded();
  else {
    guardClass(m, array, classId);
    m.repeats.keepArray(array, classId);
  }
  return [array, index];
}

/** An operand that is a string or a rope, as a flat string. */
export function flatString(m: Machine, depth: number, seen: number): Value {
  if (seen === Kind.string) return m.narrow(depth, Kind.string);
  const text = m.narrow(depth, TEXT);
  m.guarded();
  m.lacks(text, Kind.string).open('if', 'i32');
  m.code.i32(m.source.realm);
  m.boxed(text);
  m.call('flatten');
  requirePlace(m);
  m.code.else();
  m.word(text).end();
  return m.take('word', Kind.string, 'fleeting');
}

/** Leaves the code unit at an index that is in range on wasm's stack. */
export function codeUnitAt(m: Machine, string: Value, index: Value): void {
  const { code } = m;
  m.word(string).i32_load(Text.length).i32(0).i32_lt_s().open('if', 'i32');
  m.word(string);
  m.word(index).i32(1).i32_shl().i32_add().i32_load16_u(Text.characters).else();
  m.word(string);
  m.word(index).i32_add().i32_load8_u(Text.characters);
  code.end();
}

export function isPastEnd(m: Machine, string: Value, index: Value): void {
  m.word(index);
  lengthOf(m, string).i32_ge_u();
}

/** The string of one Latin-1 character. */
export function characterOf(m: Machine, unit: Local): Value {
  m.code.get(unit).i32(LATIN1).i32_ge_u();
  m.giveUpIf();
  m.code.get(unit).i32(2).i32_shl().i32_load(m.source.characters);
  return m.take('word', Kind.string);
}

export function characterAt(m: Machine, string: Value, index: Value): Value {
  m.guarded();
  isPastEnd(m, string, index);
  m.giveUpIf();
  codeUnitAt(m, string, index);
  return characterOf(m, m.take('word', Kind.int).index);
}

function loadTyped(m: Machine, load: Typed[1]): Value {
  const { code } = m;
  code[load]();
  if (load === 'i64_load32_u') return m.take('long', NUMBER, 'lasting', 33);
  if (load.startsWith('i32')) return m.take('word', Kind.int);
  if (load === 'f32_load') code.f64_promote_f32();
  const value = m.take('float', Kind.float);
  // Some NaNs would be taken for other values once they were boxed.
  m.float(value).get(value.index).f64_ne();
  if (m.flags & Seen.notANumber || m.task.isThorough) code.if(() => code.f64(Number.NaN).set(value.index));
  else code.if(() => m.giveUp(m.flags | Seen.notANumber));
  return value;
}

/** Leaves the place of an array's element on wasm's stack. */
function placeInArray(m: Machine, array: Value, index: Value, helper: 'findElement' | 'placeElement'): void {
  isOutside(m, array, index);
  if (m.flags & Seen.outside) {
    m.code.open('if', 'i32');
    m.word(array);
    m.word(index);
    m.call(helper);
    requirePlace(m);
    m.code.else();
  } else m.exitIf();
  addressOf(m, array, index, 3);
  if (m.flags & Seen.outside) m.code.end();
}

function readTyped(m: Machine, array: Value, index: Value, [shift, load]: Typed): Value {
  isOutside(m, array, index);
  if (!(m.flags & Seen.outside)) {
    m.exitIf();
    addressOf(m, array, index, shift);
    return loadTyped(m, load);
  }
  return unlessOutside(m, NUMBER, () => {
    addressOf(m, array, index, shift);
    return loadTyped(m, load);
  });
}

/** Undefined if wasm's top is nonzero, and otherwise what `read` gives. */
function unlessOutside(m: Machine, kinds: number, read: () => Value): Value {
  m.code.if(
    () => m.high(Tag.undefined),
    () => m.boxed(read()),
    'i64',
  );
  return m.take('boxed', kinds | Kind.nullish);
}

/** Returns whether it left the place of a property with a computed name on wasm's stack. */
function placeByName(m: Machine, depth: number, helper: 'findKeyed' | 'findWritableKeyed'): boolean {
  if (!m.canGuess || m.flags & Seen.otherKey) return false;
  m.guarded();
  m.boxed(m.peek(depth));
  m.boxed(m.peek(depth - 1));
  m.call(helper);
  requirePlace(m, true);
  return true;
}

/** Undefined where there is no quick way. */
function readQuickly(m: Machine): Value | undefined {
  const [receiver, key] = [m.seen(1), m.seen(0)];
  const classId = m.flags & Seen.classMask;
  const isOutsideSeen = (m.flags & Seen.outside) !== 0;
  if (placeByName(m, 1, 'findKeyed')) {
    m.code.i64_load();
    return m.take('boxed', ANY, 'fleeting');
  }
  if (!m.canGuess || !within(key, NUMBER)) return undefined;
  if (within(receiver, TEXT)) {
    return isOutsideSeen ? undefined : characterAt(m, flatString(m, 1, receiver), indexFrom(m, 0, key));
  }
  const typed = TYPED[classId - ClassId.firstTypedArray];
  const isList = classId === ClassId.array || (classId === ClassId.arguments && !isOutsideSeen);
  if (receiver !== Kind.object || !(typed || isList)) return undefined;
  const [array, index] = checkedOperands(m, 1, classId, key);
  if (typed !== undefined) return readTyped(m, array, index, typed);
  placeInArray(m, array, index, 'findElement');
  m.code.i64_load();
  return m.take('boxed', ANY, 'fleeting');
}

function getElement(m: Machine, { name }: Instruction): void {
  const consumed = name === 'get_array_el' ? 2 : name === 'get_array_el2' ? 1 : 0;
  const element = readQuickly(m);
  if (element !== undefined) return void m.replace(consumed, element);
  // A key that stays must be converted once, where it stays.
  if (consumed === 0) return void m.step();
  m.spill();
  m.code.i32(m.source.realm);
  m.boxed(m.peek(1));
  m.boxed(m.peek(0));
  m.call('getElement');
  m.replace(consumed, m.takeResult());
}

function storeTyped(m: Machine, classId: number, [shift, load]: Typed): boolean {
  const { code } = m;
  const seen = m.seen(0);
  const isFloat = load.startsWith('f');
  if (!within(seen, NUMBER)) return false;
  const value =
    isFloat || classId === CLAMPED ? m.narrow(0, seen === Kind.int ? seen : NUMBER) : (narrowForBits(m, 0) as Value);
  const [array, index] = checkedOperands(m, 2, classId, m.seen(1));
  isOutside(m, array, index);
  if (m.flags & Seen.outside) code.i32_eqz().open('if');
  else m.exitIf();
  addressOf(m, array, index, shift);
  if (load === 'f64_load') m.float(value).f64_store();
  else if (isFloat) m.float(value).f32_demote_f64().f32_store();
  else if (classId === CLAMPED) m.float(value).f64(255).f64_min().f64_nearest().i32_trunc_sat_f64_u().i32_store8();
  else {
    toInt32(m, value);
    code[INT_STORES[shift as 0]]();
  }
  if (m.flags & Seen.outside) code.end();
  m.commit();
  m.replace(3);
  return true;
}

function putElement(m: Machine): void {
  if (placeByName(m, 2, 'findWritableKeyed')) return void storeInPlace(m, ANY, 2);
  const classId = m.canGuess && within(m.seen(1), NUMBER) ? m.flags & Seen.classMask : 0;
  const typed = TYPED[classId - ClassId.firstTypedArray];
  if (typed !== undefined && storeTyped(m, classId, typed)) return;
  if (classId === ClassId.array) {
    placeInArray(m, ...checkedOperands(m, 2, classId, m.seen(1)), 'placeElement');
    if (m.flags & Seen.outside) storeInPlace(m, ANY, 2);
    else overwrite(m, 2);
    return;
  }
  m.spill();
  m.code.i32(m.source.realm);
  for (const depth of [2, 1, 0]) m.boxed(m.peek(depth));
  m.call('putElement');
  m.takeResult();
  m.replace(3);
}

function arrayFrom(m: Machine, { operand: count }: Instruction): void {
  if (count > MAX_LITERAL_ELEMENTS) return void m.step(undefined, Kind.object);
  m.code.i32(m.source.realm).i32(count);
  m.call('newArray');
  const array = m.take('word', Kind.object, 'owned');
  m.word(array).i32_load(JSObject.elements);
  const elements = m.take('word', Kind.int).index;
  for (let index = count - 1; index >= 0; index--) m.assign([elements, index * VALUE_SIZE], Kind.nullish);
  m.push(array);
  m.commit();
}

export const ELEMENTS: Handlers = {
  get_array_el: getElement,
  get_array_el2: getElement,
  get_array_el3: getElement,
  put_array_el: putElement,
  array_from: arrayFrom,
};
