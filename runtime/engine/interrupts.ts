import { steadyTime } from '#platform/clock';
import { codedError } from '../core/errors.ts';
import { GUEST_THREW, type Heap } from './heap.ts';
import { Runtime } from './layout.ts';

interface Scope {
  deadline: number;
  wasCtrlCPressed: (() => boolean) | undefined;
  failure?: Error;
}

/** Stops a script and keeps the engine usable, as `vm` timeouts and Ctrl-C in the REPL need. Limits use `Halt` instead. */
export class Interrupts {
  readonly #heap: Heap;
  #scopes: Scope[] = [];

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  reset(): void {
    this.#scopes = [];
  }

  /** Stays true until the interrupted scope has ended, because promise machinery can swallow the first exception. */
  isDue(): boolean {
    for (const scope of this.#scopes) {
      if (steadyTime() > scope.deadline) {
        scope.failure ??= codedError(Error, 'ERR_SCRIPT_EXECUTION_TIMEOUT', 'Script execution timed out');
      } else if (scope.wasCtrlCPressed?.()) {
        scope.failure ??= codedError(
          Error,
          'ERR_SCRIPT_EXECUTION_INTERRUPTED',
          'Script execution was interrupted by `SIGINT`',
        );
      }
      if (scope.failure !== undefined) return true;
    }
    return false;
  }

  run<T>(timeoutMs: number, wasCtrlCPressed: Scope['wasCtrlCPressed'], script: () => T): T {
    const scope: Scope = { deadline: steadyTime() + timeoutMs, wasCtrlCPressed };
    this.#scopes.push(scope);
    try {
      const result = script();
      if (scope.failure === undefined) return result;
    } catch (error) {
      if (error !== GUEST_THREW || scope.failure === undefined) throw error;
    } finally {
      this.#scopes.pop();
    }
    this.#heap.bytes[this.#heap.runtime + Runtime.uncatchable] = 0;
    throw scope.failure;
  }
}
