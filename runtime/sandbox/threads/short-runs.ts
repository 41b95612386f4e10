/**
 * Waking the embedder's thread adds a fifth to the time of a short run. So while such a run is the pool's only work, that
 * thread's loop goes on turning. It does so less and less often while runs take longer, as they do if no core is free.
 */
import { steadyTime } from '#platform/clock';
import { soon } from '#platform/scheduler';
import type { RemoteSession } from './remote-session.ts';

const SHORT_RUN_MS = 0.5;
const MOST_SKIPPED = 64;

let skipped = 0;
let toSkip = 0;

export function stayAwakeFor(session: RemoteSession): void {
  if (skipped++ < toSkip) return;
  const giveUpAt = steadyTime() + SHORT_RUN_MS;
  const look = () => {
    const isLate = steadyTime() > giveUpAt;
    if (!isLate && session.start !== undefined) return void soon(look);
    toSkip = isLate ? Math.min(toSkip * 2 + 1, MOST_SKIPPED) : 0;
  };
  skipped = 0;
  soon(look);
}
