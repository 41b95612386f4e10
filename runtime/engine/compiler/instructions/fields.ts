/**
 * Named properties. Each instruction has a cache in guest memory, which the engine fills on a miss, so the code does
 * not depend on any one shape. The notes decide only which of the cache's entries are checked in line.
 */
import { ClassId, JSObject, KnownAtom, Property, Shape, VALUE_SIZE } from '../../layout.ts';
import type { Helper } from '../helpers.ts';
import type { Handlers, Machine } from '../machine.ts';
import { ANY, Cache, COUNTED, FIRST_TAG, Kind, MANY_CLASSES, NUMBER, Seen, STRING_KEY, TEXT } from '../records.ts';
import type { Instruction } from '../source.ts';
import { type Value, within } from '../values.ts';
import { lengthOf } from './comparisons.ts';

const WRITE_MASK = Property.kindMask | Property.writable | Property.length;

export const isTypedArray = (classId: number): boolean =>
  classId >= ClassId.firstTypedArray && classId < ClassId.dataView;

export function guardClass(m: Machine, object: Value, classId: number): void {
  m.guarded();
  m.word(object).i32_load16_u(JSObject.classId).i32(classId).i32_ne();
  m.exitIf();
}

/** Passes on the place on wasm's stack, and leaves if it is 0. `isNoted` if the interpreter will note why. */
export function requirePlace(m: Machine, isNoted = false): void {
  m.code.tee(m.scratch).i32_eqz();
  if (isNoted) m.exitIf();
  else m.giveUpIf();
  m.code.get(m.scratch);
}

/** Whether the shape in `scratch` has the property at this index, with these flags under the mask. */
function hasAtIndex(m: Machine, atom: number, index: number, isWriting: boolean): void {
  const { code, scratch } = m;
  const entry = Shape.properties + index * VALUE_SIZE;
  code.get(scratch).i32_load(Shape.count).i32(index).i32_gt_u().open('if', 'i32');
  code
    .get(scratch)
    .i32_load(entry + 4)
    .i32(atom)
    .i32_eq();
  code
    .get(scratch)
    .i32_load8_u(entry + 3)
    .i32((isWriting ? WRITE_MASK : Property.kindMask) << 2)
    .i32_and();
  code
    .i32(isWriting ? Property.writable << 2 : 0)
    .i32_eq()
    .i32_and()
    .else()
    .i32(0)
    .end();
}

/** Leaves the place of a property's value on wasm's stack. */
function findPlace(m: Machine, object: Value, atom: number, onMiss: Helper): void {
  const known = atom === KnownAtom.length ? -1 : m.shapes.indexIn(object, atom, onMiss !== 'findField');
  if (known >= 0) {
    m.word(object).i32_load(JSObject.properties);
    return void m.code.i32(known * VALUE_SIZE).i32_add();
  }
  const { code, cache, flags, scratch } = m;
  const index = atom === KnownAtom.length ? -1 : m.task.feedback.index(m.instruction.pc);
  const isOwn = (flags & (Seen.own | Seen.inherited)) === Seen.own;
  const isByIndex = isOwn && index >= 0 && (flags & Seen.twoShapes) !== 0 && !(flags & Seen.manyIndexes);
  const isHopeless = isOwn && (flags & Seen.manyShapes) !== 0 && onMiss === 'findField';
  const properties = () => m.word(object).i32_load(JSObject.properties);
  let open = 0;
  const attempt = (place: () => void) => {
    code.open('if', 'i32');
    place();
    code.else();
    open++;
  };
  m.guarded();
  m.word(object).i32_load(JSObject.shape).set(scratch);
  if (isByIndex) {
    hasAtIndex(m, atom, index, onMiss !== 'findField');
    attempt(() =>
      properties()
        .i32(index * VALUE_SIZE)
        .i32_add(),
    );
  }
  const pairs = isByIndex || isHopeless ? [] : flags & Seen.twoShapes ? [0, Cache.pair] : [0];
  for (const pair of pairs) {
    if (flags & Seen.own) {
      m.wordAt(cache + Cache.own + pair)
        .get(scratch)
        .i32_eq();
      attempt(() =>
        properties()
          .i32(0)
          .i32_load(cache + Cache.own + pair + 4)
          .i32_add(),
      );
    }
    if (flags & Seen.inherited && onMiss === 'findField') {
      m.wordAt(cache + Cache.inherited + pair)
        .get(scratch)
        .i32_eq();
      attempt(() => m.wordAt(cache + Cache.inherited + pair + 4));
    }
  }
  m.word(object).i32(atom);
  if (onMiss === 'findField' && pairs.length === 0) m.call('findFieldUncached');
  else {
    code.i32(cache);
    m.call(onMiss);
  }
  requirePlace(m, true);
  while (open-- > 0) code.end();
}

function findOnString(m: Machine, atom: number): void {
  const { code, cache } = m;
  m.narrow(0, m.seen(0) === Kind.string ? Kind.string : TEXT);
  m.guarded();
  m.wordAt(cache + Cache.inherited)
    .i32(STRING_KEY)
    .i32_eq()
    .open('if', 'i32');
  m.wordAt(cache + Cache.inherited + 4).else();
  code.i32(m.source.realm).i32(atom).i32(cache);
  m.call('findStringField');
  requirePlace(m);
  code.end();
}

/** Whether the instruction has only ever met plain data properties. */
const isPlain = (m: Machine, atom: number): boolean =>
  m.canGuess && !(m.flags & Seen.effect) && !m.source.mayBeNumeric(atom);

function getField(m: Machine, atom: number, consumed: number): void {
  const seen = m.seen(0);
  if (isPlain(m, atom) && seen === Kind.object) findPlace(m, m.narrow(0, seen), atom, 'findField');
  else if (isPlain(m, atom) && within(seen, TEXT) && atom !== KnownAtom.length) findOnString(m, atom);
  else {
    m.spill();
    m.code.i32(m.source.realm);
    m.boxed(m.peek())
      .i32(atom)
      .i32(m.source.mayBeNumeric(atom) ? 0 : m.cache);
    m.call('getField');
    return void m.replace(consumed, m.takeResult());
  }
  m.code.i64_load();
  m.replace(consumed, m.take('boxed', ANY, 'fleeting'));
}

/** The interpreter notes the receiver's class as the second operand's kinds. */
function getLength(m: Machine): void {
  const { code, cache } = m;
  const seen = m.seen(0);
  const classId = m.canGuess && seen === Kind.object ? m.task.feedback.second(m.instruction.pc) : MANY_CLASSES;
  if (within(seen, TEXT)) lengthOf(m, m.narrow(0, seen === Kind.string ? seen : TEXT));
  else if (classId === ClassId.array) {
    const array = m.narrow(0, Kind.object);
    guardClass(m, array, classId);
    m.word(array).i32_load(JSObject.properties).i64_load();
    return void m.replace(1, m.take('boxed', NUMBER));
  } else if (isTypedArray(classId)) {
    const array = m.narrow(0, Kind.object);
    guardClass(m, array, classId);
    m.word(array).i32_load(JSObject.shape).i32(1).i32_add();
    m.wordAt(cache + Cache.inherited)
      .i32_ne()
      .open('if');
    m.word(array).i32(cache);
    m.call('hasTypedLength').i32_eqz();
    m.giveUpIf();
    code.end();
    m.word(array).i32_load(JSObject.elementCount);
  } else return void getField(m, KnownAtom.length, 1);
  m.replace(1, m.take('word', Kind.int));
}

/** Puts the top operand in the place on wasm's stack, and takes off the `count` operands below it too. */
export function storeInPlace(m: Machine, old: number, count: number): void {
  m.assign([m.take('word', Kind.int).index, 0], old, count);
  m.replace(count);
}

/** The same for a place that has a value. If that has never needed releasing, a guard stands in for the code to do so. */
export function overwrite(m: Machine, count: number): void {
  if (m.flags & Seen.freed || m.task.isThorough) return void storeInPlace(m, ANY, count);
  const place = m.take('word', Kind.int);
  m.guarded();
  m.word(place).i32_load(4).i32(FIRST_TAG).i32_ge_u();
  m.exitIf();
  m.word(place);
  storeInPlace(m, ANY & ~COUNTED, count);
}

function add(m: Machine, atom: number, helper: 'addField' | 'defineField'): void {
  const object = m.narrow(1, Kind.object);
  m.guarded();
  m.word(object).i32(atom).i32(m.cache);
  m.call(helper);
  requirePlace(m, helper === 'addField');
}

function putField(m: Machine, { operand }: Instruction): void {
  if (!isPlain(m, operand) || m.seen(1) !== Kind.object) return void m.step();
  const isAlwaysNew = !(m.flags & Seen.own);
  const mayBeNew = (m.flags & Seen.added) !== 0;
  if (isAlwaysNew) add(m, operand, 'addField');
  else findPlace(m, m.narrow(1, Kind.object), operand, mayBeNew ? 'placeField' : 'findWritableField');
  if (isAlwaysNew || mayBeNew) storeInPlace(m, isAlwaysNew ? Kind.nullish : ANY, 1);
  else overwrite(m, 1);
}

function defineField(m: Machine, instruction: Instruction): void {
  const object = m.peek(1);
  const isLiteral = object.form !== 'constant' && m.kindsOf(object) === Kind.object;
  const index = isLiteral ? (m.task.layout.literals.get(object.detail)?.indexOf(instruction) ?? -1) : -1;
  if (index >= 0) {
    m.word(object).i32_load(JSObject.properties);
    m.assign([m.take('word', Kind.int).index, index * VALUE_SIZE], Kind.nullish);
  } else if (m.flags & Seen.misguessed || m.source.mayBeNumeric(instruction.operand)) m.step(undefined, Kind.object);
  else {
    add(m, instruction.operand, 'defineField');
    m.assign([m.take('word', Kind.int).index, 0], Kind.nullish);
  }
}

/** The name is the top operand, and the object is `depth` down. */
function findPrivateField(m: Machine, depth: number): void {
  const object = m.narrow(depth, Kind.object);
  m.guarded();
  m.word(object);
  m.boxed(m.peek());
  m.call('findPrivateField');
  requirePlace(m);
}

export const FIELDS: Handlers = {
  get_field: (m, { operand }) => getField(m, operand, 1),
  get_field2: (m, { operand }) => getField(m, operand, 0),
  get_length: getLength,
  put_field: putField,
  define_field: defineField,
  object(m, { pc }) {
    m.code.i32(m.source.realm).i32(m.cache);
    m.call('newLiteral');
    m.push(m.take('word', Kind.object, 'owned', pc));
    m.commit();
  },
  get_private_field(m) {
    if (m.flags & Seen.misguessed) return void m.step();
    findPrivateField(m, 1);
    m.code.i64_load();
    m.replace(2, m.take('boxed', ANY, 'fleeting'));
  },
  put_private_field(m) {
    if (m.flags & Seen.misguessed) return void m.step();
    findPrivateField(m, 2);
    const place = m.take('word', Kind.int);
    m.replace(1);
    m.word(place);
    storeInPlace(m, ANY, 1);
  },
};
