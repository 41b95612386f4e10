/**
 * Reads a guest's stack when a sample is due. Nothing can interrupt wasm, so it waits for a poll, and has the engine poll
 * ever sooner as the time comes near, in scripts and built-ins alike. With the usual polls, time would go to whatever
 * jumps most.
 */
import type { Budget } from '../../core/budget.ts';
import { type CpuProfile, nameInHost, type ProfileRecording } from '../../core/cpu-profile.ts';
import { MB } from '../../core/limits.ts';
import type { Heap } from '../heap.ts';
import type { Pointer } from '../interface.ts';
import { Address, COUNTS_PER_POLL } from '../layout.ts';
import { type Account, Recording } from './recording.ts';
import type { Stack } from './stack.ts';

const [COMPILER, IDLE] = ['compiler', '(idle)'];
/** Most code counts faster than this, so it polls several times before a sample is due. */
const COUNTS_PER_MS = 25_000;
const SHORTEST_PERIOD = 250;
/** A round of a built-in's loop can take much longer than a jump, and its poll costs less. */
const COUNTS_PER_FUEL = 4;
/** A compiled pattern, say, burns fuel so fast that it needs more for each poll. */
const [MOST_REFUELS, MOST_SCALE] = [80, 32];
const SHORTEST_INTERVAL_MS = 0.05;
/** An op looks at the clock as it begins only this close to a sample. Otherwise a sample that is due at its end is its own. */
const NEARLY_DUE_MS = 0.3;
/** Each frame that is read puts the next reading off by this much, so that deep stacks and many profiles cost little. */
const REST_PER_FRAME_MS = 0.002;
const SHARE_OF_MEMORY = 1 / 8;
const MOST_BYTES = 128 * MB;

type Label = Parameters<typeof nameInHost>[0];

export class Sampler implements Account {
  readonly #heap: Heap;
  readonly #budget: Budget;
  readonly #stack: Stack;
  readonly #onDone: () => void;
  readonly #recordings = new Set<Recording>();
  /** The work of the host that is under way, outermost first, each with the frame that asked for it. */
  readonly #labels: Label[] = [];
  readonly #callers: Pointer[] = [];
  /** Set between turns. */
  #waitingFor: string | undefined;
  #takenBytes = 0;
  #now = 0;
  #dueAt = Infinity;
  /** How far the engine is to count before it polls. */
  #period = COUNTS_PER_POLL;
  /** How many calls and jumps there will have been at the next poll, since the last that the compiler heard of. */
  #counted = COUNTS_PER_POLL;
  /** Since the last sample. */
  #refuels = 0;
  #fuelScale = 1;
  #checkedBefore = 0;
  #hasEnded = false;

  /** `onDone` is called when the last profile stops, after which the sampler is of no more use. */
  constructor(heap: Heap, stack: Stack, budget: Budget, isRunning: boolean, onDone: () => void) {
    this.#heap = heap;
    this.#budget = budget;
    this.#stack = stack;
    this.#onDone = onDone;
    heap.setWord(Address.isSampling, 1);
    if (!isRunning) this.onTurnEnd();
  }

  /** The profile's times count from `origin`, on the budget's clock. */
  start(intervalMs: number, origin: number): ProfileRecording {
    this.#look();
    const recording = new Recording(this, this.#now, Math.max(intervalMs, SHORTEST_INTERVAL_MS));
    this.#recordings.add(recording);
    this.#dueAt = Math.min(this.#dueAt, recording.dueAt);
    this.#pace();
    let profile: CpuProfile | undefined;
    return { stop: () => (profile ??= this.#stop(recording, origin)) };
  }

  /** At a poll of the interpreter's or of compiled code's. Returns whether a usual one would have come by now. */
  onPoll(): boolean {
    const counted = this.#counted;
    const isWhole = counted >= COUNTS_PER_POLL;
    this.#look();
    this.#counted = counted + this.#period - (isWhole ? COUNTS_PER_POLL : 0);
    this.#heap.wasm.pollCountdown.value = this.#period;
    return isWhole;
  }

  /** At a poll in a built-in's loop. */
  onRefuel(): void {
    this.#refuels++;
    this.#look();
    this.#heap.wasm.fuel.value = this.#fuel;
  }

  get #fuel(): number {
    return (this.#period * this.#fuelScale) / COUNTS_PER_FUEL;
  }

  /** The host begins some work for the guest, in which it may run the guest again. */
  enter(label: string): void {
    if (this.#dueAt - this.#now < NEARLY_DUE_MS) this.#look();
    this.#checkedBefore = this.#budget.checkedAt;
    this.#labels.push(label);
    this.#callers.push(this.#stack.topFrame);
  }

  whileCompiling<T>(work: () => T): T {
    this.enter(COMPILER);
    const result = work();
    this.leave();
    return result;
  }

  /** That work is a call of this host function. */
  onHostFunction(id: number): void {
    if (this.#labels.length > 0) this.#labels[this.#labels.length - 1] = id;
  }

  /** An op of a guest with limits ends with a check of the clock, and a second reading would cost as much as a short op. */
  leave(): void {
    const { checkedAt } = this.#budget;
    this.#look(checkedAt === this.#checkedBefore ? undefined : checkedAt);
    this.#checkedBefore = checkedAt;
    this.#labels.pop();
    this.#callers.pop();
  }

  /** At a poll of the guest's own WebAssembly. */
  onModulePoll(): void {
    this.#look();
  }

  onTurnStart(): void {
    this.#look();
    this.#waitingFor = undefined;
  }

  onTurnEnd(): void {
    this.#look();
    this.#waitingFor = IDLE;
  }

  /** A wait is put down to the work of the host that ends it. */
  onAnswer(label: Label): void {
    if (this.#waitingFor === undefined) return;
    this.#waitingFor = `${nameInHost(label)} (waiting)`;
    this.onTurnEnd();
  }

  /** The guest has ended. Its frames are still there if a limit ended it, but its engine is about to be another's. */
  close(): void {
    this.#now = this.#budget.clock();
    this.#sample(true);
    this.#end();
  }

  #end(): void {
    this.#hasEnded = true;
    this.#heap.setWord(Address.isSampling, 0);
    this.#onDone();
  }

  take(bytes: number, required = false): boolean {
    const budget = this.#budget;
    const most = Math.min(MOST_BYTES, budget.limits.memoryMb * MB * SHARE_OF_MEMORY);
    if (!required && (this.#takenBytes + bytes > most || bytes > budget.availableBytes)) return false;
    this.giveBack(-bytes);
    return true;
  }

  giveBack(bytes: number): void {
    this.#takenBytes -= bytes;
    this.#budget.refund(bytes);
  }

  #stop(recording: Recording, origin: number): CpuProfile {
    if (!this.#hasEnded) {
      this.#now = this.#budget.clock();
      this.#sample(true, recording);
    }
    this.#recordings.delete(recording);
    if (this.#recordings.size === 0 && !this.#hasEnded) this.#end();
    return recording.finish(this.#now, origin);
  }

  #look(steadyTime?: number): void {
    if (this.#hasEnded) return;
    this.#now = this.#budget.clock(steadyTime);
    if (this.#now >= this.#dueAt) {
      const work = this.#sample(false);
      this.#dueAt = Infinity;
      for (const { dueAt } of this.#recordings) this.#dueAt = Math.min(this.#dueAt, dueAt);
      this.#dueAt = Math.max(this.#dueAt, this.#now + work * REST_PER_FRAME_MS);
      this.#period = Infinity;
      if (this.#refuels > MOST_REFUELS) this.#fuelScale = Math.min(MOST_SCALE, this.#fuelScale * 2);
      else if (this.#refuels < MOST_REFUELS / 3) this.#fuelScale = Math.max(1, this.#fuelScale / 2);
      this.#refuels = 0;
    }
    this.#pace();
  }

  #pace(): void {
    const counts = Math.round((this.#dueAt - this.#now) * COUNTS_PER_MS);
    const period = Math.min(COUNTS_PER_POLL, Math.max(SHORTEST_PERIOD, counts));
    // The engine's counts are slow to get at.
    if (period > this.#period * 0.7) return;
    this.#period = period;
    const { fuel, pollCountdown } = this.#heap.wasm;
    fuel.value = Math.min(fuel.value, this.#fuel);
    const excess = pollCountdown.value - period;
    if (excess <= 0) return;
    pollCountdown.value = period;
    this.#counted -= excess;
  }

  /** A profile that is about to stop gets a sample if it has none. Returns about how many frames were read. */
  #sample(isLast: boolean, only?: Recording): number {
    const now = this.#now;
    const all = only === undefined ? [...this.#recordings] : [only];
    const due = all.filter((recording) => recording.dueAt <= now || (isLast && recording.isEmpty));
    const stack = this.#stack;
    if (this.#waitingFor !== undefined || stack.isCollecting) {
      for (const recording of due) recording.add(now, undefined, this.#waitingFor ?? '(garbage collector)', 0);
      return due.length;
    }
    const isInHost =
      this.#callers.at(-1) === stack.topFrame && (this.#labels.at(-1) === COMPILER || !stack.isEnteringFunction);
    const label = isInHost ? nameInHost(this.#labels.at(-1) as Label) : undefined;
    this.#heap.peek(() => {
      stack.read();
      const line = label === undefined ? stack.line() : 0;
      for (const recording of due) recording.add(now, stack, label, line);
    });
    // What could not be read.
    for (const recording of due) if (recording.dueAt <= now) recording.add(now, undefined, undefined, 0);
    return due.length * stack.depth + stack.priceOfLine;
  }
}
