/**
 * Stands between a `Session` and its embedder. It turns each event of a journal into what the session expects, the same
 * way whether the event has just been recorded or is being replayed, and notes or answers what the guest asks. The
 * session's values are always packed, and its functions have the journal's numbers.
 */
import type { Supervisor } from '../../core/budget.ts';
import { asHalt, errorData, Halt } from '../../core/errors.ts';
import { MAX_STATE_MB, MB } from '../../core/limits.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Engines } from '../../guest/engines.ts';
import type { GuestOptions } from '../../guest/guest.ts';
import { type Packed, pack, unpack } from '../../values/packed.ts';
import { nameHostFunctions } from '../call-profiles.ts';
import {
  type CallTerms,
  type Config,
  type Crossing,
  type EmbedderEnd,
  type FromGuest,
  type GuestAction,
  lastsUntilExit,
  NO_CALL,
  PENDING,
} from '../protocol.ts';
import { Session } from '../session.ts';
import { joined } from './bytes.ts';
import { damaged, diverged } from './errors.ts';
import { ACTIONS, type Action, type Entry, Event, FETCH, Note } from './format.ts';
import { FunctionNumbers } from './functions.ts';
import { DurableGuest, type GuestOwner } from './guest.ts';
import { fromContents } from './inputs.ts';
import { Journal, type JournalOwner } from './journal.ts';
import { FINGERPRINT_BYTES, load, shiftStored, store, unshiftStored } from './values.ts';
import { DurableWorld, wordAt } from './world.ts';

export interface Pacer extends Pick<GuestOwner, 'arrive' | 'follow' | 'onWake'> {
  readonly hasArrivals: boolean;
  /** Passes on what is not a repeat. */
  report(message: FromGuest): void;
}

export interface OpenCall {
  /** Its place among the journal's calls, from 1. */
  number: number;
  action: GuestAction;
  /** Whether it gives a `RunResult`. */
  mayPause: boolean;
}

/** A promise that a host function gave the guest. */
export interface HostPromise {
  /** The session's number for it. */
  id: number;
  /** The call into the guest that caused it. */
  owner: number;
}

const FILE_ACTIONS: readonly Action[] = ['writeFile', 'mkdir', 'rm'];
export const changesFiles = (operation: unknown): operation is Action => FILE_ACTIONS.includes(operation as Action);

export class Player implements EmbedderEnd, GuestOwner, JournalOwner {
  readonly references = undefined;
  readonly journal: Journal;
  readonly world: DurableWorld;
  readonly functions = new FunctionNumbers();
  readonly arrive: Pacer['arrive'];
  readonly follow: Pacer['follow'];
  readonly onWake: Pacer['onWake'];
  /** By the session's numbers. */
  readonly openCalls = new Map<number, OpenCall>();
  /** Those that have not settled, by the journal's numbers; and those numbers by the session's. */
  readonly promises = new Map<number, HostPromise>();
  readonly promiseNumbers = new Map<number, number>();
  /** How many calls have been made. */
  calls = 0;
  /** The session's number for the call that a replay is to go on with. */
  resumedCall = NO_CALL;
  /** Whether it is a `run`. */
  isSingleUse = false;
  /** Why it is ending, where the session would not say. */
  failure: Error | undefined;
  session!: Session;
  readonly #embedder: EmbedderEnd;
  readonly #pacer: Pacer;
  /** Those of this step that the embedder gave up on, by the journal's numbers. */
  #abandoned = new Set<number>();
  #isIdling = false;

  constructor(embedder: EmbedderEnd, pacer: Pacer, entries: Uint8Array | undefined) {
    this.#embedder = embedder;
    this.#pacer = pacer;
    this.arrive = pacer.arrive.bind(pacer);
    this.follow = pacer.follow.bind(pacer);
    this.onWake = pacer.onWake.bind(pacer);
    this.journal = new Journal(this, entries);
    this.world = new DurableWorld(this.journal);
  }

  open(engines: Engines, config: Config, supervisor: Supervisor | undefined): void {
    const launch = { ...config.launch, flags: { ...config.launch.flags, durable: true } };
    this.session = new Session(engines, { ...config, launch }, this, supervisor);
  }

  get guest(): DurableGuest | undefined {
    return this.session?.guest as DurableGuest | undefined;
  }

  get hasProcess(): boolean {
    for (const { action } of this.openCalls.values()) if (lastsUntilExit(action)) return true;
    return false;
  }

  /** A process may end only in a step of its own, since a call that was on its way would have kept it going. */
  get holdsLoop(): boolean {
    return this.hasProcess ? !this.#isIdling : this.#pacer.hasArrivals;
  }

  /** Whether a process has nothing left to wait for. */
  get isIdle(): boolean {
    return this.hasProcess && this.#idling(() => this.guest?.loop.isAlive === false);
  }

  createGuest(engine: Engine, options: GuestOptions): DurableGuest {
    const guest = new DurableGuest(engine, options, this);
    guest.budget.refund(-this.journal.heldBytes);
    return guest;
  }

  onGrowth(bytes: number, size: number): void {
    const { guest } = this;
    if (size > MAX_STATE_MB * MB) {
      const reason = new Halt('ERR_MINIRT_STATE_LIMIT', `The guest's state reached its limit of ${MAX_STATE_MB} MB`);
      throw guest?.halt(reason) ?? reason;
    }
    if (bytes > 0) guest?.budget.charge(bytes);
    else guest?.budget.refund(-bytes);
  }

  /** A value of the embedder's, as the journal takes it. */
  packed(value: Crossing): Packed {
    const { references } = this.#embedder;
    return references === undefined ? (value as Packed) : pack(value, references);
  }

  /** Begins a step. `id` and `terms` are for a call. */
  apply(event: Entry, id = NO_CALL, terms?: CallTerms): void {
    const { session, guest } = this;
    if (event.kind === Event.offer) this.#offer(event.data);
    else if (guest === undefined) throw damaged();
    else if (event.kind === Event.call) this.#call(event, id, terms);
    else if (event.kind === Event.timers) guest.runTurn(() => guest.runPhase('timers'), 0);
    else if (event.kind === Event.idle) this.#idling(() => guest.runTurn(() => {}, 0));
    else if (event.kind === Event.sitting) {
      guest.engine.seedRandom(wordAt(event.data, 0), wordAt(event.data, 4));
      this.world.beginSitting();
    } else if (event.kind < Event.fulfilled || event.kind > Event.chunk) throw damaged();
    else {
      const promise = this.promises.get(event.number);
      // The guest may have let go of a response sooner than it did at first.
      if (promise === undefined) return void guest.guard(() => guest.fetches.get(event.number)?.hear(event));
      this.promises.delete(event.number);
      this.promiseNumbers.delete(promise.id);
      const succeeded = event.kind === Event.fulfilled;
      session.receive([
        'settle',
        promise.id,
        succeeded,
        succeeded ? this.functions.load(event.data) : load(event.data),
      ]);
    }
  }

  /** Throws unless the guest has done in this step all that it did at first. */
  endReplayedStep(): void {
    const { journal } = this;
    this.#takeAbandoned();
    for (const [id, { number }] of this.#abandoned.size > 0 ? this.openCalls : []) {
      if (!this.#abandoned.has(number)) continue;
      this.openCalls.delete(id);
      this.session.receive(['abandon', id]);
    }
    this.#abandoned.clear();
    if (journal.unasked !== undefined) throw diverged(`the guest did not ${this.#describe(journal.unasked)} this time`);
  }

  request(fingerprint: Uint8Array, description: string): [promise: number, isNew: boolean] {
    const { journal } = this;
    if (journal.isReplaying) return [this.#answerTo(FETCH, fingerprint, `fetched ${description}`).promise, false];
    journal.answered(Note.promised, FETCH, fingerprint);
    return [journal.promises, true];
  }

  callFunction(owner: number, id: number, args: Crossing, promise: number): Crossing {
    const { journal, functions } = this;
    const fingerprint = functions.fingerprint(args as Packed);
    let kind: number;
    let number: number;
    let answer: Uint8Array;
    if (journal.isReplaying) {
      const note = this.#answerTo(-id, fingerprint, `called ${functions.nameOf(id)}`);
      [kind, number, answer] = [note.kind, note.promise, note.data.subarray(FINGERPRINT_BYTES)];
      (this.guest as DurableGuest).budget.tally.hostCalls--;
    } else {
      [kind, answer] = this.#askHost(owner, id, args as Packed, promise);
      journal.answered(kind, -id, joined([fingerprint, answer]));
      number = journal.promises;
    }
    if (kind === Note.returned) return functions.load(answer);
    if (kind === Note.threw) throw load(answer);
    this.promises.set(number, { id: promise, owner });
    this.promiseNumbers.set(promise, number);
    return PENDING;
  }

  receive(message: FromGuest): void {
    const [type] = message;
    // No function is ever let go of, or the guest could tell when the host had collected its garbage.
    if (type === 'release' || type === 'crowded') return;
    if (type === 'served' && message[1] === NO_CALL) return;
    if (type === 'restart') {
      this.functions.restart();
      for (const map of [this.openCalls, this.promises, this.promiseNumbers]) map.clear();
    }
    if (type === 'profile') nameHostFunctions(message[2], (number) => this.functions.nameOf(number));
    if (type === 'exit') this.#close(message[1], Note.succeeded);
    if (type === 'refuse') this.#close(message[1], Note.abandoned, message[2]);
    if (type === 'finish') this.#finish(message);
    else if (!this.journal.isReplaying || type === 'end' || type === 'trace') this.#pacer.report(message);
  }

  #finish(message: Extract<FromGuest, [type: 'finish', ...unknown[]]>): void {
    const [, id, succeeded] = message;
    const call = this.openCalls.get(id);
    this.#takeAbandoned();
    if (call === undefined || this.#abandoned.has(call.number)) return void this.openCalls.delete(id);
    const value = this.functions.forHost(message[3] as Packed);
    if (!(succeeded && lastsUntilExit(call.action))) {
      const failure = succeeded || !this.journal.isReplaying ? undefined : this.functions.peek(message[3] as Packed);
      this.#close(id, succeeded ? Note.succeeded : Note.failed, failure as Error | undefined);
    }
    // A run has its value before it ends, perhaps many pauses before.
    if (this.journal.isReplaying && id !== this.resumedCall) return;
    const forwarded = [...message] as typeof message;
    forwarded[3] = this.#unpacked(value);
    this.#pacer.report(forwarded);
  }

  #close(id: number, kind: number, error?: Error): void {
    const { journal } = this;
    const call = this.openCalls.get(id);
    if (call === undefined) return;
    this.openCalls.delete(id);
    // Nothing follows the end of a `run`.
    if (!journal.isReplaying) return void (call.action === 'run' || journal.answered(kind, call.number));
    this.#takeAbandoned();
    if (this.#abandoned.has(call.number)) return;
    if (journal.answerTo((note) => note.kind === kind && note.number === call.number) !== undefined) return;
    const name = call.action === 'run' ? 'the run' : `call ${call.number} of the sandbox`;
    const outcome = error === undefined ? 'ended' : `failed with "${String(error.message).slice(0, 500)}"`;
    const isLimit = kind === Note.abandoned && error instanceof Halt;
    this.fail(isLimit ? error : diverged(`${name} ${outcome}, which it had not done at that point`));
  }

  fail(reason: Error): void {
    this.failure ??= reason;
    this.session.receive(['stop']);
  }

  #takeAbandoned(): void {
    const isAbandoned = ({ kind }: Entry) => kind === Note.abandoned;
    for (let note = this.journal.answerTo(isAbandoned); note; note = this.journal.answerTo(isAbandoned))
      this.#abandoned.add(note.number);
  }

  #idling<T>(work: () => T): T {
    this.#isIdling = true;
    const result = work();
    this.#isIdling = false;
    return result;
  }

  #offer(stored: Uint8Array): void {
    const { session, functions, guest } = this;
    const offer = functions.load(stored);
    if (this.journal.isReplaying) functions.notePlaces(stored);
    if (guest !== undefined) return void guest.runTurn(() => guest.send(['attach', offer]), 0);
    session.receive(['attach', offer]);
    session.receive(['service', NO_CALL, 'ready', []]);
    const started = this.guest;
    started?.runTurn(() => {
      // Made on first use, its folders would have the time at which `lib` happened to need them.
      started.fs.cwd();
      started.send(['durable']);
    }, 0);
  }

  #call({ number, data }: Entry, id: number, terms: CallTerms | undefined): void {
    const action = ACTIONS[number];
    this.calls++;
    if (action === undefined) throw damaged();
    if (changesFiles(action)) {
      const [path, contents] = load<[string, ArrayBuffer?]>(data);
      this.session.receive(['service', id, 'fs', [action, path, contents && fromContents(contents)]]);
      return;
    }
    const [first, rest] = action === 'function' ? shiftStored(data) : [];
    const stored = rest === undefined ? data : unshiftStored(this.functions.guestId(Number(first)), rest);
    this.isSingleUse ||= action === 'run';
    const mayPause = this.journal.isReplaying ? id === this.resumedCall : action === 'run' || terms !== undefined;
    this.openCalls.set(id, { number: this.calls, action: action as GuestAction, mayPause });
    this.session.receive(['call', id, action as GuestAction, this.functions.load(stored), terms]);
  }

  #unpacked(value: Packed): Crossing {
    const { references } = this.#embedder;
    return references === undefined ? value : unpack(value, references);
  }

  #askHost(owner: number, number: number, args: Packed, promise: number): [kind: number, answer: Uint8Array] {
    const { functions } = this;
    try {
      const id = functions.hostId(number);
      const result = this.#embedder.callFunction(owner, id, this.#unpacked(functions.forHost(args)), promise);
      return result === PENDING
        ? [Note.promised, new Uint8Array()]
        : [Note.returned, functions.store(this.packed(result))];
    } catch (error) {
      if (asHalt(error)) throw error;
      return [Note.threw, store(errorData(error))];
    }
  }

  #answerTo(callee: number, fingerprint: Uint8Array, deed: string): Entry & { promise: number } {
    const { journal } = this;
    const isSame = ({ kind, number, data }: Entry) =>
      kind <= Note.promised && number === callee && fingerprint.every((byte, index) => byte === data[index]);
    const note = journal.answerTo(isSame);
    if (note !== undefined) return note;
    const guest = this.guest as DurableGuest;
    const { unasked } = journal;
    const place = guest.engine.reflection.programPlace();
    let change = unasked === undefined ? 'which it had not done' : `where it was to ${this.#describe(unasked)}`;
    if (unasked?.number === callee && unasked.kind <= Note.promised) change = 'with other arguments than before';
    return guest.halt(diverged(`${place ? `at ${place}, ` : ''}the guest ${deed}, ${change}`));
  }

  #describe({ kind, number }: Entry): string {
    if (kind > Note.promised) return `end call ${number} of the sandbox`;
    return number === FETCH ? 'call fetch' : `call ${this.functions.nameOf(-number)}`;
  }
}
