/**
 * The stored form of a durable sandbox. Every later release must read what this one writes, so nothing here may change
 * its meaning without a new version. `docs/state-format.md` describes it, and `test/durable/samples` holds it.
 */
import { areEqual, ByteReader, ByteWriter, DIGEST_BYTES, digestOf, joined } from './bytes.ts';
import { badState, damaged } from './errors.ts';

const MAGIC = new TextEncoder().encode('minirt');
const VERSION = 1;

/** What the world tells a guest that is waiting. Each begins a step. */
export const Event = {
  start: 1,
  sitting: 2,
  offer: 3,
  call: 4,
  fulfilled: 5,
  rejected: 6,
  response: 7,
  chunk: 8,
  timers: 9,
  idle: 10,
  busy: 11,
  undone: 12,
} as const;

/** What the guest asked in the course of a step, with the answer. */
export const Note = {
  returned: 32,
  threw: 33,
  promised: 34,
  succeeded: 35,
  failed: 36,
  abandoned: 37,
  clock: 38,
  timer: 39,
  fact: 40,
} as const;

/** The number of a `call` is its place here. Add only at the end. */
export const ACTIONS = ['run', 'eval', 'import', 'runFile', 'function', 'cell', 'writeFile', 'mkdir', 'rm'] as const;
export type Action = (typeof ACTIONS)[number];

/** In the place of a host function's number. */
export const FETCH = 0;

export const isEvent = (kind: number): boolean => kind < Note.returned;

export interface Entry {
  kind: number;
  /** In whole milliseconds since 1970. It never goes back. */
  time: number;
  number: number;
  data: Uint8Array;
}

export function writeEntry(out: ByteWriter, { kind, time, number, data }: Entry, previousTime: number): void {
  out.byte(kind);
  out.number(time - previousTime);
  out.number(number);
  out.sized(data);
}

export const readEntry = (source: ByteReader, previousTime: number): Entry => ({
  kind: source.byte(),
  time: previousTime + source.number(),
  number: source.number(),
  data: source.sized(),
});

export interface State {
  /** The call that has paused, counting from 1. It is 0 for a sandbox that was saved between calls. */
  pausedCall: number;
  /** The stored detail of each promise that waits for an answer. */
  waiting: Map<number, Uint8Array>;
  entries: Uint8Array;
}

export function writeState({ pausedCall, waiting, entries }: State): Uint8Array<ArrayBuffer> {
  const head = new ByteWriter();
  head.raw(MAGIC);
  head.number(VERSION);
  head.number(pausedCall);
  head.number(waiting.size);
  for (const [promise, detail] of waiting) {
    head.number(promise);
    head.sized(detail);
  }
  return joined([head.written, entries, digestOf([head.written, entries])]);
}

export function readState(bytes: Uint8Array): State {
  if (!areEqual(bytes.subarray(0, MAGIC.length), MAGIC)) throw badState('it is not a state of minirt');
  const source = new ByteReader(bytes.subarray(0, -DIGEST_BYTES));
  source.skip(MAGIC.length);
  const version = source.number();
  if (version !== VERSION)
    throw badState(`its format has version ${version}, and this minirt reads version ${VERSION}`);
  if (!areEqual(digestOf([source.bytes]), bytes.subarray(-DIGEST_BYTES))) throw damaged();
  const pausedCall = source.number();
  const waiting = new Map<number, Uint8Array>();
  for (let count = source.number(); count > 0; count--) waiting.set(source.number(), source.sized());
  return { pausedCall, waiting, entries: source.raw(source.left) };
}
