/** The types that bindings accept and return. One codec gives the host's check, the wire form and the type `lib` sees. */
import { codedError } from './errors.ts';

/**
 * How a value crosses. `data` is copied, and bytes in it reach the guest as Buffers. `value` is copied with the exact
 * meaning of `structuredClone`. `view` lends guest memory for the length of a call. `guest` stays where it is.
 * `crossing` is a `value` that passes between a guest and its embedder: where that is on another thread, the op has it
 * packed (`runtime/values/packed.ts`). `rest` is all the remaining arguments, as a `crossing` list.
 */
export type Wire = 'data' | 'value' | 'crossing' | 'view' | 'guest' | 'rest';

export interface Codec<Host = unknown, Guest = Host> {
  readonly wire: Wire;
  /** Checks what the guest sent, which may be anything. */
  readonly parse: (value: unknown) => Host;
  /** Carries the type only. */
  readonly guest?: Guest;
}

export type HostType<C> = C extends Codec<infer Host, unknown> ? Host : never;
export type GuestType<C> = C extends Codec<unknown, infer Guest> ? Guest : never;

/** Only the engine can look inside, and only until the binding returns. */
export interface GuestValue {
  readonly isGuestValue: true;
}

type Fields = Record<string, Codec>;
type OptionalWhereUndefined<T> = { [K in keyof T as undefined extends T[K] ? never : K]: T[K] } & {
  [K in keyof T as undefined extends T[K] ? K : never]?: T[K];
};

const MAX_PATH_LENGTH = 32_767;

function refuse(expected: string): never {
  throw codedError(TypeError, 'ERR_INVALID_ARG_TYPE', `A binding expected ${expected}`);
}

function checked<T>(expected: string, accepts: (value: unknown) => boolean): Codec<T> {
  return { wire: 'data', parse: (value) => (accepts(value) ? (value as T) : refuse(expected)) };
}

/** Adding 0 turns -0 into 0: Node's checks take -0 for an integer, and its native code then aborts on it. */
function numeric(expected: string, accepts: (value: unknown) => boolean): Codec<number> {
  return { wire: 'data', parse: (value) => (accepts(value) ? (value as number) + 0 : refuse(expected)) };
}

function toBytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return ArrayBuffer.isView(value) ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : refuse('bytes');
}

const unchecked = <T>(wire: Wire): Codec<T, any> => ({ wire, parse: (value) => value as T });

export const t = {
  void: unchecked<void>('data') as Codec<void>,
  boolean: checked<boolean>('a boolean', (value) => typeof value === 'boolean'),
  number: numeric('a number', (value) => typeof value === 'number'),
  int32: numeric('an int32', (value) => typeof value === 'number' && (value | 0) === value),
  uint32: numeric('a uint32', (value) => typeof value === 'number' && value >>> 0 === value),
  integer: numeric('a safe integer', Number.isSafeInteger),
  bigint: checked<bigint>('a bigint', (value) => typeof value === 'bigint'),
  string: checked<string>('a string', (value) => typeof value === 'string'),
  path: checked<string>(
    'a path',
    (value) => typeof value === 'string' && value.length <= MAX_PATH_LENGTH && !value.includes('\0'),
  ),
  /**
   * Any ArrayBuffer or view. As a direct argument of a synchronous call it is a window on guest memory, which may be
   * written to but not kept. Nested, or in an asynchronous call, it is a copy. As a result it becomes a Buffer.
   */
  bytes: { wire: 'view', parse: toBytes } as Codec<Uint8Array, any>,
  stringOrBytes: {
    wire: 'view',
    parse: (value) => (typeof value === 'string' ? value : toBytes(value)),
  } as Codec<string | Uint8Array, any>,
  /** Copied and unchecked: for results, and for options that a host API checks itself. */
  data: <T = any>(): Codec<T> => unchecked<T>('data'),
  value: unchecked<unknown>('value'),
  crossing: unchecked<unknown>('crossing'),
  guest: unchecked<GuestValue>('guest'),
  rest: unchecked<unknown[]>('rest'),

  oneOf: <const T extends readonly unknown[]>(...choices: T): Codec<T[number]> => ({
    wire: 'data',
    // The choice is returned and not the value, which may be -0 where the choice is 0.
    parse(value) {
      const index = choices.indexOf(value);
      return index < 0 ? refuse(`one of ${choices.join(', ')}`) : choices[index];
    },
  }),

  optional: <Host, Guest>(codec: Codec<Host, Guest>): Codec<Host | undefined, Guest | undefined | null> => ({
    wire: codec.wire,
    parse: (value) => (value === undefined || value === null ? undefined : codec.parse(value)),
  }),

  array: <Host, Guest>(codec: Codec<Host, Guest>): Codec<Host[], Guest[]> => ({
    wire: codec.wire === 'value' ? 'value' : 'data',
    parse(value) {
      // A sparse array costs the guest nothing, however long it is.
      if (!Array.isArray(value) || Object.values(value).length !== value.length) refuse('an array');
      return Array.from(value, (item) => codec.parse(item));
    },
  }),

  /** Keeps the named fields and drops the rest. */
  record: <F extends Fields>(
    fields: F,
  ): Codec<
    OptionalWhereUndefined<{ [K in keyof F]: HostType<F[K]> }>,
    OptionalWhereUndefined<{ [K in keyof F]: GuestType<F[K]> }>
  > => ({
    wire: 'data',
    parse(value) {
      if (typeof value !== 'object' || value === null) refuse('an object');
      const record: Record<string, unknown> = {};
      for (const key in fields) {
        const field = (fields[key] as Codec).parse((value as Record<string, unknown>)[key]);
        if (field !== undefined) record[key] = field;
      }
      return record as never;
    },
  }),

  dictionary: <Host, Guest>(codec: Codec<Host, Guest>): Codec<Record<string, Host>, Record<string, Guest>> => ({
    wire: 'data',
    parse(value) {
      if (typeof value !== 'object' || value === null) refuse('an object');
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, codec.parse(item)]));
    },
  }),
};
