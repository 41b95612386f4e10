/** The messages between the embedder's thread and a worker. Most only carry those of `../protocol.ts`. */
import type { Usage } from '../../core/usage.ts';
import type { Packed } from '../../values/packed.ts';
import type { Config, FromGuest, ToGuest } from '../protocol.ts';
import type { MovingSession } from '../session.ts';

export interface Start {
  /** What it leaves out is as in `DEFAULT_CONFIG`. */
  config: Partial<Config>;
  /** Only for a session that has been on another worker. */
  moved: MovingSession | undefined;
  messages: ToGuest[];
}

/**
 * - `precaution`: another guest of the worker is anchored there.
 * - `held`: another holds the worker. This one has been quick so far, so it could also run on top of that one.
 * - `urgent`: the same, but it could not.
 */
export type CauseToLeave = 'precaution' | 'held' | 'urgent';

export type ToWorker =
  | [type: 'init', module: WebAssembly.Module, state?: SharedArrayBuffer, mailbox?: SharedArrayBuffer]
  /** Answered under the session number 0, as soon as no guest holds the thread. So is `init`. */
  | [type: 'ping']
  | [type: 'collect']
  | [type: 'start', session: number, ticket: number, start: Start, usesLastSnapshot?: boolean]
  | [type: 'message', session: number, message: ToGuest]
  /** The answer to `leave`. After a yes, only `stop` comes for that session until it says `left` or `stay`. */
  | [type: 'mayLeave', session: number, isAllowed: boolean];

export type Report =
  | FromGuest
  /** With a `round`, the guest is waiting at the mailbox. */
  | [type: 'invoke', owner: number, id: number, args: Packed, promise: number, round?: number]
  | [type: 'nextPart', round: number]
  /** The guest waits at the mailbox until its output so far has been taken. */
  | [type: 'catchUp', round: number]
  /** It has work to do, and would rather do it on another worker. */
  | [type: 'leave', cause: CauseToLeave]
  | [type: 'left', start: Start]
  | [type: 'stay'];

export type FromWorker = [
  session: number,
  reports: Report[],
  isLoopAlive: boolean,
  /** The price of the results of host functions that the guest has taken on its own account since it last said. */
  takenBytes: number,
  heldBytes: number,
  /** The sandbox's, now and then, in case the worker never gets to report its end. */
  usage?: Usage | undefined,
];

const LARGE_BYTES = 64 * 1024;

/** Packed bytes belong to their message alone, so large ones are handed over and not copied. */
export const transferOf = (packed: unknown): ArrayBuffer[] =>
  packed instanceof Uint8Array && packed.length > LARGE_BYTES ? [packed.buffer as ArrayBuffer] : [];

export function transferOfStart({ moved }: Start): ArrayBuffer[] {
  return [...transferOf(moved?.guest?.image), ...transferOf(moved?.state.cells.attempt?.guest.image)];
}
