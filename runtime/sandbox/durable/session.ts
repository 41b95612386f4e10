/**
 * The guest's end of a durable sandbox. It lets the world in one event at a time, and only when the guest has nothing
 * left to do. So what the guest does follows from the order of the events, and not from how fast anything ran.
 */
import { steadyTime } from '#platform/clock';
import { later, soon } from '#platform/scheduler';
import { isGuestRunning, type Supervisor } from '../../core/budget.ts';
import { codedError, disposed, errorData, Halt } from '../../core/errors.ts';
import { limitReached } from '../../core/limits.ts';
import type { Usage } from '../../core/usage.ts';
import type { Engines } from '../../guest/engines.ts';
import type { Packed } from '../../values/packed.ts';
import { DEFAULT_CONFIG } from '../defaults.ts';
import { type Config, type EmbedderEnd, type FromGuest, NO_CALL, type ToGuest } from '../protocol.ts';
import type { AnySession } from '../sessions.ts';
import { NO_BYTES } from './bytes.ts';
import { badState, damaged, diverged, notReplayable } from './errors.ts';
import { ACTIONS, Event, readState, type State, writeState } from './format.ts';
import type { DurableGuest } from './guest.ts';
import { storeInputs, toContents, withInputs } from './inputs.ts';
import { changesFiles, type Pacer, Player } from './player.ts';
import { loadPacked, shiftStored, store, storePacked, unshiftStored } from './values.ts';
import { newMathSeed } from './world.ts';

type Message<T> = Extract<ToGuest, [type: T, ...unknown[]]>;
type Request = Message<'call' | 'service'>;
/** What waits to become an event. `bytes` count as the guest's memory until then. */
type Arrival = { bytes: number } & (
  | { request: Request }
  | { request?: undefined; kind: number; promise: number; data: Uint8Array }
);

/** How long it may hold its thread with one short turn after another. */
const SLICE_MS = 4;
/** A guest that stays busy for so many rounds of its loop, or so long with immediates, may be waiting for an event. */
const MOST_ROUNDS = 1024;
const POLLING_MS = 20;
const FEWEST_POLLING_ROUNDS = 8;
/** How long in all a sitting waits for timers, once it has nothing else to wait for but answers. */
const TIMER_PATIENCE_MS = 3000;
/** How long saving waits for the host's work, such as the rest of a response. */
const SAVING_PATIENCE_MS = 1000;
/** The calls of a replay are numbered in between those of the embedder, which counts from 1 again. */
const REPLAYED_CALL = 2 ** -26;

const idOf = (promise: number): string => `p${promise}`;
const busy = (what: string): Error =>
  codedError(Error, 'ERR_MINIRT_SNAPSHOT_BUSY', `A sandbox cannot be saved while the guest has ${what}`);

export class DurableSession implements AnySession, Pacer {
  readonly #embedder: EmbedderEnd;
  readonly #supervisor: Supervisor | undefined;
  readonly #limits: Config['limits'];
  readonly #player: Player;
  readonly #state: State | undefined;
  /** Why the state cannot be used. It is reported to the first request. */
  readonly #refusal: Error | undefined;
  #first: Request | undefined;
  /** The `globals` and `modules`, until they are offered. Null while the next process waits for its own. */
  #attachments: Packed | null;
  readonly #answers: Message<'answer'>[] = [];
  #arrivals: Arrival[] = [];
  #nextArrival = 0;
  /** The promises and fetches that the host is working on. Those of the player's that wait for an answer are not. */
  readonly #fetching = new Set<number>();
  /** The stored detail of each promise that waits for an answer. */
  readonly #waiting = new Map<number, Uint8Array>();
  #pausedCall = NO_CALL;
  /** How the call that a lasting sandbox was resumed with has ended. It waits for a state to go with it. */
  #outcome: FromGuest | undefined;
  #lastArrived = 0;
  #lastBegun = 0;
  #expectedCall = 0;
  #rounds = 0;
  #stepStartedAt = 0;
  #lastEvent: number = Event.start;
  #wasInterrupted = false;
  #patienceMs = TIMER_PATIENCE_MS;
  #patientSince: number | undefined;
  #savingSince: number | undefined;
  #isPumping = false;
  #hasEnded = false;
  #cancelWait: (() => void) | undefined;
  #wakesAt = Infinity;

  constructor(engines: Engines, changes: Partial<Config>, embedder: EmbedderEnd, supervisor?: Supervisor) {
    let config = { ...DEFAULT_CONFIG, ...changes };
    const given = config.durable?.state;
    this.#embedder = embedder;
    this.#supervisor = supervisor;
    this.#limits = config.limits;
    let player: Player | undefined;
    try {
      this.#state = given && readState(given);
      player = new Player(embedder, this, this.#state?.entries);
      const { journal } = player;
      if (given === undefined) journal.record(Event.start, 0, storeInputs(config));
      else if (journal.nextEvent?.kind === Event.start) config = withInputs(config, journal.play().data);
      else throw damaged();
    } catch (error) {
      this.#refusal = error as Error;
    }
    this.#player = player ?? new Player(embedder, this, undefined);
    this.#player.open(engines, { ...config, durable: undefined }, supervisor);
  }

  get guest(): DurableGuest | undefined {
    return this.#player.guest;
  }

  get usage(): Usage {
    return this.#player.session.usage;
  }

  get canMove(): boolean {
    return false;
  }

  get isDue(): boolean {
    return !this.#hasEnded && (this.#wakesAt <= steadyTime() || this.#player.session.isDue);
  }

  get hasArrivals(): boolean {
    return this.#nextArrival < this.#arrivals.length;
  }

  leave(): never {
    throw new Error('A durable session cannot move');
  }

  takeTurn(): void {
    const { guest } = this;
    if (guest !== undefined) guest.loop.wasRefused = false;
    // With nothing else to do, it may have a deadline to notice.
    if (!this.#pump() && !guest?.isInTurn) guest?.runTurn(() => {}, 0);
  }

  onWake(): void {
    if (this.#supervisor?.mayTurn() ?? true) this.takeTurn();
  }

  expectCall(call: number): void {
    this.#expectedCall = call;
  }

  receive(message: ToGuest): void {
    const player = this.#player;
    if (this.#hasEnded) return;
    switch (message[0]) {
      case 'attach':
        this.#attachments = player.packed(message[1]);
        break;
      case 'answer':
        this.#answers.push([message[0], message[1], message[2], player.packed(message[3])]);
        return;
      case 'call':
      case 'service':
        if (message[2] === 'usage') player.session.receive(message);
        else this.#request(message);
        break;
      case 'settle':
        this.#settle(
          player.promiseNumbers.get(message[1]),
          message[2],
          message[2] ? player.packed(message[3]) : message[3],
        );
        break;
      case 'pause':
        this.#pause(player.promiseNumbers.get(message[1]), player.packed(message[2]));
        break;
      case 'abandon':
        this.#abandon(message[1]);
        break;
      case 'release':
        return;
      default:
        player.session.receive(message);
        return;
    }
    // A worker's messages come with a turn of its loop. Inline, one promise after another would never let that turn.
    if (this.#supervisor === undefined || isGuestRunning()) this.#wakeIn(0);
    else this.#pump();
  }

  arrive(kind: number, promise: number, data: Uint8Array): void {
    if (this.guest?.fetches.has(promise) !== true) return;
    if (kind === Event.fulfilled || kind === Event.rejected) this.#fetching.delete(promise);
    this.#queue({ kind, promise, data, bytes: data.length });
    this.#wakeIn(0);
  }

  follow(promise: number, isUnderWay: boolean): void {
    if (isUnderWay) this.#fetching.add(promise);
    else this.#fetching.delete(promise);
  }

  report(message: FromGuest): void {
    const player = this.#player;
    if (message[0] === 'restart') {
      this.#attachments = null;
      this.#waiting.clear();
    }
    const endsResumed = (message[0] === 'finish' || message[0] === 'refuse') && message[1] === player.resumedCall;
    if (message[0] === 'end') this.#end(message);
    else if (endsResumed && this.#first?.[2] === 'run' && !player.isSingleUse) this.#outcome ??= message;
    else this.#embedder.receive(message);
  }

  #end(message: Extract<FromGuest, [type: 'end', ...unknown[]]>): void {
    const { failure, journal } = this.#player;
    const ended = [...message] as typeof message;
    const isEarlyExit = journal.isReplaying && (message[1] as Halt | undefined)?.code === 'ERR_MINIRT_EXIT';
    ended[1] = failure ?? (isEarlyExit ? diverged('the guest exited, which it had not done') : message[1]);
    ended[2] = this.#lastBegun;
    this.#hasEnded = true;
    this.#cancelWait?.();
    this.#embedder.receive(ended);
  }

  #request(message: Request): void {
    const request = [...message] as Request;
    if (request[0] === 'call') request[3] = this.#player.packed(request[3]);
    this.#lastArrived = request[1];
    if (this.#first === undefined) {
      this.#first = request;
      this.#lastBegun = request[1];
      // A resume goes on with the call that paused.
      if (request[0] === 'call' && this.#state !== undefined) return;
    }
    this.#queue({ request, bytes: 0 });
  }

  #queue(arrival: Arrival): void {
    const { guest } = this;
    this.#arrivals.push(arrival);
    if (arrival.bytes > 0) guest?.guard(() => guest.budget.charge(arrival.bytes));
  }

  #settle(promise: number | undefined, succeeded: boolean, value: unknown): void {
    if (promise === undefined) return;
    let [kind, data]: [number, Uint8Array] = [Event.rejected, NO_BYTES];
    try {
      data = succeeded ? this.#player.functions.store(value as Packed) : store(value);
      if (succeeded) kind = Event.fulfilled;
    } catch (error) {
      data = store(errorData(error));
    }
    this.#queue({ kind, promise, data, bytes: data.length });
  }

  #pause(promise: number | undefined, detail: Packed): void {
    if (promise === undefined) return;
    const { openCalls, promises, isSingleUse, resumedCall } = this.#player;
    const owner = promises.get(promise)?.owner as number;
    const id = isSingleUse && !openCalls.has(owner) ? resumedCall || (this.#first as Request)[1] : owner;
    try {
      if (!openCalls.get(id)?.mayPause)
        throw notReplayable('pause() in a callback that the host awaits, or outside run(), box.run() and box.call(),');
      if (this.#waiting.size > 0 && id !== this.#pausedCall) throw notReplayable('pause() in two calls at once');
      const stored = storePacked(detail, () => {
        throw notReplayable('A function in the detail of a pause');
      });
      this.#waiting.set(promise, stored);
      this.#pausedCall = id;
      this.guest?.guard(() => this.guest?.budget.charge(stored.length));
    } catch (error) {
      this.#settle(promise, false, errorData(error));
    }
  }

  #abandon(id: number): void {
    const index = this.#arrivals.findIndex(({ request }, at) => at >= this.#nextArrival && request?.[1] === id);
    if (index < 0) this.#player.session.receive(['abandon', id]);
    else {
      this.#arrivals.splice(index, 1);
      this.#refuse(id, disposed());
    }
  }

  #refuse(id: number, error: unknown): void {
    this.#embedder.receive(['refuse', id, error as Error]);
    this.#embedder.receive(['forget', id]);
  }

  #wakeIn(ms: number, keepsHostAlive = true): void {
    if (this.#hasEnded || this.#wakesAt === 0) return;
    this.#cancelWait?.();
    const wake = () => {
      this.#cancelWait = undefined;
      // If it is refused its turn, it is still due.
      this.#wakesAt = -1;
      this.onWake();
    };
    this.#wakesAt = ms <= 0 ? 0 : steadyTime() + ms;
    if (ms === Infinity) this.#cancelWait = undefined;
    else this.#cancelWait = ms <= 0 ? soon(wake) : later(wake, ms, keepsHostAlive);
  }

  /** Does what there is to do, for a while. Returns whether there was anything. */
  #pump(): boolean {
    const { journal } = this.#player;
    if (this.#isPumping || this.#hasEnded || this.#first === undefined || this.guest?.isInTurn) return false;
    const yieldsAt = steadyTime() + SLICE_MS;
    let moves = 0;
    this.#isPumping = true;
    this.#cancelWait?.();
    this.#cancelWait = undefined;
    this.#wakesAt = Infinity;
    try {
      if (this.#lastEvent === Event.start) this.#checkStart();
      while (!this.#hasEnded && (journal.isReplaying ? this.#replay() : this.#proceed())) {
        moves++;
        if (steadyTime() < yieldsAt) continue;
        this.#wakeIn(0);
        break;
      }
    } catch (error) {
      this.#player.fail(error as Error);
    }
    this.#isPumping = false;
    return moves > 0;
  }

  #checkStart(): void {
    const state = this.#state;
    if (this.#refusal !== undefined) throw this.#refusal;
    if (state === undefined) return;
    const isResume = this.#first?.[0] === 'call';
    if (isResume && state.pausedCall === 0) throw badState('it waits for no answer. Give it to createSandbox()');
    if (!isResume && state.pausedCall !== 0) throw badState('it waits for answers. Give it to resume()');
    const ids = new Set([...state.waiting.keys()].map(idOf));
    const [, unknown] = this.#answers.find(([, id]) => !ids.has(id)) ?? [];
    if (unknown === undefined) return;
    const message = `The state waits for no answer with the id '${unknown}'. It waits for: ${[...ids].slice(0, 20).join(', ')}`;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }

  #round(guest: DurableGuest): true {
    this.#rounds++;
    guest.loop.turnNow();
    return true;
  }

  #begin(kind: number): void {
    this.#lastEvent = kind;
    this.#rounds = 0;
    this.#stepStartedAt = steadyTime();
  }

  #replay(): boolean {
    const player = this.#player;
    const { journal, guest } = player;
    const next = journal.nextEvent;
    const isInterrupted = this.#lastEvent === Event.busy || (next?.kind === Event.busy && this.#rounds >= next.number);
    if (guest?.loop.isReady && !isInterrupted) {
      // No call need be open, whose deadline would end it.
      if (steadyTime() - this.#stepStartedAt > this.#limits.timeMs) throw limitReached(this.#limits, 'timeMs');
      return this.#round(guest);
    }
    player.endReplayedStep();
    if (next === undefined) return this.#goLive();
    const event = journal.play();
    this.#begin(event.kind);
    if (event.kind === Event.busy) return true;
    if (event.kind !== Event.call) player.apply(event);
    else {
      const number = player.calls + 1;
      const isResumed = number === this.#state?.pausedCall;
      if (isResumed) player.resumedCall = (this.#first as Request)[1];
      const { timeMs, outputMb } = this.#limits;
      const terms = {
        timeMs,
        cpuMs: Infinity,
        outputMb: isResumed ? outputMb : Infinity,
        hasListener: false,
        failsAlone: false,
      };
      const id = player.resumedCall + (isResumed ? 0 : number * REPLAYED_CALL);
      player.apply(event, id, ACTIONS[event.number] === 'run' ? undefined : terms);
    }
    return true;
  }

  #goLive(): true {
    const player = this.#player;
    const { journal, functions, guest } = player;
    if (guest === undefined) throw damaged();
    journal.goLive();
    const offer = functions.takeOver(this.#attachments as Packed);
    this.#attachments = undefined;
    this.#step(Event.sitting, 0, newMathSeed());
    if (offer !== undefined) this.#step(Event.offer, 0, offer);
    const waiting = new Map(this.#state?.waiting);
    for (const [, id, succeeded, value] of this.#answers.splice(0)) {
      const promise = Number(id.slice(1));
      const data = succeeded ? functions.store(value as Packed) : storePacked(value as Packed, () => 0);
      waiting.delete(promise);
      this.#queue({ kind: succeeded ? Event.fulfilled : Event.rejected, promise, data, bytes: data.length });
    }
    for (const [promise, detail] of waiting) {
      this.#waiting.set(promise, new Uint8Array(detail));
      guest.budget.charge(detail.length);
    }
    this.#pausedCall = player.resumedCall;
    return true;
  }

  #step(kind: number, number = 0, data = NO_BYTES, request?: Request): true {
    const player = this.#player;
    const isBusy = this.guest?.loop.isReady === true && this.#lastEvent !== Event.busy;
    this.#wasInterrupted = isBusy;
    if (isBusy) player.journal.record(Event.busy, this.#rounds);
    if (this.#patientSince !== undefined) this.#patienceMs -= steadyTime() - this.#patientSince;
    this.#patientSince = undefined;
    this.#begin(kind);
    player.apply(
      player.journal.record(kind, number, data),
      request?.[1],
      request?.[0] === 'call' ? request[4] : undefined,
    );
    return true;
  }

  /** Does the next thing, and returns whether there was one. If not, it has arranged to be woken. */
  #proceed(): boolean {
    const player = this.#player;
    const { guest } = player;
    if (guest === undefined) return this.#startProcess();
    if (this.#waiting.size > 0 && !player.openCalls.has(this.#pausedCall)) this.#dropWaiting(guest);
    const arrival = this.#arrivals[this.#nextArrival];
    const request = arrival?.request;
    if (request?.[0] === 'service' && !(request[2] === 'fs' && changesFiles(request[3][0])))
      if (this.#serve(guest, request)) return true;
    if (this.#outcome !== undefined && this.#finishResumed(guest)) return true;
    const isTimerDue = guest.timerMs <= 0;
    // What a waiting save is waiting for lies behind it.
    const nextAt = this.#savingSince === undefined || this.#outcome ? this.#nextArrival : this.#findAnswer();
    const hasArrival = nextAt < this.#arrivals.length;
    if (guest.loop.isReady && !((isTimerDue || hasArrival) && this.#mayInterrupt(guest))) return this.#round(guest);
    if (isTimerDue && !(hasArrival && this.#lastEvent === Event.timers)) return this.#step(Event.timers);
    if (hasArrival) return this.#admit(guest, this.#take(nextAt));
    const isExpecting = this.#expectedCall > this.#lastArrived;
    if (!isExpecting && player.isIdle) return this.#step(Event.idle);
    const { keepsAlive } = guest.timer;
    const isAlone = player.isSingleUse || player.openCalls.size === 1;
    if (this.#waiting.size > 0 && isAlone && !isExpecting && !this.#isHostWorking) {
      if (!keepsAlive || guest.timerMs > Math.min(this.#patienceMs, guest.budget.remainingMs / 2))
        return this.#stop(guest);
      this.#patientSince ??= steadyTime();
    }
    const savingMs = (this.#savingSince ?? Infinity) + SAVING_PATIENCE_MS - steadyTime();
    this.#wakeIn(Math.min(guest.timerMs, savingMs), keepsAlive || savingMs < Infinity);
    return false;
  }

  get #isHostWorking(): boolean {
    return this.#fetching.size > 0 || this.#player.promises.size > this.#waiting.size;
  }

  #findAnswer(): number {
    const index = this.#arrivals.findIndex(({ request }, at) => at >= this.#nextArrival && request === undefined);
    return index < 0 ? Infinity : index;
  }

  #take(index: number): Arrival {
    const arrivals = this.#arrivals;
    const arrival = arrivals[index] as Arrival;
    if (index > this.#nextArrival) arrivals.splice(index, 1);
    else if (++this.#nextArrival * 2 >= arrivals.length)
      [this.#arrivals, this.#nextArrival] = [arrivals.slice(index + 1), 0];
    if (arrival.request !== undefined) this.#lastBegun = arrival.request[1];
    return arrival;
  }

  #mayInterrupt({ loop }: DurableGuest): boolean {
    if (this.#wasInterrupted) return this.#rounds > 0;
    if (this.#rounds >= MOST_ROUNDS) return true;
    return (
      this.#rounds >= FEWEST_POLLING_ROUNDS &&
      steadyTime() - this.#stepStartedAt > POLLING_MS &&
      loop.state.hasImmediates
    );
  }

  #startProcess(): boolean {
    const attachments = this.#attachments;
    if (attachments === null) return false;
    this.#attachments = undefined;
    for (const arrival of this.#arrivals) arrival.bytes = 0;
    this.#step(Event.offer, 0, this.#player.functions.storeOffer(attachments));
    return this.#hasEnded || this.#step(Event.sitting, 0, newMathSeed());
  }

  #admit(guest: DurableGuest, arrival: Arrival): true {
    const { functions, promises } = this.#player;
    guest.budget.refund(arrival.bytes);
    const { request } = arrival;
    if (request === undefined) {
      const { kind, promise, data } = arrival;
      return promises.has(promise) || guest.fetches.has(promise) ? this.#step(kind, promise, data) : true;
    }
    if (request[0] === 'service') {
      const [operation, path, contents] = request[3] as [(typeof ACTIONS)[number], string, Uint8Array?];
      return this.#step(
        Event.call,
        ACTIONS.indexOf(operation),
        store(contents ? [path, toContents(contents)] : [path]),
        request,
      );
    }
    const action = (ACTIONS as readonly string[]).indexOf(request[2]);
    let stored: Uint8Array;
    try {
      stored = functions.store(request[3] as Packed, true);
      if (request[2] === 'function') {
        const [id, args] = shiftStored(stored);
        const number = functions.guestNumber(id as number);
        if (number === undefined) throw disposed();
        stored = unshiftStored(number, args);
      }
      if (action < 0) throw notReplayable(`The call '${request[2]}'`);
    } catch (error) {
      this.#refuse(request[1], error);
      return true;
    }
    return this.#step(Event.call, action, stored, request);
  }

  /** A service that changes nothing. Returns whether it is over. */
  #serve(guest: DurableGuest, request: Message<'service'>): boolean {
    const [, id, service] = request;
    const hasCalls = this.#player.openCalls.size > 0;
    if (service === 'save' && !hasCalls && this.#waitsToSave()) return false;
    this.#savingSince = undefined;
    this.#take(this.#nextArrival);
    if (service === 'snapshot') this.#refuse(id, notReplayable('snapshot()'));
    else if (service !== 'save') this.#player.session.receive(request);
    else if (hasCalls || this.#isUnsettled)
      this.#refuse(id, busy(hasCalls ? 'a call under way' : 'a fetch or a host call under way'));
    else this.#embedder.receive(['served', id, this.#write(guest, 0)]);
    return true;
  }

  get #isUnsettled(): boolean {
    return this.#isHostWorking || this.#findAnswer() < Infinity;
  }

  #waitsToSave(): boolean {
    this.#savingSince ??= steadyTime();
    return this.#isUnsettled && steadyTime() - this.#savingSince < SAVING_PATIENCE_MS;
  }

  #write({ loop }: DurableGuest, pausedCall: number): Uint8Array {
    const entries = this.#player.journal.entries(loop.isReady ? this.#rounds : undefined);
    return writeState({ pausedCall, waiting: this.#waiting, entries });
  }

  /** Nobody can answer them now. */
  #dropWaiting(guest: DurableGuest): void {
    const error = codedError(
      Error,
      'ERR_INVALID_STATE',
      'The call into the sandbox ended before this one was answered',
    );
    for (const [promise, detail] of this.#waiting) {
      guest.budget.refund(detail.length);
      this.#settle(promise, false, errorData(error));
    }
    this.#waiting.clear();
  }

  /** Ends the sitting, with the call that has paused. */
  #stop(guest: DurableGuest): true {
    const id = this.#pausedCall;
    const state = this.#write(guest, this.#player.openCalls.get(id)?.number as number);
    const waiting = [...this.#waiting].sort(([a], [b]) => a - b);
    const paused = waiting.map(([promise, detail]): [string, Packed] => [idOf(promise), loadPacked(detail)]);
    return this.#leave(guest, [
      ['state', id, state, paused],
      ['exit', id, 0, this.#player.session.usageOf(id)],
    ]);
  }

  /** Returns whether it is over. */
  #finishResumed(guest: DurableGuest): boolean {
    const id = this.#player.resumedCall;
    if (this.#waitsToSave()) return false;
    const state: FromGuest[] = this.#isUnsettled ? [] : [['state', id, this.#write(guest, 0), undefined]];
    return this.#leave(guest, [...state, this.#outcome as FromGuest, ['exit', id, 0, { ...this.usage }]]);
  }

  /** In a turn, so that a worker sends all at once and is free by the time that the embedder hears. */
  #leave(guest: DurableGuest, messages: FromGuest[]): true {
    const player = this.#player;
    guest.runTurn(() => {
      for (const message of messages) this.#embedder.receive(message);
      player.fail(new Halt('ERR_MINIRT_PAUSED', 'The sandbox has paused, and goes on from its state'));
    }, 0);
    return true;
  }
}
