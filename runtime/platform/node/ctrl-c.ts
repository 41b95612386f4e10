/** Node gives signals to the main thread's loop, so how a busy guest hears of one depends on its thread. */
import type { CtrlC } from '../../process/ctrl-c.ts';
import { askMainThread, subscribe } from './main-thread.ts';

const POLL_MS = 20;

function watch(flag: Int32Array | undefined, onPress: () => void): () => void {
  askMainThread('watchInterrupts', flag);
  const unsubscribe = subscribe('interrupt', onPress);
  return () => {
    unsubscribe();
    askMainThread('unwatchInterrupts');
  };
}

/** The main thread is free, and sets a flag in shared memory. */
export function ctrlCForWorker(): CtrlC {
  const flag = new Int32Array(new SharedArrayBuffer(4));
  return {
    watch(onPress) {
      Atomics.store(flag, 0, 0);
      return watch(flag, onPress);
    },
    wasPressed: () => Atomics.exchange(flag, 0, 0) !== 0,
  };
}

/** What Node's own REPL uses. The public form, `breakOnSigint`, would stop the engine in the middle of its work. */
interface Watchdog {
  startSigintWatchdog(): void;
  stopSigintWatchdog(): boolean;
  watchdogHasPendingSigint(): boolean;
}

const watchdog = () => (process as unknown as { binding(name: string): Watchdog }).binding('contextify');

/** A native thread notes the signal, and can only be asked about it. */
export const ctrlCForMainThread: CtrlC = {
  watch(onPress) {
    const unwatch = watch(undefined, onPress);
    watchdog().startSigintWatchdog();
    const poll = setInterval(() => watchdog().watchdogHasPendingSigint() && process.emit('SIGINT', 'SIGINT'), POLL_MS);
    return () => {
      clearInterval(poll);
      watchdog().stopSigintWatchdog();
      unwatch();
      // The watchdog took the signal from the loop, which takes it back only for a first listener.
      const listeners = process.listeners('SIGINT');
      process.removeAllListeners('SIGINT');
      for (const listener of listeners) process.on('SIGINT', listener);
    };
  },
  wasPressed: () => watchdog().watchdogHasPendingSigint(),
};
