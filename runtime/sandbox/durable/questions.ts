/**
 * What a durable guest asks of its host: calls of host functions, and fetches. A replay finds the answers in the journal.
 *
 * Calls that must wait for a handle do so here, out of the journal's sight, since the limits may differ next time. One
 * that has paused takes none.
 */
import { asHalt, errorData, notReplayable } from '../../core/errors.ts';
import { tooManyHandles } from '../../core/resources.ts';
import { type Packed, pack, unpack } from '../../values/packed.ts';
import { type Crossing, type EmbedderEnd, PENDING } from '../protocol.ts';
import type { Answer } from './arrivals.ts';
import { joined, NO_BYTES } from './bytes.ts';
import { diverged } from './errors.ts';
import { type Entry, Event, FETCH, Note } from './format.ts';
import type { FunctionNumbers } from './functions.ts';
import type { DurableGuest } from './guest.ts';
import type { Journal } from './journal.ts';
import { FINGERPRINT_BYTES, load, store, storePacked } from './values.ts';

export interface Asker {
  readonly journal: Journal;
  readonly functions: FunctionNumbers;
  readonly guest: DurableGuest | undefined;
  /** Counts memory that is held for the guest. */
  hold(bytes: number): void;
}

/** A promise that a host function gave the guest. */
export interface HostPromise {
  /** The number by which the session and the embedder know it. */
  id: number;
  /** The call into the guest that caused it. */
  owner: number;
}

type Outcome = [kind: number, answer: Uint8Array];

export class Questions {
  /** Those that have not settled, by the journal's numbers; and those numbers by the session's. */
  readonly promises = new Map<number, HostPromise>();
  readonly numbers = new Map<number, number>();
  /** The stored detail of each that waits for an answer. */
  readonly waiting = new Map<number, Uint8Array>();
  /** The fetches that the host is at work on. */
  readonly fetching = new Set<number>();
  readonly #underWay = new Set<number>();
  readonly #queued = new Map<number, [callee: number, args: Packed]>();
  /** Functions that have returned a promise, and so can be made to wait. */
  readonly #promising = new Set<number>();
  readonly #asker: Asker;
  readonly #embedder: EmbedderEnd;

  constructor(asker: Asker, embedder: EmbedderEnd) {
    this.#asker = asker;
    this.#embedder = embedder;
  }

  get isHostWorking(): boolean {
    return this.#underWay.size + this.#queued.size + this.fetching.size > 0;
  }

  get canDequeue(): boolean {
    return this.#queued.size > 0 && !this.#isFull;
  }

  get #guest(): DurableGuest {
    return this.#asker.guest as DurableGuest;
  }

  get #isFull(): boolean {
    return this.#underWay.size + 1 > this.#guest.budget.limits.handles;
  }

  /** A value of the embedder's, as the journal takes it. */
  packed(value: Crossing): Packed {
    const { references } = this.#embedder;
    return references === undefined ? (value as Packed) : pack(value, references);
  }

  unpacked(value: Packed): Crossing {
    const { references } = this.#embedder;
    return references === undefined ? value : unpack(value, references);
  }

  /** Gives the number of the request's promise, and whether it is a new one that must really be sent. */
  fetch(fingerprint: Uint8Array, description: string): [promise: number, isNew: boolean] {
    const { journal } = this.#asker;
    if (journal.isReplaying) return [this.#recall(FETCH, fingerprint, () => `fetched ${description}`).promise, false];
    journal.answered(Note.promised, FETCH, fingerprint);
    this.fetching.add(journal.promises);
    return [journal.promises, true];
  }

  call(callee: number, args: Packed, promise: HostPromise): Crossing {
    const { journal, functions } = this.#asker;
    const fingerprint = functions.fingerprint(args);
    let kind: number;
    let answer: Uint8Array;
    let number = journal.promises + 1;
    if (journal.isReplaying) {
      const note = this.#recall(callee, fingerprint, () => `called ${functions.nameOf(callee)}`);
      [kind, answer, number] = [note.kind, note.data.subarray(FINGERPRINT_BYTES), note.promise];
      this.#guest.budget.tally.hostCalls--;
    } else {
      const mustWait = this.#underWay.size > 0 && (this.#isFull || this.#queued.size > 0) && this.#promises(callee);
      [kind, answer] = mustWait ? [Note.promised, NO_BYTES] : this.#askHost(callee, args, promise);
      journal.answered(kind, callee, joined([fingerprint, answer]));
      if (mustWait) this.#queued.set(number, [callee, args]);
      else if (kind === Note.promised) this.#underWay.add(number);
    }
    if (kind === Note.returned) return functions.load(answer);
    if (kind === Note.threw) throw load(answer);
    this.promises.set(number, promise);
    this.numbers.set(promise.id, number);
    return PENDING;
  }

  /** In a turn. Makes the call that has waited longest, and gives its outcome if it has one at once. */
  dequeue(): Answer | undefined {
    const [number, [callee, args]] = this.#queued.entries().next().value as [number, [number, Packed]];
    this.#queued.delete(number);
    const [kind, data] = this.#askHost(callee, args, this.promises.get(number) as HostPromise);
    if (kind === Note.promised) return void this.#underWay.add(number);
    return { kind: kind === Note.returned ? Event.fulfilled : Event.rejected, promise: number, data };
  }

  /** The host has an outcome for the promise. A failure is `ErrorData`. */
  answer(promise: number, succeeded: boolean, value: unknown): Answer {
    this.#underWay.delete(promise);
    this.#stopWaiting(promise);
    if (!succeeded) return { kind: Event.rejected, promise, data: store(value) };
    try {
      return { kind: Event.fulfilled, promise, data: this.#asker.functions.store(value as Packed) };
    } catch (error) {
      return this.answer(promise, false, errorData(error));
    }
  }

  putOff(promise: number, detail: Packed): void {
    const stored = storePacked(detail, () => {
      throw notReplayable('A function in the detail of a pause');
    });
    this.#underWay.delete(promise);
    this.wait(promise, stored);
  }

  wait(promise: number, detail: Uint8Array): void {
    this.waiting.set(promise, detail);
    this.#asker.hold(detail.length);
  }

  /** It has settled, or the guest will never hear of it. */
  remove(number: number): void {
    this.numbers.delete(this.promises.get(number)?.id as number);
    this.promises.delete(number);
    this.#underWay.delete(number);
    this.#queued.delete(number);
    this.#stopWaiting(number);
  }

  describe({ number }: Entry): string {
    return number === FETCH ? 'call fetch' : `call ${this.#asker.functions.nameOf(number)}`;
  }

  #stopWaiting(promise: number): void {
    const detail = this.waiting.get(promise);
    if (detail !== undefined && this.waiting.delete(promise)) this.#asker.hold(-detail.length);
  }

  #promises(callee: number): boolean {
    return this.#promising.has(callee) || this.#asker.functions.isAsync(callee);
  }

  #askHost(callee: number, args: Packed, { id: promise, owner }: HostPromise): Outcome {
    const { functions } = this.#asker;
    try {
      if (this.#isFull && (this.#underWay.size === 0 || this.#promises(callee))) throw tooManyHandles();
      const id = functions.hostId(callee);
      const result = this.#embedder.callFunction(owner, id, this.unpacked(functions.forHost(args)), promise);
      if (result !== PENDING) return [Note.returned, functions.store(this.packed(result))];
      this.#promising.add(callee);
      return [Note.promised, NO_BYTES];
    } catch (error) {
      if (asHalt(error)) throw error;
      return [Note.threw, store(errorData(error))];
    }
  }

  #recall(callee: number, fingerprint: Uint8Array, deed: () => string): Entry & { promise: number } {
    const { journal } = this.#asker;
    const isSame = ({ number, data }: Entry) =>
      number === callee && fingerprint.every((byte, index) => byte === data[index]);
    const note = journal.answerTo(isSame);
    if (note !== undefined) return note;
    const { unasked } = journal;
    const place = this.#guest.engine.reflection.programPlace();
    let change = unasked === undefined ? 'which it had not done' : `where it was to ${this.describe(unasked)}`;
    if (unasked?.number === callee) change = 'with other arguments than before';
    return this.#guest.halt(diverged(`${place ? `at ${place}, ` : ''}the guest ${deed()}, ${change}`));
  }
}
