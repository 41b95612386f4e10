/**
 * All that reaches a guest from outside without an op's answer: the clocks, entropy, and news of what it waits for.
 * Each is plain data and comes through here, so whoever wraps a `World` can record it or play it back.
 */
import { steadyTime } from '#platform/clock';
import { randomFill, randomUUID } from '#platform/random';

/** What the poll phase hands to `lib`. `heldBytes` count as the guest's memory until then. */
export type Completion =
  | [kind: 'complete', args: [request: number, error: unknown, result: unknown], heldBytes: number]
  | [kind: 'event', args: [resource: number, ...details: unknown[]], heldBytes: number]
  | [kind: 'message', message: unknown[], heldBytes: number];

export interface World {
  /** Nothing may then reach the guest by itself, as the result of a job on the host's thread pool would. */
  readonly isRecorded?: boolean;
  /** For `Date`. */
  now(): number;
  /** For timers and `performance`. Limits keep to the host's own clock. */
  steadyTime(): number;
  fillRandom(bytes: Uint8Array): void;
  randomUUID(): string;
  /** Two of these seed `Math.random`. */
  randomWord(): number;
}

const words = new Int32Array(512);
let wordsLeft = 0;

export const REAL_WORLD: World = {
  now: Date.now,
  steadyTime,
  fillRandom: randomFill,
  randomUUID,
  randomWord() {
    if (wordsLeft === 0) {
      randomFill(new Uint8Array(words.buffer));
      wordsLeft = words.length;
    }
    return words[--wordsLeft] as number;
  },
};
