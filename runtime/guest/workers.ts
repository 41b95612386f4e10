/**
 * A sandbox's workers take turns on its own thread, where its files are. Each of their turns is part of one of the main
 * guest's, so its clocks, deadlines and supervisor cover them all. A guest cannot be set aside, so one that waits for
 * another runs it on top of itself, on the same stack.
 */
import { steadyTime } from '#platform/clock';
import { block, later } from '#platform/scheduler';
import { LocalPort, type Port } from '../../builtins/workers/ports.ts';
import { type Memory, newMemory } from '../../builtins/workers/shared-memory.ts';
import {
  type Cell,
  type OnExit,
  OUT_OF_MEMORY,
  Thread,
  type WaitResult,
  type WorkerStart,
} from '../../builtins/workers/thread.ts';
import type { Supervisor } from '../core/budget.ts';
import { codedError } from '../core/errors.ts';
import { MB, NO_LIMITS } from '../core/limits.ts';
import type { Resource } from '../core/resources.ts';
import type { Engines } from './engines.ts';
import { Exit, Guest } from './guest.ts';

/** How long a worker may compute before the main guest gets a turn on top of it. */
const SLICE_MS = 10;
/** After this many looks that found nothing new, a guest is taken to be spinning. */
const SPIN_POLLS = 1000;
/** How long a wait may hold down a guest that could run, in case a timer ends the wait first. */
const BURIAL_MS = 250;
/** What the host's frames between two guests count as, and the least that a guest is run with. */
const NESTING_BYTES = 8 * 1024;
const LEAST_STACK_BYTES = 32 * 1024;
/** A port with a listener is kept alive by a timer that is further off than this. */
const NEVER_MS = 2 ** 30;

interface Waiter {
  memory: Memory;
  offset: number;
  wake(): void;
}

/** What a main guest and its workers have in common. */
class Family {
  readonly engines: Engines;
  readonly usage = new BigInt64Array(1);
  /** The main guest's comes first. */
  readonly threads = new Set<TurnTaker>();
  readonly waiters = new Set<Waiter>();
  readonly audiences = new Map<string, Set<LocalPort>>();
  lastThreadId = 0;

  constructor(engines: Engines) {
    this.engines = engines;
  }
}

const offsetOf = ({ cells, index }: Cell): number => index * cells.BYTES_PER_ELEMENT;
const holds = ({ cells, index }: Cell, value: number): boolean =>
  Atomics.compareExchange(cells, index, value, value) ===
  (typeof value === 'bigint' ? BigInt.asIntN(64, value) : value | 0);

/** Holds a worker to its main guest's clocks, and shows it what they read. */
const clocksOf = (main: Guest, worker: () => Guest): Supervisor => ({
  mayTurn: () => true,
  onTurnStart() {},
  onTurnEnd() {},
  beforeBlocking: (ms) => main.budget.supervisor?.beforeBlocking(ms),
  poll() {
    main.checkTime();
    const { budget } = worker();
    budget.callDeadline = budget.clock() + main.budget.remainingMs;
    budget.inherit(main.budget.cpuMs - budget.cpuMs);
    return undefined;
  },
});

class TurnTaker extends Thread {
  protected readonly workerBytes = 3 * MB;
  readonly #guest: Guest;
  readonly #family: Family;
  readonly #main: TurnTaker;
  /** The main guest is in a turn only for a worker's sake, and its own engine is free. */
  #isLent = false;
  /** It is in a wait that only another guest can end. */
  #isAsleep = false;
  #idlePolls = 0;
  #yieldsAt = 0;

  constructor(guest: Guest, family: Family, main?: TurnTaker, start?: WorkerStart) {
    super(guest, family.usage, (main?.env ?? guest).budget.limits.memoryMb, start);
    this.#guest = guest;
    this.#family = family;
    this.#main = main ?? this;
    family.threads.add(this);
  }

  protected newMemory(key: string, length: number): Memory {
    return newMemory(key, length, ArrayBuffer);
  }

  nextThreadId(): number {
    return ++this.#family.lastThreadId;
  }

  channel(): [Port, Port] {
    const ends = new Set<LocalPort>();
    const newEnd = () =>
      new LocalPort(this.usage, ends, () => {
        for (const other of ends) other.end();
      });
    return [newEnd(), newEnd()];
  }

  broadcast(name: string): Port {
    const { audiences } = this.#family;
    const audience = audiences.get(name) ?? new Set();
    audiences.set(name, audience);
    return new LocalPort(this.usage, audience, () => audience.size === 0 && audiences.delete(name));
  }

  protected startWorker(start: WorkerStart, onExit: OnExit): () => void {
    const { engines } = this.#family;
    const main = this.#main.#guest;
    const { limits } = main.budget;
    const worker: Guest = new Guest(engines.restore(), {
      library: main.library,
      launch: start.launch,
      grants: main.grants,
      lookup: main.lookup,
      fetch: main.fetch,
      world: main.world,
      stdio: main.stdio,
      tally: main.budget.tally,
      limits: { ...NO_LIMITS, handles: limits.handles, memoryMb: Math.min(limits.memoryMb, start.memoryMb) },
      stackBytes: engines.stackBytes,
      supervisor: clocksOf(main, () => worker),
      carrier: { guest: main, carry: (turn) => thread.#carry(turn) },
      openThread: () => new TurnTaker(worker, this.#family, this.#main, start),
      onMessage: () => worker.start('worker'),
      onEnd: (reason) => {
        const isCapped = reason.code === 'ERR_MINIRT_MEMORY_LIMIT' && thread.isCapped;
        if (start.port.onChange === undefined) start.port.close();
        engines.release(worker.engine);
        if (reason instanceof Exit) onExit(reason.exitCode);
        else if (isCapped) onExit(1, OUT_OF_MEMORY);
        else main.end(reason);
      },
    });
    const thread = worker.thread as TurnTaker;
    worker.loop.post(['message', [], 0]);
    return () => worker.end(new Exit(1));
  }

  override close(): void {
    this.#family.threads.delete(this);
    super.close();
  }

  override onTurnStart(): void {
    this.#yieldsAt = steadyTime() + SLICE_MS;
    super.onTurnStart();
  }

  /** No other guest runs until this one has published. */
  override release(): void {}

  onInterrupt(): void {
    // Another worker might want a lock that this one holds, and could not give the thread back to let it finish.
    if (this.#main === this || steadyTime() < this.#yieldsAt) return;
    this.#runOthers([this.#main]);
    this.#yieldsAt = steadyTime() + SLICE_MS;
  }

  override notePoll(foundNews: boolean): void {
    this.#idlePolls = foundNews ? 0 : this.#idlePolls + 1;
    if (this.#idlePolls % SPIN_POLLS === SPIN_POLLS - 1) this.#runOthers();
  }

  override get isDue(): boolean {
    return [...this.#family.threads].some((thread) => thread !== this && thread.#canRun);
  }

  override runWorkers(): void {
    for (const thread of [...this.#family.threads]) if (thread !== this && thread.#canRun) thread.#guest.loop.turnNow();
  }

  wait(cell: Cell, value: number, ms: number): WaitResult {
    if (!holds(cell, value)) return 'not-equal';
    const startedAt = steadyTime();
    let ranAt = startedAt;
    const waiter = this.#addWaiter(cell, () => {
      this.#isAsleep = false;
    });
    this.#isAsleep = ms === Infinity;
    try {
      for (;;) {
        const hasRun = this.#runOthers();
        this.#guest.checkTime();
        if (!this.#family.waiters.has(waiter)) return 'ok';
        const now = steadyTime();
        if (now - startedAt >= ms) return 'timed-out';
        if (this.#isAsleep && !this.#isBurying) ranAt = now;
        if (this.#isAsleep && (now - ranAt > BURIAL_MS || !(hasRun || this.#mayBeWoken))) throw deadlock();
        if (!hasRun) block(Math.min(1, startedAt + ms - now));
      }
    } finally {
      this.#isAsleep = false;
      this.#family.waiters.delete(waiter);
    }
  }

  waitAsync(cell: Cell, value: number, ms: number, done: (result: WaitResult) => void): WaitResult | Resource {
    if (!holds(cell, value)) return 'not-equal';
    if (ms === 0) return 'timed-out';
    const { waiters } = this.#family;
    const waiter = this.#addWaiter(cell, () => done('ok'));
    const cancel = later(() => waiters.delete(waiter) && done('timed-out'), ms, false);
    return {
      close() {
        cancel();
        waiters.delete(waiter);
      },
    };
  }

  notify(cell: Cell, count: number): number {
    const { waiters } = this.#family;
    const offset = offsetOf(cell);
    const woken = [...waiters].filter((each) => each.memory === cell.copy.memory && each.offset === offset);
    for (const waiter of woken.slice(0, count)) {
      waiters.delete(waiter);
      waiter.wake();
    }
    return Math.min(woken.length, count);
  }

  #addWaiter(cell: Cell, wake: () => void): Waiter {
    const waiter = { memory: cell.copy.memory, offset: offsetOf(cell), wake };
    this.#family.waiters.add(waiter);
    return waiter;
  }

  /** Whether its engine has frames on the stack. */
  get #isOnStack(): boolean {
    return this.#guest.isInTurn && !this.#isLent;
  }

  get #canRun(): boolean {
    return !this.#isOnStack && this.#guest.ending === undefined && this.#guest.loop.waitedMs >= 0;
  }

  /** Whether a guest beneath this one could go on, if only this one returned. */
  get #isBurying(): boolean {
    return [...this.#family.threads].some((thread) => thread !== this && thread.#isOnStack && !thread.#isAsleep);
  }

  get #mayBeWoken(): boolean {
    return [...this.#family.threads].some((thread) => !thread.#isOnStack && thread.#guest.loop.waitedMs > -NEVER_MS);
  }

  /** The family has one guest's share of the stack between them. */
  get #stackLeft(): number {
    let bytes = this.#family.engines.stackBytes;
    for (const thread of this.#family.threads)
      if (thread.#isOnStack) bytes -= thread.#guest.engine.reflection.stackBytesInUse + NESTING_BYTES;
    return bytes;
  }

  /** Gives a turn to each that has something to do, on top of this one. Returns whether there was any. */
  #runOthers(among: Iterable<TurnTaker> = this.#family.threads): boolean {
    const due = [...among].filter((thread) => thread.#canRun);
    if (due.length === 0 || this.#stackLeft < LEAST_STACK_BYTES) return false;
    this.publish();
    this.balance();
    for (const thread of due) {
      if (!thread.#canRun) continue;
      if (thread === this.#main) thread.#takeBack();
      else thread.#guest.loop.turnNow();
    }
    this.#guest.checkTime();
    this.catchUp();
    return true;
  }

  /** Runs a worker's turn within one of the main guest's. */
  #carry<T>(turn: () => T): T | undefined {
    const main = this.#main;
    const run = () => {
      this.#guest.engine.prepare(this.#stackLeft);
      return turn();
    };
    if (main.#guest.isInTurn) return run();
    return main.#guest.runTurn(() => {
      main.#isLent = true;
      try {
        return run();
      } finally {
        main.#isLent = false;
        main.catchUp();
      }
    });
  }

  /** Lets the main guest's loop go round in a turn that it has lent. */
  #takeBack(): void {
    const guest = this.#guest;
    guest.engine.prepare(this.#stackLeft);
    this.#isLent = false;
    guest.guard(() => {
      this.catchUp();
      guest.checkTime();
      guest.loop.turnNow();
      guest.checkTime();
      guest.settle();
    });
    this.#isLent = true;
    guest.engine.prepare(this.#family.engines.stackBytes);
  }
}

const deadlock = (): Error =>
  codedError(
    Error,
    'ERR_MINIRT_UNSUPPORTED',
    'An endless Atomics.wait() that only I/O, the host or a thread that blocked earlier could end is not supported in a sandbox, whose threads take turns: use Atomics.waitAsync()',
  );

export const takingTurns = (guest: Guest, engines: Engines): Thread => new TurnTaker(guest, new Family(engines));
