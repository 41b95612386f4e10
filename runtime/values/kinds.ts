/**
 * All that can cross besides primitives, bytes, lists and records. Each such object is a kind, a head of primitives from
 * which an empty one can be made, and parts that may refer back to it. `lib/internal/clone.js` is the guest's half.
 * A kind that crosses by reference has its number in its head.
 */
import { textOf } from '../core/errors.ts';
import { type AnyFunction, entriesOf, entriesOfMap, mayBeIndex, type Primitive, setOwn, tagOf } from './objects.ts';
import { Price, priceOfHeaders, priceOfPattern, priceOfUrl } from './prices.ts';
import type { References } from './references.ts';
import { notCloneable } from './refusals.ts';

/** A guest may have written it, so nothing in it is trusted to have the right type. */
export type Head = readonly Primitive[];

/** An object that is being filled on the host. */
export interface Filling {
  readonly target: object;
  /** The part before this one. */
  key: unknown;
  isSparse: boolean;
}

export interface Kind {
  readonly name: string;
  readonly headLength: number;
  /** Of an empty one on the host, without the strings of its head. */
  price(head: Head): number;
  make(head: Head, count: number, references: References, base: unknown): object;
  /** Whether an ArrayBuffer follows its head. */
  hasBase(head: Head): boolean;
  /** Whether `make` parses its head, which cannot be interrupted. */
  readonly isParsed: boolean;
  /** Its parts are keys and values in turn, or members. With neither it has none. */
  putEntry?(filling: Filling, value: unknown): void;
  putMember?(target: object, member: unknown): void;
}

const VIEW_TYPE = /^(DataView|(Big)?(Int|Uint|Float)\d+(Clamped)?Array)$/;
const ERROR_TYPE = /^(Eval|Range|Reference|Syntax|Type|URI)Error$/;
const LAST_INDEX = 2 ** 32 - 2;

/** V8 gives `{ 1000: 1 }` 12 KB of holes, unless the object has once had an index so high that it keeps a hash table. */
function makeSparse<T extends object>(target: T): T {
  Reflect.set(target, LAST_INDEX, 0);
  Reflect.deleteProperty(target, LAST_INDEX);
  return target;
}

function keyOf({ key }: Filling): string {
  if (typeof key !== 'string') throw notCloneable('A key that is no string');
  return key;
}

function putField(filling: Filling, value: unknown, enumerable = true): void {
  const { target } = filling;
  const key = keyOf(filling);
  if (!filling.isSparse && mayBeIndex(key)) {
    filling.isSparse = true;
    makeSparse(target);
  }
  if (!enumerable || key in target) setOwn(target, key, value, enumerable);
  else (target as Record<string, unknown>)[key] = value;
}

function makeArray([length]: Head, count: number): unknown[] {
  const size = Number(length) >>> 0;
  // The entries have paid for that many slots.
  if (size <= count) return new Array(size);
  return Object.assign(makeSparse([]), { length: size });
}

function putElement(filling: Filling, value: unknown): void {
  const array = filling.target as unknown[];
  const key = keyOf(filling);
  const index = Number(key) >>> 0;
  if (index > LAST_INDEX || String(index) !== key) setOwn(array, key, value);
  else if (index < array.length) array[index] = value;
  else throw notCloneable('An array with an item past its end');
}

function makeView([type, offset, byteLength]: Head, _count: number, _references: References, buffer: unknown): object {
  const View = VIEW_TYPE.test(String(type)) ? Reflect.get(globalThis, String(type)) : undefined;
  if (View === undefined || !(buffer instanceof ArrayBuffer)) throw notCloneable(`#<${String(type).slice(0, 64)}>`);
  return new View(buffer, Number(offset), Number(byteLength) / (View.BYTES_PER_ELEMENT ?? 1));
}

function makeError(head: Head): Error {
  const [name, message] = [String(head[0]), String(head[1])];
  const Class: ErrorConstructor = ERROR_TYPE.test(name) ? Reflect.get(globalThis, name) : Error;
  const error = name === 'AggregateError' ? new AggregateError([], message) : new Class(message);
  if (error.name !== name) setOwn(error, 'name', name, false);
  setOwn(error, 'stack', head[2], false);
  return error;
}

const kind = (name: string, headLength: number, price: number | Kind['price'], make: Kind['make'], put = {}): Kind => ({
  name,
  headLength,
  price: typeof price === 'number' ? () => price : price,
  make,
  hasBase: () => false,
  isParsed: false,
  putEntry: undefined as never,
  putMember: undefined as never,
  ...put,
});
const entries = (putEntry: NonNullable<Kind['putEntry']>) => ({ putEntry });

/** A mirror of a signal that had aborted has this method until it is given its reason. */
export const ABORT = Symbol.for('minirt.abort');

function putReason(target: object, reason: unknown): void {
  Reflect.get(target, ABORT)?.(reason);
  Reflect.deleteProperty(target, ABORT);
}

/** `runtime/sandbox/live` makes these. */
const live = (name: string, headLength: number, price: number | Kind['price'], traits = {}): Kind =>
  kind(
    name,
    headLength,
    price,
    (head, _count, references, base) => {
      if (references.live === undefined) throw notCloneable(`#<${name}>`);
      return references.live.make(name, head, base);
    },
    traits,
  );

/** A head starts with a body: nothing, `text` and the text, `stream` and its port, or `bytes`, which are the base. */
const WITH_BODY = { hasBase: ([form]: Head) => form === 'bytes', isParsed: true };
const priceOfMessage = ([form, content, headers, url, , options]: Head): number =>
  Price.message +
  (form === 'text' ? String(content).length * 4 : 0) +
  priceOfHeaders(String(headers)) +
  priceOfUrl(String(url)) +
  String(options).length * 64;

export const Kinds = {
  Object: kind('Object', 0, 256, () => ({}), entries(putField)),
  /** One with holes or names. */
  Array: kind('Array', 1, 256, makeArray, entries(putElement)),
  Map: kind(
    'Map',
    0,
    256,
    () => new Map(),
    entries(({ target, key }, value) => (target as Map<unknown, unknown>).set(key, value)),
  ),
  Set: kind('Set', 0, 256, () => new Set(), { putMember: (set: Set<unknown>, member: unknown) => set.add(member) }),
  Error: kind(
    'Error',
    3,
    1536,
    makeError,
    entries((filling, value) => putField(filling, value, filling.key !== 'cause' && filling.key !== 'errors')),
  ),
  Date: kind('Date', 1, 192, ([time]) => new Date(Number(time))),
  RegExp: kind(
    'RegExp',
    2,
    ([source, flags]) => 512 + priceOfPattern(String(source), String(flags)),
    ([source, flags]) => new RegExp(String(source), String(flags)),
    { isParsed: true },
  ),
  Boxed: kind('Boxed', 1, 64, ([value]) => Object(value)),
  /** A typed array or DataView. Its buffer follows its head. */
  View: kind('View', 3, 128, makeView, { hasBase: () => true }),
  Function: kind('Function', 2, 1024, ([id, name], _count, references) =>
    references.fromReference(Number(id), String(name)),
  ),
  URL: live('URL', 1, ([href]) => priceOfUrl(String(href)), { isParsed: true }),
  Headers: live('Headers', 1, ([text]) => priceOfHeaders(String(text)), { isParsed: true }),
  /** After the body, headers and URL: the method, options as JSON, and its signal. A part is that signal's reason. */
  Request: live('Request', 7, priceOfMessage, { ...WITH_BODY, putMember: putReason }),
  /** After the body, headers and URL: the status, its text, the type, and whether it was redirected. */
  Response: live('Response', 8, priceOfMessage, WITH_BODY),
  /** `bytes` or nothing; as JSON, runs of the base or of the host's blobs; the type; a File's name and time. */
  Blob: live(
    'Blob',
    5,
    ([, runs, type]) => Price.stream + (String(runs).length + String(type).length) * 256,
    WITH_BODY,
  ),
  AbortSignal: live('AbortSignal', 1, Price.stream, { putMember: putReason }),
  Promise: live('Promise', 1, 2048),
  ReadableStream: live('ReadableStream', 1, Price.stream),
  WritableStream: live('WritableStream', 1, Price.stream),
  /** Its port, and whether it is its own iterator. */
  AsyncIterable: live('AsyncIterable', 2, Price.stream, entries(putField)),
} as const;

/** Packed values know a kind by its place here. */
export const KIND_LIST: readonly Kind[] = Object.values(Kinds);

const KINDS_BY_NAME = new Map(KIND_LIST.map((kind) => [kind.name, kind]));

export const kindNamed = (name: string): Kind | undefined => KINDS_BY_NAME.get(name);

export const priceOfSpecial = (kind: Kind, head: Head, count: number): number =>
  kind.price(head) + (kind.putMember ? count : count / 2) * Price.entry;

export type Description = [kind: Kind, head: Head, parts?: unknown[]];

function describeError(error: Error & { code?: unknown }): Description {
  // Its stack and its other fields hold the host's paths, requests and credentials.
  const fields: unknown[] = error.code === undefined ? [] : ['code', error.code];
  for (const key of ['cause', 'errors'] as const) {
    if (Object.hasOwn(error, key)) fields.push(key, (error as AggregateError)[key]);
  }
  return [Kinds.Error, [textOf(error.name), textOf(error.message), undefined], fields];
}

/** For a host object that is no list, record or bytes. */
export function describe(value: object, holder: unknown, references: References): Description {
  if (typeof value === 'function') {
    const name = textOf(value.name);
    return [Kinds.Function, [references.toReference(value as AnyFunction, holder), name]];
  }
  if (Array.isArray(value)) return [Kinds.Array, [value.length], entriesOf(value, Object.keys(value))];
  const tag = tagOf(value);
  if (ArrayBuffer.isView(value)) return [Kinds.View, [tag, value.byteOffset, value.byteLength]];
  if (tag === 'Error' || value instanceof Error) return describeError(value as Error);
  switch (tag) {
    case 'Date':
      return [Kinds.Date, [(value as Date).getTime()]];
    case 'RegExp':
      return [Kinds.RegExp, [(value as RegExp).source, (value as RegExp).flags]];
    case 'Map':
      return [Kinds.Map, [], entriesOfMap(value as Map<unknown, unknown>)];
    case 'Set':
      return [Kinds.Set, [], [...(value as Set<unknown>)]];
    case 'Number':
    case 'String':
    case 'Boolean':
    case 'BigInt':
      return [Kinds.Boxed, [value.valueOf() as unknown as Primitive]];
  }
  const [name = '', head = [], parts = []] = references.live?.describe(value) ?? [];
  const kind = kindNamed(name);
  if (kind === undefined) throw notCloneable(`#<${tag}>`);
  return [kind, head, parts];
}
