/**
 * The host's half of copying values. Primitives, plain objects, dense arrays and bytes cross directly. Anything else
 * crosses as a description: a kind, a head from which an empty value can be made, and a body of alternating keys and
 * values that may refer back to it. `lib/internal/clone.js` is the guest's half.
 */
import { codedError } from './errors.ts';

export type AnyFunction = (...args: any[]) => unknown;
export type Description = [kind: string, head: any, body?: unknown[]];

/** Functions cross by number. `holder` is the object a function was found on, which becomes its `this`. */
export interface References {
  toReference(callable: AnyFunction, holder: unknown): number;
  fromReference(id: number, name: string): AnyFunction;
}

export const MAX_DEPTH = 1000;

export const tooDeep = (): Error =>
  codedError(
    RangeError,
    'ERR_MINIRT_VALUE_TOO_DEEP',
    `A value nested more than ${MAX_DEPTH} levels deep cannot be copied`,
  );

export function notCloneable(what: string): Error {
  return Object.assign(codedError(Error, 'ERR_MINIRT_NOT_CLONEABLE', `${what} could not be cloned.`), {
    name: 'DataCloneError',
  });
}

export const NO_REFERENCES: References = {
  toReference() {
    throw notCloneable('A function');
  },
  fromReference() {
    throw notCloneable('A function');
  },
};

const VIEW_TYPE = /^(DataView|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$/;
const ERROR_TYPE = /^(Eval|Range|Reference|Syntax|Type|URI)Error$/;
const globals = globalThis as Record<string, any>;
const tagOf = (value: object): string => Object.prototype.toString.call(value).slice(8, -1);

/** A browser has no Buffer, so there one arrives as a Uint8Array. */
export const isBuffer = (value: object): value is Uint8Array => globals.Buffer?.isBuffer(value) === true;
export const toBuffer = (bytes: ArrayBuffer): Uint8Array => globals.Buffer?.from(bytes) ?? new Uint8Array(bytes);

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

/** An array to fill from the start. An empty one would grow straight to 17 places, which for many short lists adds up. */
export const listFor = (length: number): unknown[] => (length < 17 ? new Array(length) : []);

export const isArrayBuffer = (value: object): value is ArrayBuffer => tagOf(value) === 'ArrayBuffer';

/** Sets an own property whatever its name: `__proto__` stays data. */
export function setOwn(target: object, key: PropertyKey, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

const entriesOf = (value: object): unknown[] => Object.entries(value).flat();

function describeError(error: Error & { code?: unknown }, fromGuest: boolean): Description {
  // A host error's stack and other fields hold host paths, requests and credentials.
  const fields = fromGuest ? entriesOf(error) : error.code === undefined ? [] : ['code', error.code];
  for (const key of ['cause', 'errors'] as const) {
    if (Object.hasOwn(error, key)) fields.push(key, (error as AggregateError)[key]);
  }
  return ['Error', [String(error.name), String(error.message), fromGuest ? error.stack : undefined], fields];
}

/** `fromGuest` marks a value that came from the guest and is only passing between host threads. */
export function describe(value: object, holder: unknown, references: References, fromGuest = false): Description {
  if (typeof value === 'function') {
    return ['Function', [references.toReference(value as AnyFunction, holder), String(value.name)]];
  }
  if (Array.isArray(value)) return ['Array', value.length, entriesOf(value)];
  const tag = tagOf(value);
  if (ArrayBuffer.isView(value)) return ['View', [tag, value.buffer, value.byteOffset, value.byteLength]];
  if (tag === 'Error' || value instanceof Error) return describeError(value as Error, fromGuest);
  switch (tag) {
    case 'Date':
      return ['Date', (value as Date).getTime()];
    case 'RegExp':
      return ['RegExp', [(value as RegExp).source, (value as RegExp).flags]];
    case 'Map':
      return ['Map', undefined, [...(value as Map<unknown, unknown>)].flat()];
    case 'Set':
      return ['Set', undefined, [...(value as Set<unknown>).entries()].flat()];
    case 'Number':
    case 'String':
    case 'Boolean':
    case 'BigInt':
      return ['Boxed', value.valueOf()];
    default:
      throw notCloneable(`#<${tag}>`);
  }
}

function reviveView([type, buffer, offset, byteLength]: [string, ArrayBuffer, number, number]): object {
  const View = VIEW_TYPE.test(type) ? globals[type] : undefined;
  if (View === undefined || !isArrayBuffer(buffer)) throw notCloneable(`#<${type}>`);
  return new View(buffer, offset, byteLength / (View.BYTES_PER_ELEMENT ?? 1));
}

function reviveError([name, message, stack]: [string, string, string | undefined]): Error {
  const error: Error =
    name === 'AggregateError'
      ? new AggregateError([], message)
      : new (ERROR_TYPE.test(name) ? globals[name] : Error)(message);
  if (error.name !== name) setOwn(error, 'name', String(name), false);
  setOwn(error, 'stack', stack, false);
  return error;
}

/** The guest wrote the description, so nothing in it is trusted to be what its kind says. */
export function revive(kind: string, head: any, references: References): object {
  switch (kind) {
    case 'Function':
      return references.fromReference(Number(head[0]), String(head[1]));
    case 'Object':
      return {};
    case 'Array': {
      // Setting `length` would reserve memory for every hole.
      const array: unknown[] = [];
      if (head > 0) array[head - 1] = undefined;
      delete array[head - 1];
      return array;
    }
    case 'View':
      return reviveView(head);
    case 'Error':
      return reviveError(head);
    case 'Date':
      return new Date(Number(head));
    case 'RegExp':
      return new RegExp(String(head[0]), String(head[1]));
    case 'Map':
      return new Map();
    case 'Set':
      return new Set();
    case 'Boxed':
      return Object(head);
    default:
      throw notCloneable(String(head));
  }
}

export function fill(target: object, body: unknown[]): void {
  if (typeof target === 'function' || !isDenseArray(body)) throw notCloneable('A value');
  for (let index = 0; index < body.length; index += 2) {
    const key = body[index];
    const value = body[index + 1];
    if (target instanceof Map) target.set(key, value);
    else if (target instanceof Set) target.add(key);
    else setOwn(target, String(key), value, !(target instanceof Error && (key === 'cause' || key === 'errors')));
  }
}
