/** Lets a host function learn that nobody wants its result any more. */
import { codedError, isThenable } from '../core/errors.ts';
import type { FunctionTable } from '../core/function-table.ts';

/** Null outside a host function, and undefined in one that has not asked. */
let asked: AbortController | undefined | null = null;

/**
 * A signal for the host function that is running. It aborts if, before the function's promise settles, the call that
 * caused it is aborted or fails for a limit, or the sandbox ends. Ask for it before the first `await`.
 */
export function callSignal(): AbortSignal {
  if (asked === null)
    throw codedError(Error, 'ERR_INVALID_STATE', 'callSignal() works only in a host function, before its first await');
  asked ??= new AbortController();
  return asked.signal;
}

interface Calls {
  abandonmentOf(call: number): Error | undefined;
}

/** The signals of one sandbox's host functions that are under way, by the call that caused them. */
export class HostSignals {
  #owners: Map<AbortController, number> | undefined;

  get isIdle(): boolean {
    return this.#owners === undefined;
  }

  invoke(functions: FunctionTable, id: number, args: unknown[], calls: Calls, owner: number): unknown {
    const outer = asked;
    asked = undefined;
    try {
      const result = functions.invoke(id, args);
      return asked === undefined || !isThenable(result) ? result : this.#follow(asked, result, calls, owner);
    } finally {
      asked = outer;
    }
  }

  /** With no `call`, all of them. */
  abort(reason: Error, call?: number): void {
    for (const [controller, owner] of this.#owners ?? []) {
      if (call !== undefined && owner !== call) continue;
      this.#owners?.delete(controller);
      // Later, because the guest may be in the middle of a turn.
      queueMicrotask(() => controller.abort(reason));
    }
  }

  #follow(controller: AbortController, result: PromiseLike<unknown>, calls: Calls, owner: number): Promise<unknown> {
    const reason = calls.abandonmentOf(owner);
    this.#owners ??= new Map();
    this.#owners.set(controller, owner);
    if (reason !== undefined) this.abort(reason, owner);
    return Promise.resolve(result).finally(() => this.#owners?.delete(controller));
  }
}
