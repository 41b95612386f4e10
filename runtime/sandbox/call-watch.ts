/**
 * Books what a guest uses to the call that caused it, and holds each call to its limits. While several calls share the
 * guest, each check of its clocks looks at whose code is running, and books the time since the last look to that call.
 *
 * A call with `failsAlone` that passes a limit while it waits just fails. If its code is running, the turn may finish
 * first. Code that does not finish cannot be set aside, so it ends the sandbox.
 */
import { steadyTime } from '#platform/clock';
import { later } from '#platform/scheduler';
import type { CallClocks } from '../core/budget.ts';
import { type FatalLimit, type Limits, limitReached } from '../core/limits.ts';
import { noUsage, type Usage } from '../core/usage.ts';
import type { Guest } from '../guest/guest.ts';
import type { OpenCall, OpenCalls } from './open-calls.ts';
import { type CallTerms, type GuestAction, NO_CALL } from './protocol.ts';

/** A call that has run for less than this in a turn is taken to have been waiting. */
const BRIEF_MS = 50;

export class CallWatch implements CallClocks {
  readonly #guest: Guest;
  readonly #calls: OpenCalls;
  readonly #fail: (call: OpenCall, error: Error) => void;
  /** The guest's usage when it was last booked. */
  readonly #booked: Usage;
  #runningId = NO_CALL;
  #running: OpenCall | undefined;
  /** The guest's `cpuMs` when that call began to run. */
  #runningSince = 0;
  /** No call with terms is due to fail before this. */
  #nextExpiry = Infinity;
  #alarmAt = Infinity;
  #cancelAlarm: (() => void) | undefined;

  /** `fail` reports a call that has failed alone, and closes it. */
  constructor(guest: Guest, calls: OpenCalls, fail: (call: OpenCall, error: Error) => void) {
    this.#guest = guest;
    this.#calls = calls;
    this.#fail = fail;
    this.#booked = { ...guest.budget.measure() };
    for (const call of calls.withTerms) this.#expect(call);
    this.#update();
  }

  get remainingMs(): number {
    const { budget } = this.#guest;
    if (!this.#guest.isInTurn) return Infinity;
    this.#look(budget.cpuMs);
    const call = this.#running;
    if (call?.terms === undefined) return Infinity;
    const leftMs = Math.min(call.deadline - budget.clock(), call.terms.cpuMs - call.usage.cpuMs);
    return call.terms.failsAlone ? Math.max(leftMs, this.#runningSince + BRIEF_MS - this.#booked.cpuMs) : leftMs;
  }

  /** Whether it has a deadline to notice. */
  get isDue(): boolean {
    return this.#guest.budget.clock() > this.#nextExpiry;
  }

  /** With `runsNow`, the call's code is the next to run. */
  open(id: number, action: GuestAction, terms: CallTerms | undefined, runsNow: boolean): void {
    const { budget } = this.#guest;
    const now = steadyTime();
    this.#look(budget.cpuMsAt(now));
    if (this.#calls.open.size === 0) this.#booked.networkBytes = budget.tally.networkBytes;
    const call = this.#calls.add(id, action, terms, budget.clock(now), budget.limits);
    if (runsNow) this.#switchTo(id);
    if (terms !== undefined) this.#expect(call);
    this.#update();
  }

  close(call: OpenCall): void {
    this.#calls.close(call);
    if (this.#running === call) this.#running = undefined;
    if (this.#calls.withTerms.size === 0) this.#nextExpiry = Infinity;
    this.#update();
  }

  /** Fails it alone. What it has set going goes on, and may compute for the sandbox's `timeMs` in all. */
  abandon(call: OpenCall, error: Error): void {
    this.#fail(call, error);
    if (!this.#calls.remembered.has(call.id)) return;
    const { timeMs } = this.#guest.budget.limits;
    const terms = { timeMs, cpuMs: timeMs, outputMb: 0, hasListener: false, failsAlone: true };
    const rest = { ...call, terms, deadline: Infinity, usage: noUsage(), passed: undefined };
    // Code that was running when the embedder gave up on it gets no more time than it had.
    if (this.#runningId === call.id && this.#guest.isInTurn) this.#running = { ...call, usage: { ...call.usage } };
    this.#calls.abandoned.set(call.id, rest);
    this.#update();
  }

  usageOf(call: OpenCall): Usage {
    const { budget } = this.#guest;
    if (call.action === 'run') return { ...budget.measure() };
    this.#look(budget.cpuMs);
    call.usage.peakMemoryMb = budget.measure().peakMemoryMb;
    return call.usage;
  }

  /** The error of a limit that it has passed, as far as its usage has been booked. */
  overrunOf(call: OpenCall): Error | undefined {
    const limit = call.terms && this.#limitPassed(call, this.#guest.budget.clock(), 0);
    return limit && limitReached(this.#limitsOf(call), limit);
  }

  /** It has printed more than it may. */
  overflow(call: OpenCall): void {
    if (!call.terms?.failsAlone) this.#guest.budget.exceed('outputMb', this.#limitsOf(call));
    call.passed ??= 'outputMb';
    this.#nextExpiry = -Infinity;
  }

  check(now: number, aheadMs: number): void {
    const { budget } = this.#guest;
    const clock = budget.clock(now);
    const cpuMs = budget.cpuMsAt(now);
    this.#look(cpuMs);
    const call = this.#running;
    const limit = call?.terms && this.#limitPassed(call, clock, aheadMs);
    if (limit !== undefined && call?.terms !== undefined) {
      if (!call.terms.failsAlone || cpuMs + aheadMs - this.#runningSince > BRIEF_MS) this.#halt(call, limit);
      this.#nextExpiry = -Infinity;
    }
    if (clock > this.#nextExpiry) this.#expire(clock, call);
  }

  afterTurn(): void {
    const { budget } = this.#guest;
    if (budget.calls !== undefined) {
      this.#look(budget.cpuMs);
      const call = this.#running;
      if (call !== undefined && this.#calls.abandoned.get(call.id) === call) {
        if (call.usage.cpuMs > budget.limits.timeMs) this.#halt(call, 'timeMs');
      } else if (call?.terms !== undefined && call.usage.cpuMs > call.terms.cpuMs) this.#nextExpiry = -Infinity;
      const clock = budget.clock();
      if (clock > this.#nextExpiry) this.#expire(clock, undefined);
      this.#switchTo(NO_CALL);
      this.#update();
    }
    if (this.#calls.withTerms.size === 0) budget.turnLimitMs = budget.limits.timeMs;
    this.#setAlarm();
  }

  clearAlarm(): void {
    this.#cancelAlarm?.();
    this.#cancelAlarm = undefined;
    this.#alarmAt = Infinity;
  }

  #expect({ deadline, terms }: OpenCall): void {
    const { budget } = this.#guest;
    this.#nextExpiry = Math.min(this.#nextExpiry, deadline);
    budget.turnLimitMs = Math.max(budget.turnLimitMs, (terms as CallTerms).timeMs);
  }

  /** A lone plain call needs no looking after: all that the guest uses is its own, and the budget has its deadline. */
  #update(): void {
    const { budget } = this.#guest;
    const { open, only, withTerms, abandoned, deadline } = this.#calls;
    budget.callDeadline = deadline;
    budget.calls = withTerms.size + abandoned.size > 0 || (open.size > 0 && only === NO_CALL) ? this : undefined;
  }

  #limitsOf({ terms }: OpenCall): Limits {
    return { ...this.#guest.budget.limits, ...terms };
  }

  #limitPassed(call: OpenCall, clock: number, aheadMs: number): FatalLimit | undefined {
    if (call.passed !== undefined) return call.passed;
    if (call.usage.cpuMs + aheadMs > (call.terms as CallTerms).cpuMs) return 'cpuMs';
    return clock + aheadMs > call.deadline ? 'timeMs' : undefined;
  }

  #halt(call: OpenCall, limit: FatalLimit): never {
    const { budget } = this.#guest;
    return this.#calls.abandoned.get(call.id) === call
      ? budget.exceed('timeMs')
      : budget.exceed(limit, this.#limitsOf(call));
  }

  /** Fails the calls that have passed a limit, but for the one that is running. */
  #expire(clock: number, running: OpenCall | undefined): void {
    let nextExpiry = Infinity;
    for (const call of this.#calls.withTerms) {
      const limit = this.#limitPassed(call, clock, 0);
      if (limit === undefined) nextExpiry = Math.min(nextExpiry, call.deadline);
      else if (call === running) nextExpiry = -Infinity;
      else if (call.terms?.failsAlone) this.abandon(call, limitReached(this.#limitsOf(call), limit));
      else this.#halt(call, limit);
    }
    this.#nextExpiry = nextExpiry;
  }

  #look(cpuMs: number): void {
    const { only, untilExit } = this.#calls;
    const guest = this.#guest;
    const seen = only === NO_CALL && guest.isInTurn ? guest.engine.runningCall : only;
    // All that happens during a process is the process's, but for a call that is made meanwhile with terms.
    const id = untilExit.length === 0 || this.#calls.open.get(seen)?.terms ? seen : (untilExit[0] as OpenCall).id;
    if (id !== NO_CALL && id !== this.#runningId) this.#switchTo(id);
    this.#book(cpuMs);
  }

  #switchTo(id: number): void {
    this.#runningId = id;
    this.#running = this.#calls.open.get(id) ?? this.#calls.abandoned.get(id);
    this.#runningSince = this.#booked.cpuMs;
  }

  #book(cpuMs: number): void {
    const { tally } = this.#guest.budget;
    const booked = this.#booked;
    const usage = this.#running?.usage;
    if (usage !== undefined) {
      usage.cpuMs += cpuMs - booked.cpuMs;
      usage.hostCalls += tally.hostCalls - booked.hostCalls;
      usage.writtenBytes += tally.writtenBytes - booked.writtenBytes;
      usage.networkBytes += tally.networkBytes - booked.networkBytes;
    }
    booked.cpuMs = cpuMs;
    booked.hostCalls = tally.hostCalls;
    booked.writtenBytes = tally.writtenBytes;
    // What arrives between two turns goes to the call that reads it.
    if (this.#runningId !== NO_CALL) booked.networkBytes = tally.networkBytes;
  }

  /** A guest that is only waiting runs no code that could notice a deadline. */
  #setAlarm(): void {
    const { budget, loop } = this.#guest;
    const at = Math.min(budget.callDeadline, this.#nextExpiry);
    if (at === Infinity || at < this.#alarmAt) this.clearAlarm();
    if (at === Infinity || this.#cancelAlarm !== undefined) return;
    const ring = () => {
      this.clearAlarm();
      loop.wake();
    };
    this.#alarmAt = at;
    this.#cancelAlarm = later(ring, at - budget.clock() + 1, true);
  }
}
