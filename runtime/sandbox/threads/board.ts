import { codedError } from '../../core/errors.ts';

const Word = { turns: 0, guest: 1, allowedMs: 2, tickets: 3 } as const;
const MAX_GUESTS = 65_536;
const MAX_INT = 2 ** 31 - 1;

/**
 * What a worker and the embedder's thread must know of each other while the worker is too busy for messages.
 *
 * Each guest has a ticket. It holds the guest's number while the guest is on offer, and the negative of that once the
 * worker has claimed it. Clearing it takes the offer back or, after a claim, stops the guest.
 */
export class Board {
  readonly buffer: SharedArrayBuffer;
  readonly #words: Int32Array;
  readonly #freeTickets: number[] = [];
  #nextTicket: number = Word.tickets;

  constructor(buffer = new SharedArrayBuffer((Word.tickets + MAX_GUESTS) * 4)) {
    this.buffer = buffer;
    this.#words = new Int32Array(buffer);
  }

  offer(guest: number): number {
    if (this.#freeTickets.length === 0 && this.#nextTicket === this.#words.length) {
      throw codedError(
        Error,
        'ERR_MINIRT_TOO_MANY_SANDBOXES',
        `A thread takes at most ${MAX_GUESTS} sandboxes at a time`,
      );
    }
    const ticket = this.#freeTickets.pop() ?? this.#nextTicket++;
    Atomics.store(this.#words, ticket, guest);
    return ticket;
  }

  /** Returns false if the worker has already claimed the guest. */
  takeBack(ticket: number, guest: number): boolean {
    return Atomics.compareExchange(this.#words, ticket, guest, 0) === guest;
  }

  stop(ticket: number): void {
    Atomics.store(this.#words, ticket, 0);
  }

  recycle(ticket: number): void {
    this.#freeTickets.push(ticket);
  }

  claim(ticket: number, guest: number): boolean {
    return Atomics.compareExchange(this.#words, ticket, guest, -guest) === guest;
  }

  isStopped(ticket: number, guest: number): boolean {
    return Atomics.load(this.#words, ticket) !== -guest;
  }

  startTurn(guest: number, allowedMs: number): void {
    this.#words[Word.guest] = guest;
    this.#words[Word.allowedMs] = Math.min(allowedMs, MAX_INT);
    Atomics.add(this.#words, Word.turns, 1);
  }

  endTurn(): void {
    Atomics.add(this.#words, Word.turns, 1);
  }

  get hasRun(): boolean {
    return Atomics.load(this.#words, Word.turns) !== 0;
  }

  /** The turn that is running, if one is. */
  get turn(): { number: number; guest: number; allowedMs: number } | undefined {
    const number = Atomics.load(this.#words, Word.turns);
    if (number % 2 === 0) return undefined;
    return { number, guest: this.#words[Word.guest] as number, allowedMs: this.#words[Word.allowedMs] as number };
  }
}
