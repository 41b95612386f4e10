import { codedError } from '../../core/errors.ts';

const Word = { turns: 0, session: 1, allowedMs: 2, heldAt: 3, anchored: 4, tickets: 5 } as const;
const MAX_SESSIONS = 65_536;
const MAX_INT = 2 ** 31 - 1;
/** A guest that has held its worker once is likely to again. */
const HELD_FOR_MS = 250;
const LONGEST_NOTICE_MS = 10_000;

/**
 * What a worker and the embedder's thread must know of each other while the worker is too busy for messages.
 *
 * Each session has a ticket. It holds the session's number until the worker claims it, and the negative of that
 * afterwards. Clearing it takes the session back or, after a claim, stops its guest. A second word names a call of
 * the session that has been aborted.
 */
export class WorkerState {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #freeTickets: number[] = [];
  #nextTicket: number = Word.tickets;

  constructor(buffer = new SharedArrayBuffer((Word.tickets + MAX_SESSIONS * 2) * 4)) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer);
  }

  issue(session: number): number {
    if (this.#freeTickets.length === 0 && this.#nextTicket === Word.tickets + MAX_SESSIONS) {
      const message = `A thread takes at most ${MAX_SESSIONS} sandboxes at a time`;
      throw codedError(Error, 'ERR_MINIRT_TOO_MANY_SANDBOXES', message);
    }
    const ticket = this.#freeTickets.pop() ?? this.#nextTicket++;
    Atomics.store(this.#words, ticket, session);
    this.noteAborted(ticket, 0);
    return ticket;
  }

  /** Returns false if the worker has already claimed the session. */
  takeBack(ticket: number, session: number): boolean {
    return Atomics.compareExchange(this.#words, ticket, session, 0) === session;
  }

  stop(ticket: number): void {
    Atomics.store(this.#words, ticket, 0);
  }

  recycle(ticket: number): void {
    this.#freeTickets.push(ticket);
  }

  claim(ticket: number, session: number): boolean {
    return Atomics.compareExchange(this.#words, ticket, session, -session) === session;
  }

  isStopped(ticket: number, session: number): boolean {
    return Atomics.load(this.#words, ticket) !== -session;
  }

  noteAborted(ticket: number, call: number): void {
    Atomics.store(this.#words, ticket + MAX_SESSIONS, call);
  }

  /** 0 if there has been none since the last look. */
  takeAborted(ticket: number): number {
    const word = ticket + MAX_SESSIONS;
    return Atomics.load(this.#words, word) && Atomics.exchange(this.#words, word, 0);
  }

  /** `session` is 0 while no guest runs. */
  setTurn(session: number, allowedMs: number): void {
    this.#words[Word.session] = session;
    this.#words[Word.allowedMs] = Math.min(allowedMs, MAX_INT);
    Atomics.add(this.#words, Word.turns, 1);
  }

  get hasRun(): boolean {
    return Atomics.load(this.#words, Word.turns) !== 0;
  }

  /** The turn that is running, if one is. Its number changes whenever the worker looks up from it. */
  get turn(): { number: number; session: number; allowedMs: number } | undefined {
    const number = Atomics.load(this.#words, Word.turns);
    const session = this.#words[Word.session] as number;
    return session === 0 ? undefined : { number, session, allowedMs: this.#words[Word.allowedMs] as number };
  }

  /** By the date, which is the one clock that all threads share on every host. */
  noteHeld(forMs = 0): void {
    this.#words[Word.heldAt] = Date.now() + Math.min(forMs, LONGEST_NOTICE_MS);
  }

  get wasHeld(): boolean {
    const heldAt = this.#words[Word.heldAt] as number;
    const sinceMs = (Date.now() - heldAt) | 0;
    return heldAt !== 0 && sinceMs < HELD_FOR_MS && sinceMs >= -LONGEST_NOTICE_MS;
  }

  /** How many of its guests cannot move. */
  get anchored(): number {
    return this.#words[Word.anchored] as number;
  }

  set anchored(count: number) {
    this.#words[Word.anchored] = count;
  }
}
