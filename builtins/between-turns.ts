import { soon } from '../runtime/platform/machine.ts';
import type { Env } from './env.ts';

const SLICE_MS = 8;

/** Runs the host's work for a guest in order and on that guest's clock, and lets the thread's loop turn now and then. */
export function meterBetweenTurns(env: Env): (work: () => void) => void {
  const queue: (() => void)[] = [];
  let spentMs = 0;
  let isRunning = false;
  let isTurning = false;

  function drain(): void {
    isRunning = true;
    while (queue.length > 0 && spentMs < SLICE_MS) {
      const work = queue.shift() as () => void;
      env.guard(() => {
        spentMs += env.budget.spend(work);
      });
    }
    isRunning = false;
    if (isTurning || spentMs < SLICE_MS) return;
    isTurning = true;
    soon(() => {
      isTurning = false;
      spentMs = 0;
      drain();
    });
  }

  return (work) => {
    queue.push(work);
    if (!isRunning) drain();
  };
}
