import { later } from '#platform/scheduler';
import { isGuestRunning } from '../runtime/core/budget.ts';
import { asHalt, disposed, isThenable, thrownByHost } from '../runtime/core/errors.ts';
import { FunctionTable } from '../runtime/core/function-table.ts';
import type { Env } from './env.ts';

/** Hears how a call into the guest came out, while the guest is still running. */
export type Outcome = (succeeded: boolean, value: unknown) => void;

const ignore = (): void => {};

/** Calls between a guest and JavaScript on its own thread, in both directions. `lib/internal/embed` is the other end. */
export class Bridge {
  readonly functions: FunctionTable;
  /** What becomes of an error that the guest did not catch. It fails the calls under way, if there are any. */
  onUncaught: (error: unknown) => boolean = (error) => this.failAll(error);
  /** Runs before each call from the host, and may dress the error of one that fails. */
  observer: { onCall(isOnly: boolean): void; onFailure(error: unknown): unknown } | undefined;
  readonly #env: Env;
  /** In order of age, so the first has the nearest deadline. */
  readonly #calls = new Map<number, { deadline: number; outcome: Outcome }>();
  #lastCall = 0;
  #lastPromise = 0;
  #cancelAlarm: (() => void) | undefined;

  constructor(env: Env) {
    this.#env = env;
    this.functions = new FunctionTable(-1, {
      makeStub:
        (id) =>
        (...args) => {
          const result = this.promise((outcome) => this.request('call', [id, args], outcome));
          // A host that drops the result of a guest's callback must not be brought down when the callback throws.
          result.catch(ignore);
          return result;
        },
      // It waits its turn behind any result that still names the function.
      release: (id, count) => env.loop.post(() => this.send('release', [0, id, count])),
    });
  }

  get hasCalls(): boolean {
    return this.#calls.size > 0;
  }

  promise<T>(begin: (outcome: Outcome) => void): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#env.ending !== undefined) throw disposed(this.#env.ending);
      this.observer?.onCall(!this.hasCalls);
      begin((succeeded, value) => {
        if (succeeded) resolve(value as T);
        else reject(this.observer === undefined ? value : this.observer.onFailure(value));
      });
    });
  }

  /** Starts the clock of a call, which stops at `finish`. */
  open(outcome: Outcome): number {
    const { budget } = this.#env;
    const deadline = budget.clock() + budget.limits.timeMs;
    if (!this.hasCalls) budget.callDeadline = deadline;
    this.#calls.set(++this.#lastCall, { deadline, outcome });
    return this.#lastCall;
  }

  /** Asks `lib` to do something and finish the call. An engine that is already running is never entered again. */
  request(action: string, args: unknown[], outcome: Outcome): void {
    const env = this.#env;
    const id = this.open(outcome);
    const deliver = () => {
      try {
        this.send(action, [id, ...args]);
      } catch (error) {
        if (asHalt(error)) throw error;
        this.finish(id, false, error);
      }
    };
    if (isGuestRunning()) env.loop.post(deliver);
    else env.runTurn(deliver);
    this.#setAlarm();
  }

  send(action: string, args: unknown[]): unknown {
    const { engine, tracer } = this.#env;
    tracer?.begin('callback', `host: ${action}`);
    const result = engine.callHook('message', [action, ...args], 'value');
    tracer?.end();
    return result;
  }

  finish(id: number, succeeded: boolean, value: unknown): void {
    const call = this.#calls.get(id);
    if (call === undefined) return;
    this.#calls.delete(id);
    this.#env.budget.callDeadline = this.#calls.values().next().value?.deadline ?? Infinity;
    if (!this.hasCalls) this.#clearAlarm();
    // Resolving with a guest's `then` would let the guest leave the host waiting, with no limit running.
    if (succeeded && isThenable(value))
      call.outcome(false, new TypeError('A guest value with a `then` method cannot be a result'));
    else call.outcome(succeeded, value);
  }

  /** Returns whether there was a call to fail. */
  failAll(error: unknown): boolean {
    const { hasCalls } = this;
    for (const id of [...this.#calls.keys()]) this.finish(id, false, error);
    return hasCalls;
  }

  /** Runs a host function for the guest. If that returns a promise, the guest gets one of its own. */
  callHost(id: number, args: unknown[]): unknown {
    const env = this.#env;
    // Taken first, because a function cannot be called off once it turns out to be asynchronous.
    env.resources.takeHandle();
    let result: unknown;
    try {
      result = this.functions.invoke(id, args);
    } catch (error) {
      env.resources.returnHandle();
      throw thrownByHost(error);
    }
    if (isThenable(result)) return this.#await(result);
    env.resources.returnHandle();
    return result;
  }

  #await(promise: PromiseLike<unknown>): unknown {
    const env = this.#env;
    const id = ++this.#lastPromise;
    const argumentBytes = env.copiedBytes;
    const post = env.loop.beginRequest();
    const settle = (succeeded: boolean, value: unknown): void => {
      try {
        this.send('settle', [0, id, succeeded, value]);
      } catch (error) {
        if (asHalt(error) || !succeeded) throw error;
        settle(false, thrownByHost(error));
      }
    };
    const deliver = (succeeded: boolean, value: unknown) =>
      post(() => {
        env.resources.returnHandle();
        env.budget.refund(argumentBytes);
        settle(succeeded, value);
      });
    Promise.resolve(promise).then(
      (value) => deliver(true, value),
      (error) => deliver(false, thrownByHost(error)),
    );
    env.budget.charge(argumentBytes);
    return env.engine.call(env.engine.hook('message'), ['promise', 0, id]);
  }

  /** A guest that is only waiting runs no code that could notice its deadline. */
  #setAlarm(): void {
    const { budget } = this.#env;
    if (this.#cancelAlarm !== undefined || budget.callDeadline === Infinity) return;
    const ring = () => {
      this.#cancelAlarm = undefined;
      this.#env.runTurn(ignore);
      this.#setAlarm();
    };
    this.#cancelAlarm = later(ring, budget.callDeadline - budget.clock() + 1, true);
  }

  #clearAlarm(): void {
    this.#cancelAlarm?.();
    this.#cancelAlarm = undefined;
  }
}

export const createBridge = (env: Env): Bridge => new Bridge(env);
