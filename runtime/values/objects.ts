/** Small facts about host objects that every copy needs. */

export type AnyFunction = (...args: any[]) => unknown;
export type Primitive = string | number | boolean | bigint | null | undefined;

export const MAX_DEPTH = 1000;

/** A browser has no Buffer, so there one arrives as a Uint8Array. */
const { Buffer: HostBuffer } = globalThis as {
  Buffer?: { isBuffer(value: unknown): boolean; from(bytes: ArrayBuffer): Uint8Array };
};

export const isBuffer = (value: object): value is Uint8Array => HostBuffer?.isBuffer(value) === true;
export const toBuffer = (bytes: ArrayBuffer): Uint8Array => HostBuffer?.from(bytes) ?? new Uint8Array(bytes);

export const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

export const isPrimitive = (value: unknown): value is Primitive =>
  typeof value === 'object' ? value === null : typeof value !== 'function' && typeof value !== 'symbol';

/** Whether all that a copy can keep of it is its fields. That is so for an instance of a program's own class too. */
export function isPlainObject(value: object): value is Record<string, unknown> {
  const prototype = Object.getPrototypeOf(value);
  return (
    prototype === Object.prototype || prototype === null || (tagOf(value) === 'Object' && !(value instanceof Error))
  );
}

export function isDenseArray(value: object): value is unknown[] {
  if (!Array.isArray(value) || Object.values(value).length !== value.length) return false;
  // Holes and named properties can cancel out in that count. `flat` drops holes.
  return !value.includes(undefined) || value.flat(0).length === value.length;
}

/** Each key and then its value. `flat` and `flatMap` take many times as long. */
export function entriesOf(source: object, keys: string[]): unknown[] {
  const entries = new Array<unknown>(keys.length * 2);
  let count = 0;
  for (const key of keys) {
    entries[count++] = key;
    entries[count++] = (source as Record<string, unknown>)[key];
  }
  return entries;
}

export function entriesOfMap(map: Map<unknown, unknown>): unknown[] {
  const entries = new Array<unknown>(map.size * 2);
  let count = 0;
  map.forEach((value, key) => {
    entries[count++] = key;
    entries[count++] = value;
  });
  return entries;
}

/** Sets an own property whatever its name: `__proto__` stays data. */
export function setOwn(target: object, key: PropertyKey, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

/** True for every array index, and for a few names that are none. */
export function mayBeIndex(key: string): boolean {
  const first = key.charCodeAt(0);
  return first >= 0x30 && first <= 0x39;
}
