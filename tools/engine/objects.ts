/** Pieces of wasm text about objects, for the edits that serve compiled code. */
import { Address, ClassId, JSObject, NativeFunction, Property, Shape, Tag } from '../../runtime/engine/layout.ts';

export const word = (address: number): string => `(i32.load (i32.const ${address}))`;
export const setWord = (address: number, value: string): string => `(i32.store (i32.const ${address}) ${value})`;
export const RT = word(Address.runtime);
/** For calls that only allocate, where any context will do. */
export const ANY_CONTEXT = word(Address.context);

export const add = (left: string, right: number | string): string =>
  `(i32.add ${left} ${typeof right === 'number' ? `(i32.const ${right})` : right})`;
export const equals = (left: string, right: number): string => `(i32.eq ${left} (i32.const ${right}))`;
export const masked = (value: string, mask: number): string => `(i32.and ${value} (i32.const ${mask}))`;
export const times8 = (value: string): string => `(i32.shl ${value} (i32.const 3))`;
export const refuseIf = (condition: string): string => `(if ${condition} (then (return (i32.const 0))))`;

export const tagOf = (value: string): string => `(i32.wrap_i64 (i64.shr_u ${value} (i64.const 32)))`;
export const payloadOf = (value: string): string => `(i32.wrap_i64 ${value})`;
export const tagging = (pointer: string, tag: number = Tag.object): string =>
  `(i64.or (i64.extend_i32_u ${pointer}) (i64.const ${BigInt(tag) << 32n}))`;
export const isCounted = (value: string): string => `(i64.ge_u ${value} (i64.const ${BigInt(Tag.bigInt) << 32n}))`;
export const count = (pointer: string, change = 1): string =>
  `(i32.store ${pointer} ${add(`(i32.load ${pointer})`, change)})`;
/** `value` is read more than once. */
export const retain = (value: string): string => `(if ${isCounted(value)} (then ${count(payloadOf(value))}))`;
export const retained = (value: string): string => `(block (result i64) ${retain(value)} ${value})`;

export const classOf = (object: string): string => `(i32.load16_u offset=${JSObject.classId} ${object})`;
export const shapeOf = (object: string): string => `(i32.load offset=${JSObject.shape} ${object})`;
export const propertiesOf = (object: string): string => `(i32.load offset=${JSObject.properties} ${object})`;
export const prototypeOf = (shape: string): string => `(i32.load offset=${Shape.prototype} ${shape})`;
/** The two bytes that `ObjectBit` describes. */
export const bitsOf = (object: string): string => `(i32.load16_u offset=${JSObject.bits} ${object})`;
export const setBits = (object: string, bits: string): string =>
  `(i32.store16 offset=${JSObject.bits} ${object} ${bits})`;
/** The largest that is recycled, with the word in front that has its size. */
export const LARGEST_BLOCK = 256;
/** A bit of that word that the C library leaves clear. It marks a part of a larger block, which goes when that does. */
export const INNER_BLOCK = 4;
/** What the allocator really gave. */
export const capacityOf = (block: string): string => add(masked(`(i32.load ${add(block, -4)})`, -8), -4);

export const PROBE_LOCALS =
  '(local $shape i32) (local $number i32) (local $entry i32) (local $flags i32) (local $place i32)';

/** Runs `found`, with `%flags` and `%place` set, if the object has the atom as an own property. It sets `%shape` too. */
export function probe(object: string, atom: string, found: string, isIndex = false): string {
  const bucket = `(i32.shl (${isIndex ? 'call $bucketOf' : 'i32.and'} ${atom} (i32.load offset=${Shape.hashMask} %shape)) (i32.const 2))`;
  return `
    (local.set $shape ${shapeOf(object)})
    (local.set $number (i32.load (i32.sub ${add('%shape', -4)} ${bucket})))
    (loop $probe (if %number (then
      (local.set $entry ${add('%shape', times8('%number'))})
      (if (i32.ne (i32.load offset=${Shape.properties - 4} %entry) ${atom}) (then
        (local.set $number ${masked(`(i32.load offset=${Shape.properties - 8} %entry)`, (1 << Property.flagShift) - 1)})
        (br $probe)))
      (local.set $flags (i32.shr_u (i32.load offset=${Shape.properties - 8} %entry) (i32.const ${Property.flagShift})))
      (local.set $place ${add(add(propertiesOf(object), times8('%number')), -8)})
      ${found})))`;
}

export const isNative = (object: string, pointer: number): string =>
  `(i32.and ${equals(classOf(object), ClassId.nativeFunction)} ${equals(`(i32.load offset=${NativeFunction.pointer} ${object})`, pointer)})`;

/** For numbers below 64, such as the built-in classes. */
export function isOneOf(value: string, numbers: readonly number[]): string {
  const bits = numbers.reduce((set, number) => set | (1n << BigInt(number)), 0n);
  return `(i32.and (i32.wrap_i64 (i64.shr_u (i64.const ${bits}) (i64.extend_i32_u ${value}))) (i32.lt_u ${value} (i32.const 64)))`;
}
