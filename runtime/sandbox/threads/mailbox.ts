import { steadyTime } from '#platform/clock';
import { QUICK_ANSWER_MS } from '../../platform/waiting.ts';

const Word = { round: 0, wantedRound: 1, totalLength: 2, kind: 3 } as const;
const LAST_CALL_OFFSET = 16;
const HEADER_BYTES = 24;
const PART_BYTES = 1 << 20;
/** How often a waiting guest looks up to see whether it has been stopped or has run out of time. */
const WAIT_SLICE_MS = 10;
const NOTHING = new Uint8Array();

export const AnswerKind = { value: 0, error: 1, promise: 2 } as const;

export interface Answer {
  kind: number;
  bytes: Uint8Array;
  /** The embedder's latest call to the guest, which may still be on its way. */
  lastCall: number;
}

/**
 * Answers a worker that cannot return to its event loop, because a guest is waiting for a host function. The worker
 * numbers each request for a part, so a late answer to a guest that gave up is never taken for the next one's.
 */
export class Mailbox {
  readonly buffer: SharedArrayBuffer;
  isInUse = false;
  readonly #words: Int32Array;
  readonly #lastCall: Float64Array;
  readonly #part: Uint8Array;
  #unsent: Uint8Array = NOTHING;

  constructor(buffer = new SharedArrayBuffer(HEADER_BYTES + PART_BYTES)) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer, 0, LAST_CALL_OFFSET / 4);
    this.#lastCall = new Float64Array(buffer, LAST_CALL_OFFSET, 1);
    this.#part = new Uint8Array(buffer, HEADER_BYTES);
  }

  send(round: number, kind: number, lastCall: number, bytes: Uint8Array = NOTHING): void {
    if (Atomics.load(this.#words, Word.wantedRound) !== round) return;
    this.#words[Word.totalLength] = bytes.length;
    this.#words[Word.kind] = kind;
    this.#lastCall[0] = lastCall;
    this.#unsent = bytes;
    this.sendNextPart(round);
  }

  sendNextPart(round: number): void {
    if (Atomics.load(this.#words, Word.wantedRound) !== round) return;
    this.#part.set(this.#unsent.subarray(0, PART_BYTES));
    this.#unsent = this.#unsent.length > PART_BYTES ? this.#unsent.subarray(PART_BYTES) : NOTHING;
    Atomics.store(this.#words, Word.round, round);
    Atomics.notify(this.#words, Word.round);
  }

  /** `ask` posts the request for each part. `checkTime` throws to give up. */
  receive(ask: (round: number, isFirst: boolean) => void, checkTime: () => void): Answer {
    let bytes: Uint8Array | undefined;
    this.isInUse = true;
    try {
      for (let received = 0; bytes === undefined || received < bytes.length; received += PART_BYTES) {
        const round = (Atomics.add(this.#words, Word.wantedRound, 1) + 1) | 0;
        ask(round, bytes === undefined);
        this.#waitFor(round, checkTime);
        bytes ??= new Uint8Array(this.#words[Word.totalLength] as number);
        bytes.set(this.#part.subarray(0, Math.min(PART_BYTES, bytes.length - received)), received);
      }
    } finally {
      this.isInUse = false;
    }
    return { kind: this.#words[Word.kind] as number, bytes, lastCall: this.#lastCall[0] as number };
  }

  #waitFor(round: number, checkTime: () => void): void {
    const words = this.#words;
    const sleepAt = steadyTime() + QUICK_ANSWER_MS;
    for (let seen = Atomics.load(words, Word.round); seen !== round; seen = Atomics.load(words, Word.round)) {
      if (steadyTime() < sleepAt) continue;
      if (Atomics.wait(words, Word.round, seen, WAIT_SLICE_MS) === 'timed-out') checkTime();
    }
  }
}
