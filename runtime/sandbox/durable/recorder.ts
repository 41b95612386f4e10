/** The live part of a sitting: which event comes next, and when the guest has paused or can be saved. */
import { steadyTime } from '#platform/clock';
import { asHalt, codedError, disposed, errorData, Halt, notReplayable } from '../../core/errors.ts';
import { resolve } from '../../files/paths.ts';
import type { Packed } from '../../values/packed.ts';
import { type EmbedderEnd, type FromGuest, NO_CALL } from '../protocol.ts';
import { type Arrival, Arrivals, isRequest, type Request } from './arrivals.ts';
import { NO_BYTES } from './bytes.ts';
import { ACTIONS, type Action, Event, writeState } from './format.ts';
import type { DurableGuest } from './guest.ts';
import { toContents } from './inputs.ts';
import type { Alarm, Step } from './pace.ts';
import { changesFiles, type Player } from './player.ts';
import { loadPacked, shiftStored, store, unshiftStored } from './values.ts';

/** How long in all a sitting waits for timers, once it has nothing else to wait for but answers. */
const TIMER_PATIENCE_MS = 3000;
/** How long saving waits for the host's work, such as the rest of a response. */
const SAVING_PATIENCE_MS = 1000;

export const idOfPause = (promise: number): string => `p${promise}`;

const busy = (what: string): Error =>
  codedError(Error, 'ERR_MINIRT_SNAPSHOT_BUSY', `A sandbox cannot be saved while the guest has ${what}`);

const isEvent = (arrival: Arrival): boolean =>
  !isRequest(arrival) || arrival[0] === 'call' || (arrival[2] === 'fs' && changesFiles(arrival[3][0]));

export class Recorder {
  readonly arrivals: Arrivals;
  /** The embedder has made calls up to `expectedCall`, of which some may be on their way. */
  expectedCall = 0;
  lastArrived = 0;
  lastBegun = 0;
  /** The call that the pauses belong to. */
  pausedCall = NO_CALL;
  /** For a call of a lasting sandbox that was resumed: what the embedder is to hear of its end, with the next state. */
  readonly outcome: FromGuest[] = [];
  readonly #player: Player;
  readonly #embedder: EmbedderEnd;
  readonly #step: Step;
  readonly #alarm: Alarm;
  readonly #collect: string | undefined;
  #patienceMs = TIMER_PATIENCE_MS;
  #patientSince: number | undefined;
  #savingSince: number | undefined;

  /** `collect` is the folder of a `run`. */
  constructor(player: Player, embedder: EmbedderEnd, step: Step, alarm: Alarm, collect: string | undefined) {
    this.arrivals = new Arrivals((bytes) => player.hold(bytes));
    this.#player = player;
    this.#embedder = embedder;
    this.#step = step;
    this.#alarm = alarm;
    this.#collect = collect;
  }

  /** Begins a step. */
  record(kind: number, number = 0, data = NO_BYTES, arrival?: Arrival): true {
    const player = this.#player;
    const step = this.#step;
    if (player.guest?.loop.isReady && step.kind !== Event.busy) {
      const { progress } = step;
      player.journal.record(Event.busy, progress.number, progress.data);
      step.begin(Event.busy);
    }
    if (this.#patientSince !== undefined) this.#patienceMs -= steadyTime() - this.#patientSince;
    this.#patientSince = undefined;
    const event = player.journal.record(kind, number, data);
    const request = isRequest(arrival) ? arrival : undefined;
    step.begin(kind);
    if (arrival !== undefined) this.#take(arrival);
    player.apply(event, request?.[1], request?.[0] === 'call' ? request[4] : undefined);
    return true;
  }

  /** Does the next thing, and returns whether there was one. If not, it has set the alarm. */
  proceed(guest: DurableGuest): boolean {
    const player = this.#player;
    const { questions, calls } = player;
    const { arrivals } = this;
    const step = this.#step;
    if (questions.waiting.size > 0 && !calls.open.has(this.pausedCall)) this.#dropWaiting();
    if (questions.canDequeue) return this.#dequeue(guest);
    const { first } = arrivals;
    if (first !== undefined && !isEvent(first) && this.#serve(guest, first as Request)) return true;
    const hasOutcome = this.outcome.length > 0 && !calls.open.has(player.resumedCall);
    if (hasOutcome && !this.#waitsToSave(guest)) return this.#finishResumed(guest);
    // What a save is waiting for lies behind it.
    const arrival = this.#savingSince === undefined ? first : arrivals.firstAnswer;
    const isTimerDue = guest.timerMs <= 0;
    const { loop } = guest;
    if (loop.isReady && !((isTimerDue || arrival) && step.mayBeInterrupted(loop))) return step.round(loop);
    if (isTimerDue && !(arrival && step.kind === Event.timers)) return this.record(Event.timers);
    if (arrival !== undefined) return this.#admit(guest, arrival);
    const isExpecting = this.expectedCall > this.lastArrived;
    if (!isExpecting && player.isIdle) return this.record(Event.idle);
    const { keepsAlive } = guest.timer;
    const isAlone = player.isSingleUse || calls.open.size === 1;
    if (questions.waiting.size > 0 && isAlone && !isExpecting && !questions.isHostWorking) {
      const patienceMs = Math.min(this.#patienceMs, player.session.remainingMsOf(this.pausedCall) / 2);
      if (!keepsAlive || guest.timerMs > patienceMs) return this.#pause(guest);
      this.#patientSince ??= steadyTime();
    }
    const savingMs = (this.#savingSince ?? Infinity) + SAVING_PATIENCE_MS - steadyTime();
    this.#alarm.set(Math.min(guest.timerMs, savingMs), keepsAlive || savingMs < Infinity);
    return false;
  }

  /** A host function has put its answer off. */
  putOff(promise: number, detail: Packed): void {
    const { calls, questions, isSingleUse } = this.#player;
    const owner = questions.promises.get(promise)?.owner as number;
    const id = isSingleUse && !calls.open.has(owner) ? (calls.open.keys().next().value as number) : owner;
    try {
      if (!calls.open.get(id)?.mayPause)
        throw notReplayable(
          'pause() in a callback that the host has called, or outside run(), box.run() and box.call(),',
        );
      if (questions.waiting.size > 0 && id !== this.pausedCall) throw notReplayable('pause() in two calls at once');
      this.pausedCall = id;
      questions.putOff(promise, detail);
    } catch (error) {
      this.arrivals.add(questions.answer(promise, false, errorData(error)));
    }
  }

  refuse(request: Request, error: unknown): true {
    this.#take(request);
    this.#embedder.receive(['refuse', request[1], error as Error]);
    this.#embedder.receive(['forget', request[1]]);
    return true;
  }

  #take(arrival: Arrival): void {
    this.arrivals.remove(arrival);
    if (isRequest(arrival)) this.lastBegun = Math.max(this.lastBegun, arrival[1]);
  }

  #dequeue(guest: DurableGuest): true {
    const answer = guest.runTurn(() => this.#player.questions.dequeue(), 0);
    if (answer !== undefined) this.arrivals.add(answer);
    return true;
  }

  #admit(guest: DurableGuest, arrival: Arrival): true {
    if (!isRequest(arrival)) {
      const { kind, promise, data } = arrival;
      if (this.#player.questions.promises.has(promise) || guest.fetches.has(promise))
        return this.record(kind, promise, data, arrival);
      this.#take(arrival);
      return true;
    }
    if (arrival[0] === 'service') {
      const [operation, path, contents] = arrival[3] as [Action, string, Uint8Array?];
      const args = store(contents ? [path, toContents(contents)] : [path]);
      return this.record(Event.call, ACTIONS.indexOf(operation), args, arrival);
    }
    const [, , action, args, terms] = arrival;
    let stored: Uint8Array;
    try {
      stored = this.#storeArguments(action, args as Packed);
    } catch (error) {
      if (asHalt(error)) throw error;
      return this.refuse(arrival, error);
    }
    const folder = action === 'run' ? this.#collect : terms?.collect;
    if (folder !== undefined) {
      this.record(Event.call, ACTIONS.indexOf('mkdir'), store([resolve(guest.launch.cwd, folder.toWellFormed())]));
      // Or a file that was last written in this millisecond would not be seen to change.
      this.#player.journal.tick();
    }
    return this.record(Event.call, ACTIONS.indexOf(action as Action), stored, arrival);
  }

  #storeArguments(action: string, args: Packed): Uint8Array {
    const { functions } = this.#player;
    if (!ACTIONS.includes(action as Action)) throw notReplayable('A stream or a promise from the host');
    const stored = functions.store(args, true);
    if (action !== 'function') return stored;
    const [id, rest] = shiftStored(stored);
    const number = functions.guestNumber(id as number);
    if (number !== undefined) return unshiftStored(number, rest);
    throw functions.wasUndone(id as number)
      ? codedError(Error, 'ERR_MINIRT_CELL_UNDONE', 'This comes from a cell that failed and was undone')
      : disposed();
  }

  /** A service that changes nothing. Returns whether it is over. */
  #serve(guest: DurableGuest, request: Request): boolean {
    const [, id, service] = request;
    const { calls, session } = this.#player;
    if (service === 'save' && calls.open.size === 0 && this.#waitsToSave(guest)) return false;
    this.#savingSince = undefined;
    if (service === 'snapshot') return this.refuse(request, notReplayable('snapshot()'));
    if (service === 'save' && calls.open.size > 0) return this.refuse(request, busy('a call under way'));
    if (service === 'save' && this.#isUnsettled) return this.refuse(request, busy('a fetch or a host call under way'));
    this.#take(request);
    if (service === 'save') this.#embedder.receive(['served', id, this.#write(guest, 0)]);
    else if (service === 'ready') this.#embedder.receive(['served', id, calls.count]);
    else session.receive(request);
    return true;
  }

  get #isUnsettled(): boolean {
    return this.#player.questions.isHostWorking || this.arrivals.answers.size > 0;
  }

  #waitsToSave({ loop }: DurableGuest): boolean {
    if (this.#savingSince === undefined) this.#player.prunePromises();
    this.#savingSince ??= steadyTime();
    if (loop.isReady && !this.#step.mayBeInterrupted(loop)) return true;
    return this.#isUnsettled && steadyTime() - this.#savingSince < SAVING_PATIENCE_MS;
  }

  #write({ loop }: DurableGuest, pausedCall: number): Uint8Array {
    const { journal, questions } = this.#player;
    const entries = journal.entries(loop.isReady ? this.#step.progress : undefined);
    return writeState({ pausedCall, waiting: questions.waiting, entries });
  }

  /** Nobody can answer them now. */
  #dropWaiting(): void {
    const { questions } = this.#player;
    const error = codedError(
      Error,
      'ERR_INVALID_STATE',
      'The call into the sandbox ended before this one was answered',
    );
    for (const promise of questions.waiting.keys())
      this.arrivals.add(questions.answer(promise, false, errorData(error)));
  }

  #pause(guest: DurableGuest): true {
    const { calls, questions, session } = this.#player;
    const id = this.pausedCall;
    const state = this.#write(guest, calls.open.get(id)?.number as number);
    const waiting = [...questions.waiting].sort(([a], [b]) => a - b);
    const paused = waiting.map(([promise, detail]): [string, Packed] => [idOfPause(promise), loadPacked(detail)]);
    return this.#leave(guest, ['state', id, state, paused], ['exit', id, 0, session.usageOf(id)]);
  }

  #finishResumed(guest: DurableGuest): true {
    const { resumedCall, session } = this.#player;
    const state: FromGuest[] = this.#isUnsettled ? [] : [['state', resumedCall, this.#write(guest, 0), undefined]];
    return this.#leave(guest, ...state, ...this.outcome, ['exit', resumedCall, 0, { ...session.usage }]);
  }

  /** In a turn, so that a worker sends all at once and is free by the time that the embedder hears. */
  #leave(guest: DurableGuest, ...messages: FromGuest[]): true {
    guest.runTurn(() => {
      for (const message of messages) this.#embedder.receive(message);
      this.#player.fail(new Halt('ERR_MINIRT_PAUSED', 'The sandbox has paused, and goes on from its state'));
    }, 0);
    return true;
  }
}
