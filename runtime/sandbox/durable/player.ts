/**
 * Stands between a `Session` and its embedder. It turns each event of a journal into what the session expects, the same
 * way whether the event has just been recorded or is being replayed, and keeps what a replay repeats from the embedder.
 * The session's values are always packed.
 */
import type { Supervisor } from '../../core/budget.ts';
import { nameHostFunctions } from '../../core/cpu-profile.ts';
import { Halt } from '../../core/errors.ts';
import { MAX_STATE_MB, MB } from '../../core/limits.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Engines } from '../../guest/engines.ts';
import { Exit, type GuestOptions } from '../../guest/guest.ts';
import type { Packed } from '../../values/packed.ts';
import {
  type CallTerms,
  type Config,
  type Crossing,
  type EmbedderEnd,
  type FromGuest,
  type GuestAction,
  lastsUntilExit,
  NO_CALL,
} from '../protocol.ts';
import { Session } from '../session.ts';
import type { Answer } from './arrivals.ts';
import { joined } from './bytes.ts';
import { Calls, describeEnd } from './calls.ts';
import { damaged, diverged } from './errors.ts';
import { ACTIONS, type Action, type Entry, Event, Note } from './format.ts';
import { FunctionNumbers } from './functions.ts';
import { DurableGuest, type GuestOwner } from './guest.ts';
import { fromContents } from './inputs.ts';
import { Journal, type JournalOwner, type Mark } from './journal.ts';
import { type Asker, Questions } from './questions.ts';
import { load, shiftStored, store, unshiftStored } from './values.ts';
import { DurableWorld, MATH_SEED_BYTES, newMathSeed, wordAt } from './world.ts';

type Report<T> = Extract<FromGuest, [type: T, ...unknown[]]>;

export interface Pacer {
  readonly hasArrivals: boolean;
  arrive(answer: Answer): void;
  onWake(): void;
  /** Passes on what is not a repeat. */
  report(message: FromGuest): void;
}

/** What there was before the latest cell, which may yet be undone. */
interface BeforeCell {
  mark: Mark;
  calls: number;
  guestFunctions: number;
  openCalls: [id: number, number: number][];
  promises: [number: number, id: number][];
}

/** The calls of a replay are numbered in between those of the embedder, which counts from 1 again. */
const REPLAYED_CALL = 2 ** -26;

const FILE_ACTIONS: readonly unknown[] = ['writeFile', 'mkdir', 'rm'];
export const changesFiles = (operation: unknown): operation is Action => FILE_ACTIONS.includes(operation);

export class Player implements EmbedderEnd, GuestOwner, JournalOwner, Asker {
  readonly references = undefined;
  readonly limitsCalls = true;
  readonly journal: Journal;
  readonly world: DurableWorld;
  readonly functions = new FunctionNumbers();
  readonly calls: Calls;
  readonly questions: Questions;
  readonly pacer: Pacer;
  /** The session's number for the call that a replay is to go on with. */
  resumedCall = NO_CALL;
  /** Whether it is a `run`. */
  isSingleUse = false;
  /** Why it is ending, where the session would not say. */
  failure: Error | undefined;
  session!: Session;
  #config!: Config;
  /** Apart from the journal. */
  #heldBytes = 0;
  #isIdling = false;
  #isBeginningCell = false;
  #beforeCell: BeforeCell | undefined;
  /** For the guest that is to take the place of one whose cell was undone. */
  #undoneSeed: Uint8Array | undefined;

  constructor(embedder: EmbedderEnd, pacer: Pacer, entries: Uint8Array | undefined) {
    this.pacer = pacer;
    this.journal = new Journal(this, entries);
    this.world = new DurableWorld(this.journal);
    this.calls = new Calls(this.journal);
    this.questions = new Questions(this, embedder);
  }

  open(engines: Engines, config: Config, supervisor: Supervisor | undefined): void {
    const launch = { ...config.launch, flags: { ...config.launch.flags, durable: true } };
    this.#config = config;
    this.session = new Session(engines, { ...config, launch }, this, supervisor);
  }

  get guest(): DurableGuest | undefined {
    return this.session?.guest as DurableGuest | undefined;
  }

  get isUndone(): boolean {
    return this.#undoneSeed !== undefined;
  }

  /**
   * A process or a cell may find itself idle only in a step of its own, since a call that was on its way would have kept
   * it going. Before its first turn, a cell looks at what else the loop has to do.
   */
  get holdsLoop(): boolean {
    if (this.calls.processes === 0) return this.pacer.hasArrivals;
    return !this.#isIdling && !(this.#isBeginningCell && !this.guest?.isInTurn);
  }

  /** Whether a process or a cell has nothing left to wait for. */
  get isIdle(): boolean {
    return this.calls.processes > 0 && this.#idling(() => this.guest?.loop.isAlive === false);
  }

  createGuest(engine: Engine, options: GuestOptions): DurableGuest {
    const guest = new DurableGuest(engine, options, this);
    guest.budget.refund(-this.journal.heldBytes - this.#heldBytes);
    if (this.#undoneSeed !== undefined) this.#beginSitting(engine, this.#undoneSeed);
    this.#undoneSeed = undefined;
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

  hold(bytes: number): void {
    const { guest } = this;
    this.#heldBytes += bytes;
    guest?.budget.refund(-bytes);
    if (bytes > 0) guest?.guard(() => guest.budget.require(0));
  }

  fail(reason: Error): void {
    this.failure ??= reason;
    this.session.receive(['stop', true]);
  }

  /** Begins a step that has just been recorded. `id` and `terms` are for a call. */
  apply(event: Entry, id = NO_CALL, terms?: CallTerms): void {
    const { guest } = this;
    if (event.kind === Event.offer) this.#offer(event.data);
    else if (guest === undefined) throw damaged();
    else if (event.kind === Event.call) this.#call(event, id, terms);
    else if (event.kind === Event.timers) guest.runTurn(() => guest.runPhase('timers'), 0);
    else if (event.kind === Event.idle) this.#idling(() => guest.runTurn(() => {}, 0));
    else if (event.kind === Event.sitting) this.#beginSitting(guest.engine, event.data);
    else if (event.kind === Event.undone) this.#undoNothing(event.data);
    // How much of a busy guest's own I/O is queued depends on `lib`.
    else if (event.kind >= Event.fulfilled && event.kind <= Event.chunk)
      guest.loop.postFirst(() => this.#settle(guest, event));
    else if (event.kind !== Event.busy) throw damaged();
  }

  /** Begins the next step of the replay. The embedder knows call number `pausedCall` as `id`. */
  replay(pausedCall: number, id: number): void {
    const event = this.journal.play();
    const number = this.calls.count + 1;
    const isResumed = event.kind === Event.call && number === pausedCall;
    if (isResumed) this.resumedCall = id;
    if (event.kind !== Event.call || ACTIONS[event.number] === 'run') this.apply(event, id);
    else this.apply(event, isResumed ? id : this.resumedCall + number * REPLAYED_CALL, this.#termsOfReplay(isResumed));
  }

  /** Throws unless the guest has done in this step all that it did at first. */
  endReplayedStep(): void {
    const { calls, journal } = this;
    for (const id of calls.match()) {
      calls.drop(id);
      this.session.receive(['abandon', id]);
    }
    if (journal.unasked !== undefined)
      throw calls.surprise ?? diverged(`the guest did not ${this.questions.describe(journal.unasked)} this time`);
  }

  callFunction(owner: number, id: number, args: Crossing, promise: number): Crossing {
    const callee = this.functions.hostNumber(id);
    // Otherwise it is news of a promise or a signal that was not allowed to cross.
    return callee === undefined ? undefined : this.questions.call(callee, args as Packed, { id: promise, owner });
  }

  receive(message: FromGuest): void {
    const [type] = message;
    const { functions } = this;
    const { isReplaying } = this.journal;
    // No function is ever let go of, or the guest could tell when the host had collected its garbage.
    if (type === 'release' || type === 'crowded' || (type === 'served' && message[1] === NO_CALL)) return;
    if (type === 'profile') nameHostFunctions(message[2], (id) => functions.nameOf(functions.hostNumber(id) ?? 0));
    else if (type === 'restart') this.#restart();
    else if (type === 'undo') this.#onUndo(message);
    else if (type === 'exit') this.#close(message[1], Note.succeeded);
    else if (type === 'refuse') this.#close(message[1], Note.abandoned, message[2]);
    if (type === 'finish') this.#finish(message);
    else if (!isReplaying || type === 'end' || type === 'trace') this.pacer.report(message);
  }

  /** Forgets the promises that the session has given up, as it does those of a cell that has thrown. */
  prunePromises(): void {
    const { awaited } = this.session;
    for (const [number, { id }] of this.questions.promises) if (!awaited.has(id)) this.questions.remove(number);
  }

  /** A state holds no limits, so each call is held to the sandbox's. What it prints is dropped. */
  #termsOfReplay(isResumed: boolean): CallTerms {
    const { limits, collect } = this.#config;
    const terms = { timeMs: limits.timeMs, cpuMs: Infinity, outputMb: Infinity, hasListener: false, failsAlone: false };
    return isResumed ? { ...terms, outputMb: limits.outputMb, collect } : { ...terms, profile: false };
  }

  #beginSitting(engine: Engine, seed: Uint8Array): void {
    if (seed.length < MATH_SEED_BYTES) throw damaged();
    engine.seedRandom(wordAt(seed, 0), wordAt(seed, 4));
    this.world.beginSitting();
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
    const { calls, functions, journal } = this;
    const action = ACTIONS[number];
    if (action === undefined) throw damaged();
    if (action === 'cell') this.#beforeCell = this.#noteBeforeCell();
    calls.count++;
    if (changesFiles(action)) {
      const [path, contents] = load<[string, ArrayBuffer?]>(data);
      this.session.receive(['service', id, 'fs', [action, path, contents && fromContents(contents)]]);
      return;
    }
    const [callee, args] = action === 'function' ? shiftStored(data) : [];
    const stored = args === undefined ? data : unshiftStored(functions.guestId(Number(callee)), args);
    this.isSingleUse ||= action === 'run';
    calls.add(id, action as GuestAction, journal.isReplaying ? id === this.resumedCall : action === 'run' || !!terms);
    this.#isBeginningCell = action === 'cell';
    this.session.receive(['call', id, action as GuestAction, functions.load(stored), terms]);
    this.#isBeginningCell = false;
  }

  #settle(guest: DurableGuest, event: Entry): void {
    const promise = this.questions.promises.get(event.number);
    // The guest may have let go of a response sooner than it did at first.
    if (promise === undefined) return void guest.guard(() => guest.fetches.get(event.number)?.hear(event));
    this.questions.remove(event.number);
    const succeeded = event.kind === Event.fulfilled;
    this.session.receive([
      'settle',
      promise.id,
      succeeded,
      succeeded ? this.functions.load(event.data) : load(event.data),
    ]);
  }

  #finish(message: Report<'finish'>): void {
    const [, id, succeeded] = message;
    const { calls, functions } = this;
    const { isReplaying } = this.journal;
    const call = calls.open.get(id);
    if (call === undefined || calls.wasAbandoned(call)) return void calls.drop(id);
    // If this refuses the value, `lib` fails the call.
    const value = functions.forHost(message[3] as Packed);
    if (!succeeded) this.#close(id, Note.failed, isReplaying ? (functions.peek(value) as Error) : undefined);
    else if (!lastsUntilExit(call.action)) this.#close(id, Note.succeeded);
    // A run has its value before it ends, perhaps many pauses before.
    if (isReplaying && !(id === this.resumedCall && calls.open.has(id))) return;
    const report = [...message] as Report<'finish'>;
    try {
      report[3] = this.questions.unpacked(value);
    } catch (error) {
      [report[2], report[3]] = [false, error];
    }
    this.pacer.report(report);
  }

  #close(id: number, kind: number, error?: Error): void {
    if (this.journal.isReplaying && id === this.resumedCall && this.calls.open.has(id))
      this.fail(diverged(describeEnd(this.isSingleUse ? 'the run' : 'the call that paused', error)));
    this.calls.close(id, kind, error);
  }

  #restart(): void {
    this.functions.restart();
    for (const id of this.calls.open.keys()) this.calls.drop(id);
    for (const number of this.questions.promises.keys()) this.questions.remove(number);
  }

  #noteBeforeCell(): BeforeCell {
    return {
      mark: this.journal.markOfCall,
      calls: this.calls.count,
      guestFunctions: this.functions.guestCount,
      openCalls: Array.from(this.calls.open, ([id, { number }]) => [id, number]),
      promises: Array.from(this.questions.promises, ([number, { id }]) => [number, id]),
    };
  }

  /**
   * Nobody can say where a limit stopped the cell, so it leaves the journal with all that happened meanwhile. One event
   * takes its place, and names the earlier promises whose answers went with it.
   */
  #onUndo([, reason, { calls: failed }]: Report<'undo'>): void {
    const { calls, journal, questions } = this;
    const before = this.#beforeCell as BeforeCell;
    const finished = journal.isReplaying ? [] : before.openCalls.filter(([id]) => !calls.open.has(id));
    for (const [id] of failed) calls.drop(id);
    if (journal.isReplaying) {
      if (!this.isUndone) this.fail(reason instanceof Exit ? diverged(describeEnd('a cell', reason)) : reason);
      return;
    }
    const lost = before.promises.filter(([number]) => !questions.promises.has(number));
    for (const [, id] of lost) this.session.awaited.delete(id);
    this.prunePromises();
    journal.rewind(before.mark);
    calls.count = before.calls;
    this.functions.keepGuests(before.guestFunctions);
    this.#undoneSeed = newMathSeed();
    journal.record(Event.undone, 0, joined([this.#undoneSeed, store(lost.map(([number]) => number))]));
    for (const [, number] of finished) journal.answered(Note.abandoned, number);
  }

  /** Replays that event by undoing an empty cell, so that the guest loses all that it lost then. */
  #undoNothing(data: Uint8Array): void {
    const { session, questions } = this;
    const id = this.resumedCall + (this.calls.count + 0.5) * REPLAYED_CALL;
    session.receive(['call', id, 'cell', [''], this.#termsOfReplay(false)]);
    this.#undoneSeed = data;
    session.receive(['abandon', id]);
    for (const number of load<number[]>(data.subarray(MATH_SEED_BYTES))) {
      session.awaited.delete(questions.promises.get(number)?.id as number);
      questions.remove(number);
    }
    session.takeTurn();
  }
}
