import { later, soon } from '#platform/scheduler';
import type { ResourceTable } from './resources.ts';
import type { Tracer } from './trace.ts';
import type { Completion, World } from './world.ts';

/** A function is the host's own bookkeeping, which must keep its place in the queue and never runs the guest. */
type Queued = Completion | (() => void);

export interface LoopOwner {
  readonly tracer: Tracer | undefined;
  readonly world: World;
  /** Whether the loop, having woken, may take its turn. */
  mayTurn(): boolean;
  /** Runs `turn` on the guest's clock. It has been due for up to `waitedMs`. */
  runTurn(turn: () => void, waitedMs: number): void;
  runPhase(phase: 'timers' | 'immediates' | 'closers'): void;
  deliver(completion: Completion): void;
  /** Whether something outside the loop, such as a listening socket, should keep it going. */
  readonly resources: Pick<ResourceTable, 'keepsAlive' | 'holdsHost'>;
  /** Whether the owner itself has something in store for the guest. */
  readonly holdsLoop?: boolean;
  /** Nothing is left that keeps the loop alive. */
  onIdle(): void;
}

/** What the guest has asked of the loop, which a snapshot has to carry. */
export interface LoopState {
  now: number;
  timerDue: number;
  timerKeepsAlive: boolean;
  hasImmediates: boolean;
  immediatesKeepAlive: boolean;
  hasClosers: boolean;
}

const NOTHING_SCHEDULED: LoopState = {
  now: 0,
  timerDue: Infinity,
  timerKeepsAlive: false,
  hasImmediates: false,
  immediatesKeepAlive: false,
  hasClosers: false,
};

/** Node's phases for one guest: timers, I/O completions, immediates, close callbacks. It sleeps on the host's loop. */
export class Loop {
  readonly #owner: LoopOwner;
  readonly #state: LoopState;
  /** When `now` was 0, on the world's steady clock. A worker takes its parent's, so that their times compare. */
  origin: number;
  #completions: Queued[];
  #requests = 0;
  /** Keeps the loop alive for something that the embedder is sure to send. */
  awaitsMessage = false;
  /** It woke and was not allowed a turn, so only `turnNow` is sure to wake it again. */
  wasRefused = false;
  #cancelWait: (() => void) | undefined;
  /** When the current wait ends: 0 if at once. */
  #wakesAt = Infinity;
  #waitKeepsAlive = false;
  #isStopped = false;
  #sleepingSince: number | undefined;
  /** For `perf_hooks`. `startedAt` is -1 before the first turn. */
  readonly metrics = { startedAt: -1, idleMs: 0, turns: 0, completions: 0 };

  constructor(owner: LoopOwner, state = NOTHING_SCHEDULED, queued: Completion[] = []) {
    this.#owner = owner;
    this.#state = { ...state };
    this.#completions = queued;
    this.origin = owner.world.steadyTime() - state.now;
  }

  get state(): LoopState {
    return { ...this.#state, now: this.now() };
  }

  get hasPendingWork(): boolean {
    return this.#requests > 0 || this.awaitsMessage || this.#completions.length > 0;
  }

  get hasCompletions(): boolean {
    return this.#completions.length > 0;
  }

  /** Whether one of them may be an event of a resource, which `lib` has no way to expect. */
  get hasEvents(): boolean {
    return this.#completions.some((queued) => typeof queued === 'function' || queued[0] === 'event');
  }

  /** What waits for the next poll phase, unless the host has work under way that no copy could take along. */
  get queued(): Completion[] | undefined {
    const isPlain = this.#requests === 0 && this.#completions.every((queued) => typeof queued !== 'function');
    return isPlain ? (this.#completions as Completion[]) : undefined;
  }

  /** How long it may have had something to do. Negative if it has nothing. */
  get waitedMs(): number {
    return this.isReady ? Infinity : this.now() - this.#state.timerDue;
  }

  /** Whether it has something to do that waits for nothing. */
  get isReady(): boolean {
    return this.#state.immediatesKeepAlive || this.#state.hasClosers || this.#completions.length > 0;
  }

  get #hasOwnWork(): boolean {
    const { timerKeepsAlive, immediatesKeepAlive, hasClosers } = this.#state;
    return timerKeepsAlive || immediatesKeepAlive || hasClosers || this.hasPendingWork;
  }

  get isAlive(): boolean {
    return this.#hasOwnWork || this.#owner.resources.keepsAlive || this.#owner.holdsLoop === true;
  }

  /** Whether the last turn left it with something to wait for, and nothing to do. */
  get isWaiting(): boolean {
    return this.#sleepingSince !== undefined && this.isAlive && this.#wakesAt !== 0;
  }

  now(): number {
    return this.#owner.world.steadyTime() - this.origin;
  }

  setTimer(due: number, keepsAlive: boolean): void {
    this.#state.timerDue = due;
    this.#state.timerKeepsAlive = keepsAlive;
  }

  setImmediates(pending: boolean, keepAlive: boolean): void {
    this.#state.hasImmediates = pending;
    this.#state.immediatesKeepAlive = keepAlive;
  }

  requestClosePhase(): void {
    this.#state.hasClosers = true;
  }

  /** Keeps the loop alive until the returned function is called with what to run in the next poll phase. */
  beginRequest(): (completion: Queued) => void {
    this.#requests++;
    return (completion) => {
      this.#requests--;
      this.post(completion);
    };
  }

  /** Runs `completion` in the next poll phase. */
  post(completion: Queued): void {
    this.#completions.push(completion);
    this.wake();
  }

  /** Puts what `work` posts ahead of all that is waiting. It must take no turn. */
  postFirst(work: () => void): void {
    const { length } = this.#completions;
    work();
    this.#completions.unshift(...this.#completions.splice(length));
  }

  /** Has the loop take a turn soon, and so notice a change made from outside the guest. */
  wake(): void {
    this.#wait(0, true);
  }

  /** Takes a turn without waiting for the host's loop. */
  turnNow(): void {
    this.wasRefused = false;
    this.#cancelWait?.();
    this.#wakesAt = Infinity;
    this.#cancelWait = undefined;
    this.#owner.runTurn(this.#turn, this.waitedMs);
  }

  /** Plans the next turn. Call it whenever the guest has run. */
  settle(): void {
    if (!this.isAlive && !this.#isStopped) this.#owner.onIdle();
    const isReady = this.isReady;
    this.#sleepingSince = isReady ? undefined : this.now();
    this.#wait(isReady ? 0 : this.#state.timerDue, this.#hasOwnWork || this.#owner.resources.holdsHost);
  }

  stop(): void {
    this.#isStopped = true;
    this.#completions = [];
    this.#cancelWait?.();
  }

  #wait(until: number, keepsHostAlive: boolean): void {
    if (this.#isStopped || this.#wakesAt === 0) return;
    if (until === this.#wakesAt && keepsHostAlive === this.#waitKeepsAlive) return;
    this.#cancelWait?.();
    const delay = until - this.now();
    this.#wakesAt = delay > 0 ? until : 0;
    this.#waitKeepsAlive = keepsHostAlive;
    if (until === Infinity) this.#cancelWait = undefined;
    else this.#cancelWait = delay > 0 ? later(this.#onWake, delay, keepsHostAlive) : soon(this.#onWake);
  }

  #countTurn(now: number, completions: number): void {
    const { metrics } = this;
    const since = this.#sleepingSince ?? now;
    if (metrics.turns++ === 0) metrics.startedAt = since;
    metrics.idleMs += now - since;
    metrics.completions += completions;
  }

  readonly #onWake = (): void => {
    this.#wakesAt = Infinity;
    this.#cancelWait = undefined;
    this.wasRefused = true;
    if (this.#owner.mayTurn()) this.turnNow();
  };

  readonly #turn = (): void => {
    const state = this.#state;
    // What a timer starts cannot have finished by this turn's poll phase, so its immediates come first, as in Node.
    const completions = this.#completions;
    this.#completions = [];
    const now = this.now();
    this.#countTurn(now, completions.length);
    if (state.timerDue <= now) this.#owner.runPhase('timers');
    const tracer = completions.length > 0 ? this.#owner.tracer : undefined;
    tracer?.begin('phase', 'poll');
    for (const completion of completions) {
      if (typeof completion === 'function') completion();
      else this.#owner.deliver(completion);
    }
    tracer?.end();
    if (state.hasImmediates) this.#owner.runPhase('immediates');
    if (state.hasClosers) {
      state.hasClosers = false;
      this.#owner.runPhase('closers');
    }
  };
}
