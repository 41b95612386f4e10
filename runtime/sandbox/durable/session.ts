/**
 * The guest's end of a durable sandbox. It lets the world in one event at a time, and only when the guest has nothing
 * left to do. So what the guest does follows from the order of the events, and not from how fast anything ran. A sitting
 * first replays the state that it was given, if any, and then records.
 */
import { steadyTime } from '#platform/clock';
import { isGuestRunning, type Supervisor } from '../../core/budget.ts';
import { codedError, disposed, Halt } from '../../core/errors.ts';
import { limitReached } from '../../core/limits.ts';
import type { Usage } from '../../core/usage.ts';
import type { Engines } from '../../guest/engines.ts';
import { Exit } from '../../guest/guest.ts';
import type { Packed } from '../../values/packed.ts';
import { DEFAULT_CONFIG } from '../defaults.ts';
import { type Config, type EmbedderEnd, type FromGuest, NO_CALL, type ToGuest } from '../protocol.ts';
import type { AnySession } from '../sessions.ts';
import { type Answer, isRequest, type Request } from './arrivals.ts';
import { badState, damaged, diverged } from './errors.ts';
import { Event, readState, type State } from './format.ts';
import type { DurableGuest } from './guest.ts';
import { storeInputs, withInputs } from './inputs.ts';
import { Alarm, Step } from './pace.ts';
import { type Pacer, Player } from './player.ts';
import { idOfPause, Recorder } from './recorder.ts';
import { storePacked } from './values.ts';
import { newMathSeed } from './world.ts';

/** How long it may hold its thread with one short turn after another. */
const SLICE_MS = 4;
const MOST_IDS_NAMED = 20;

export class DurableSession implements AnySession, Pacer {
  /** Its journal would have to go along. */
  readonly canMove = false;
  readonly #embedder: EmbedderEnd;
  readonly #supervisor: Supervisor | undefined;
  readonly #limits: Config['limits'];
  readonly #player: Player;
  readonly #recorder: Recorder;
  readonly #step: Step;
  readonly #alarm = new Alarm(() => this.onWake());
  /** Until it has been replayed. */
  #state: Omit<State, 'entries'> | undefined;
  /** Why the state cannot be used. The first request hears of it. */
  readonly #refusal: Error | undefined;
  #first: Request | undefined;
  /** The `globals` and `modules`, until they are offered. After an exit there are none until the embedder sends them. */
  #attachments: [Packed] | undefined = [undefined];
  readonly #answers: Extract<ToGuest, [type: 'answer', ...unknown[]]>[] = [];
  #isPumping = false;
  #hasEnded = false;

  constructor(engines: Engines, changes: Partial<Config>, embedder: EmbedderEnd, supervisor?: Supervisor) {
    let config = { ...DEFAULT_CONFIG, ...changes };
    let player: Player | undefined;
    try {
      const { entries, ...state } = (config.durable?.state && readState(config.durable.state)) ?? {};
      player = new Player(embedder, this, entries);
      const { journal } = player;
      if (entries === undefined) journal.record(Event.start, 0, storeInputs(config));
      else if (journal.nextEvent?.kind === Event.start) config = withInputs(config, journal.play().data);
      else throw damaged();
      if (entries !== undefined) this.#state = state as State;
    } catch (error) {
      this.#refusal = error as Error;
    }
    this.#embedder = embedder;
    this.#supervisor = supervisor;
    this.#limits = config.limits;
    this.#player = player ?? new Player(embedder, this, undefined);
    this.#step = new Step(this.#player.journal);
    this.#player.open(engines, { ...config, durable: undefined }, supervisor);
    this.#recorder = new Recorder(this.#player, embedder, this.#step, this.#alarm, config.collect);
  }

  get guest(): DurableGuest | undefined {
    return this.#player.guest;
  }

  get usage(): Usage {
    return this.#player.session.usage;
  }

  get isDue(): boolean {
    return !this.#hasEnded && (this.#alarm.isDue || this.#player.session.isDue);
  }

  get hasArrivals(): boolean {
    return this.#recorder.arrivals.all.size > 0;
  }

  leave(): never {
    throw new Error('A durable session cannot move');
  }

  takeTurn(): void {
    if (this.guest !== undefined) this.guest.loop.wasRefused = false;
    // With nothing else to do, it may have a deadline to notice.
    if (!this.#pump() && this.guest?.isInTurn === false) this.guest.runTurn(() => {}, 0);
  }

  onWake(): void {
    if (!this.#hasEnded && (this.#supervisor?.mayTurn() ?? true)) this.takeTurn();
  }

  expectCall(call: number): void {
    this.#recorder.expectedCall = call;
  }

  receive(message: ToGuest): void {
    const { questions, session } = this.#player;
    const [type] = message;
    if (this.#hasEnded || type === 'release') return;
    if (type === 'attach') this.#attachments = [questions.packed(message[1])];
    else if (type === 'answer') this.#answers.push([type, message[1], message[2], questions.packed(message[3])]);
    else if (type === 'call' || (type === 'service' && message[2] !== 'usage')) this.#request(message);
    else if (type === 'settle' || type === 'pause') this.#hear(message);
    else if (type === 'abandon') this.#abandon(message[1]);
    else return void session.receive(message);
    // A worker's messages come with a turn of its loop. Inline, one promise after another would never let that turn.
    if (this.#supervisor === undefined || isGuestRunning()) this.#wakeSoon();
    else this.#pump();
  }

  arrive(answer: Answer): void {
    this.#recorder.arrivals.add(answer);
    this.#wakeSoon();
  }

  report(message: FromGuest): void {
    const { resumedCall, isSingleUse, questions } = this.#player;
    const { arrivals, outcome } = this.#recorder;
    const [type, subject] = message;
    if (type === 'restart') this.#attachments = undefined;
    if (type === 'undo') this.#step.begin(Event.undone);
    if (type === 'restart' || type === 'undo')
      for (const answer of arrivals.answers) if (!questions.promises.has(answer.promise)) arrivals.remove(answer);
    // A limit may end a call while nothing else is going on.
    if (!this.#isPumping && (type === 'undo' || type === 'refuse')) this.#wakeSoon();
    const endsResumed = type === 'undo' || (subject === resumedCall && ['finish', 'refuse', 'exit'].includes(type));
    if (type === 'end') this.#end(message);
    else if (endsResumed && resumedCall !== NO_CALL && !isSingleUse) outcome.push(message);
    else this.#embedder.receive(message);
  }

  #wakeSoon(): void {
    if (!this.#hasEnded && this.#first !== undefined) this.#alarm.set(0);
  }

  #end(message: Extract<FromGuest, [type: 'end', ...unknown[]]>): void {
    const { failure, journal } = this.#player;
    const ended = [...message] as typeof message;
    const isEarlyExit = journal.isReplaying && message[1] instanceof Exit;
    ended[1] = failure ?? (isEarlyExit ? diverged('the guest exited, which it had not done then') : message[1]);
    ended[2] = this.#recorder.lastBegun;
    this.#hasEnded = true;
    this.#alarm.clear();
    this.#embedder.receive(ended);
  }

  #request(message: Request): void {
    const recorder = this.#recorder;
    const request = [...message] as Request;
    if (request[0] === 'call') request[3] = this.#player.questions.packed(request[3]);
    const isFirst = this.#first === undefined;
    recorder.lastArrived = request[1];
    if (isFirst) [this.#first, recorder.lastBegun] = [request, request[1]];
    // A resume goes on with the call that paused.
    if (!(isFirst && request[0] === 'call' && this.#state !== undefined)) recorder.arrivals.add(request);
  }

  #hear(message: Extract<ToGuest, [type: 'settle' | 'pause', ...unknown[]]>): void {
    const { questions } = this.#player;
    const promise = questions.numbers.get(message[1]);
    if (promise === undefined) return;
    if (message[0] === 'pause') return void this.#recorder.putOff(promise, questions.packed(message[2]));
    const [, , succeeded, value] = message;
    this.#recorder.arrivals.add(questions.answer(promise, succeeded, succeeded ? questions.packed(value) : value));
  }

  #abandon(id: number): void {
    const recorder = this.#recorder;
    const unbegun =
      id > recorder.lastBegun && [...recorder.arrivals.all].filter(isRequest).find((one) => one[1] === id);
    if (unbegun) recorder.refuse(unbegun, disposed());
    else this.#player.session.receive(['abandon', id]);
  }

  /** Does what there is to do, for a while. Returns whether there was anything. */
  #pump(): boolean {
    if (this.#isPumping || this.#hasEnded || this.#first === undefined || this.guest?.isInTurn) return false;
    const yieldsAt = steadyTime() + SLICE_MS;
    let moves = 0;
    this.#isPumping = true;
    this.#alarm.clear();
    try {
      if (this.#step.kind === Event.start) this.#checkStart();
      while (!this.#hasEnded && this.#move()) {
        moves++;
        if (steadyTime() < yieldsAt) continue;
        this.#wakeSoon();
        break;
      }
    } catch (error) {
      // A limit that the journal has passed is like any other, and may only undo a cell.
      if (error instanceof Halt && error === this.guest?.ending) this.guest.end(error);
      else this.#player.fail(error as Error);
      this.#wakeSoon();
    }
    this.#isPumping = false;
    return moves > 0;
  }

  #move(): boolean {
    const { guest, journal, isUndone, session, functions } = this.#player;
    if (journal.isReplaying) return this.#replay();
    if (guest !== undefined) return this.#recorder.proceed(guest);
    const attachments = this.#attachments;
    if (isUndone) session.takeTurn();
    else if (attachments === undefined) return false;
    else {
      this.#attachments = [undefined];
      this.#recorder.record(Event.offer, 0, functions.storeOffer(attachments[0]));
      if (!this.#hasEnded) this.#recorder.record(Event.sitting, 0, newMathSeed());
    }
    return true;
  }

  #checkStart(): void {
    const state = this.#state;
    if (this.#refusal !== undefined) throw this.#refusal;
    if (state === undefined) return;
    const isResume = this.#first?.[0] === 'call';
    if (isResume && state.pausedCall === 0) throw badState('it waits for no answer. Give it to createSandbox()');
    if (!isResume && state.pausedCall !== 0) throw badState('it waits for answers. Give it to resume()');
    const ids = new Set([...state.waiting.keys()].map(idOfPause));
    const [, unknown] = this.#answers.find(([, id]) => !ids.has(id)) ?? [];
    if (unknown === undefined) return;
    const known = [...ids].slice(0, MOST_IDS_NAMED).join(', ');
    const message = `The state waits for no answer with the id '${unknown}'. It waits for: ${known}`;
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }

  #replay(): true {
    const player = this.#player;
    const step = this.#step;
    const loop = player.guest?.loop;
    const next = player.journal.nextEvent;
    const isInterrupted = step.kind === Event.busy || (next?.kind === Event.busy && step.hasReached(next));
    if (loop?.isReady && !isInterrupted) {
      // No call need be open, whose deadline would end it.
      if (step.elapsedMs > this.#limits.timeMs) throw limitReached(this.#limits, 'timeMs');
      return step.round(loop);
    }
    player.endReplayedStep();
    if (next === undefined) return this.#goLive();
    step.begin(next.kind);
    player.replay((this.#state as State).pausedCall, (this.#first as Request)[1]);
    return true;
  }

  #goLive(): true {
    const { calls, functions, journal, questions, resumedCall } = this.#player;
    const recorder = this.#recorder;
    const { pausedCall, waiting } = this.#state as State;
    calls.requireMatched();
    const isWhole = [...waiting.keys()].every((promise) => questions.promises.has(promise));
    if (this.guest === undefined || !isWhole || (pausedCall !== 0 && !calls.open.has(resumedCall))) throw damaged();
    this.guest.requireOwnCompressors();
    journal.goLive();
    const offer = functions.takeOver(this.#attachments?.[0]);
    // Before anything new happens, so that a wrong answer costs nothing.
    for (const [, id, succeeded, value] of this.#answers.splice(0)) {
      const promise = Number(id.slice(1));
      const data = succeeded ? functions.store(value as Packed) : storePacked(value as Packed, () => 0);
      waiting.delete(promise);
      recorder.arrivals.add({ kind: succeeded ? Event.fulfilled : Event.rejected, promise, data });
    }
    for (const [promise, detail] of waiting) questions.wait(promise, new Uint8Array(detail));
    recorder.pausedCall = resumedCall;
    [this.#state, this.#attachments] = [undefined, [undefined]];
    recorder.record(Event.sitting, 0, newMathSeed());
    return offer === undefined || recorder.record(Event.offer, 0, offer);
  }
}
