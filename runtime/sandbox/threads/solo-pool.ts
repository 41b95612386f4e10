/**
 * The pool of a page that is not cross-origin isolated. Without shared memory the only way to stop a spinning guest is
 * to terminate its worker, so a worker has one guest at a time, and the others wait for one to be free or to start.
 */
import { later } from '#platform/scheduler';
import { coreCount } from '#platform/threads';
import { codedError, disposed } from '../../core/errors.ts';
import type { RemoteSession, SessionWorker } from './remote-session.ts';
import { SoloWorker } from './solo-worker.ts';

/** Chromium has address space for about 120 engines, and a worker has three while it starts. */
const MAX_WORKERS = 32;
/** If no waiting guest gets a worker for this long, those that have one are slow or asleep, and one more is started. */
const PATIENCE_MS = 20;

const workers = new Set<SoloWorker>();
const waiting = new Set<RemoteSession>();
let cancelGrowth: (() => void) | undefined;

const queue: SessionWorker = {
  // A guest that has not started has been sent its first call, and can be sent no other.
  post() {},
  update() {},
  stop: (session) => session.close(disposed()),
  remove: (session) => void waiting.delete(session),
};

const count = (matches: (worker: SoloWorker) => unknown): number => [...workers].filter(matches).length;

function assign(session: RemoteSession, worker?: SoloWorker): void {
  waiting.delete(session);
  cancelGrowth?.();
  cancelGrowth = undefined;
  try {
    const chosen = worker ?? new SoloWorker(dispatch);
    workers.add(chosen);
    chosen.add(session);
  } catch (error) {
    session.close(error as Error);
  }
}

function grow(): void {
  cancelGrowth = undefined;
  const [first] = waiting;
  if (first !== undefined && workers.size < MAX_WORKERS) assign(first);
  dispatch();
}

function dispatch(): void {
  const cores = Math.max(2, coreCount());
  for (const worker of workers) if (worker.isDead) workers.delete(worker);
  for (const session of waiting) {
    const free = [...workers].find((worker) => worker.session === undefined);
    const hasIdleCore = workers.size < MAX_WORKERS && count((worker) => worker.session?.isActive) < cores;
    if (free !== undefined || hasIdleCore) assign(session, free);
    else if (count((worker) => !worker.session?.isSingleUse) < MAX_WORKERS) break;
    else {
      const message = `A page that is not cross-origin isolated can keep at most ${MAX_WORKERS} sandboxes open`;
      session.close(codedError(Error, 'ERR_MINIRT_TOO_MANY_SANDBOXES', message));
    }
  }
  const canGrow = waiting.size > 0 && workers.size < MAX_WORKERS && count((worker) => !worker.hasStarted) === 0;
  if (canGrow) cancelGrowth ??= later(grow, PATIENCE_MS, true);
  [...workers].filter((worker) => worker.session === undefined)[cores]?.terminate(disposed());
}

export function placeAlone(session: RemoteSession): void {
  session.placeOn(queue);
  waiting.add(session);
  dispatch();
}
