import { watchInterrupts } from '#platform/process';
import { t } from '../runtime/core/codecs.ts';
import { op } from './env.ts';

/** Ctrl-C for a script that may never return to the loop. Only the command line's guest has a Ctrl-C. */
export const interrupt = {
  /**
   * Until the resource is closed, SIGINT stops what `runInterruptibly` is running and is an event of the resource.
   * Zero if this guest hears no signals.
   */
  watch: op([], t.uint32, (env) => {
    const flag = env.interruptFlag;
    if (flag === undefined) return 0;
    Atomics.store(flag, 0, 0);
    return env.resources.addHandle((id) => ({ close: watchInterrupts(flag, () => env.emit(id)) }));
  }),
};
