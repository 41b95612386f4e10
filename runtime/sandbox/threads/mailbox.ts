import { steadyTime } from '#platform/clock';
import { QUICK_ANSWER_MS } from '../../platform/waiting.ts';

const Word = { round: 0, totalLength: 1 } as const;
const HEADER_BYTES = 8;
const PART_BYTES = 1 << 20;
/** How often a waiting guest looks up to see whether it has been stopped or has run out of time. */
const WAIT_SLICE_MS = 10;

/**
 * Answers a worker that cannot return to its event loop, because a guest is waiting for a host function. The worker
 * numbers each request for a part, so a late answer to a guest that gave up is never taken for the next one's.
 */
export class Mailbox {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #part: Uint8Array;
  #unsent: Uint8Array = new Uint8Array();
  #round = 0;

  constructor(buffer = new SharedArrayBuffer(HEADER_BYTES + PART_BYTES)) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer, 0, HEADER_BYTES / 4);
    this.#part = new Uint8Array(buffer, HEADER_BYTES);
  }

  send(round: number, answer: Uint8Array): void {
    this.#words[Word.totalLength] = answer.length;
    this.#unsent = answer;
    this.sendNextPart(round);
  }

  sendNextPart(round: number): void {
    this.#part.set(this.#unsent.subarray(0, PART_BYTES));
    this.#unsent = this.#unsent.length > PART_BYTES ? this.#unsent.subarray(PART_BYTES) : new Uint8Array();
    Atomics.store(this.#words, Word.round, round);
    Atomics.notify(this.#words, Word.round);
  }

  /** `ask` posts the request for each part. `checkTime` throws to give up. */
  receive(ask: (round: number, isFirst: boolean) => void, checkTime: () => void): Uint8Array {
    let answer: Uint8Array | undefined;
    for (let received = 0; answer === undefined || received < answer.length; received += PART_BYTES) {
      this.#round = (this.#round + 1) | 0;
      ask(this.#round, answer === undefined);
      const sleepAt = steadyTime() + QUICK_ANSWER_MS;
      for (
        let seen = Atomics.load(this.#words, Word.round);
        seen !== this.#round;
        seen = Atomics.load(this.#words, Word.round)
      ) {
        if (steadyTime() < sleepAt) continue;
        if (Atomics.wait(this.#words, Word.round, seen, WAIT_SLICE_MS) === 'timed-out') checkTime();
      }
      answer ??= new Uint8Array(this.#words[Word.totalLength] as number);
      answer.set(this.#part.subarray(0, Math.min(PART_BYTES, answer.length - received)), received);
    }
    return answer;
  }
}
