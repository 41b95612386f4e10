/** Decides which worker each session lives on. `neighbours.ts` says when one leaves its worker for another. */
import { later } from '#platform/scheduler';
import { coreCount } from '#platform/threads';
import { Vigil } from '../../platform/waiting.ts';
import { type Pool, PoolWorker } from './pool-worker.ts';
import type { RemoteSession, SessionWorker } from './remote-session.ts';

/** While something waits on a busy worker it is watched closely, and otherwise only for a guest that is stuck. */
const CLOSE_WATCH_MS = 10;
const QUIET_WATCH_MS = 250;
/** Beyond one for each core, workers are started for guests that spin or are anchored, and the system shares the cores. */
const WORKERS_PER_CORE = 4;
const FEWEST_ALLOWED = 16;
/** How long such a worker stays once it is empty. */
const EMPTY_LIFE_MS = 5000;

/** Each takes a new instance, so with more under way at once the last would wait longer than it would by staying. */
const MOVES_PER_CORE = 1;

const moving = new Set<RemoteSession>();
const workers = new Set<PoolWorker>();
const retirements = new Map<PoolWorker, () => void>();
let cores = 0;
let closeWatchesLeft = 0;
let watch: { intervalMs: number; cancel(): void } | undefined;

const canGrow = (): boolean => workers.size < Math.max(FEWEST_ALLOWED, cores * WORKERS_PER_CORE);

function isIdle(): boolean {
  for (const worker of workers) if (worker.load > 0) return false;
  return true;
}

const pool: Pool = {
  vigil: new Vigil(0),
  isAlone(worker) {
    for (const other of workers) if (other.load > (other === worker ? 1 : 0)) return false;
    return true;
  },
  keepWatch,
  onDeath(worker, unstarted) {
    workers.delete(worker);
    retirements.get(worker)?.();
    retirements.delete(worker);
    for (const session of unstarted) place(session);
  },
  onEmpty(worker) {
    if (workers.size <= cores + 1) return;
    const retire = () => worker.size === 0 && workers.size > cores + 1 && worker.terminate();
    retirements.get(worker)?.();
    retirements.set(worker, later(retire, EMPTY_LIFE_MS, false));
  },
  findRoom(session, from, cause) {
    for (const other of moving) if (other.move === undefined) moving.delete(other);
    if (cause !== 'urgent' && moving.size >= cores * MOVES_PER_CORE) return undefined;
    try {
      const worker = chooseWorker(session, from);
      if (worker.isHeld || worker === from || (cause === 'precaution' && worker.isTaken)) return undefined;
      // One whose turns are quick loses less by running on top than by waiting for a thread to start.
      if (cause === 'held' && !worker.hasStarted) return undefined;
      session.move = 'leaving';
      moving.add(session);
      return worker;
    } catch {
      return undefined;
    }
  },
};

function startWorker(): PoolWorker {
  const worker = new PoolWorker(pool);
  workers.add(worker);
  pool.onEmpty(worker);
  return worker;
}

/** `left` is the worker that a moving session comes from. */
function chooseWorker(session: RemoteSession, left?: SessionWorker): PoolWorker {
  cores ||= Math.max(2, coreCount());
  // A lasting sandbox is spread out even from idle ones, which may be busy later.
  const cost = (worker: PoolWorker) => worker.load + (session.isSingleUse ? 0 : worker.size);
  let best: PoolWorker | undefined;
  let freeWorkers = 0;
  let heldWorkers = 0;
  // Only the oldest free ones are used, so that the others empty and end.
  for (const worker of workers) {
    if (worker.isHeld) heldWorkers++;
    else if (worker !== left && !worker.isTaken && !(session.needsOwnWorker && worker.size > 0)) {
      if (best === undefined || cost(worker) < cost(best)) best = worker;
      if (cost(best) === 0 || (++freeWorkers === cores && !session.keepsApart)) return best;
    }
  }
  const hasIdleCore = left === undefined && freeWorkers + heldWorkers < cores;
  const wantsRoom = left === undefined && session.keepsApart;
  if ((best === undefined || hasIdleCore || wantsRoom) && canGrow()) return startWorker();
  const harm = (worker: PoolWorker) => cost(worker) + (worker.isHeld ? 1e6 : 0) + (worker === left ? 1e5 : 0);
  return best ?? [...workers].reduce((least, worker) => (harm(worker) < harm(least) ? worker : least));
}

function startSpare(): void {
  try {
    startWorker();
  } catch {
    // The pool does without, and tries again when it needs one.
  }
}

export function place(session: RemoteSession, left?: SessionWorker): void {
  try {
    const worker = chooseWorker(session, left);
    worker.add(session);
    // A worker takes too long to start for a held-up sandbox to wait for it, so once they share, one is kept spare.
    if (workers.size === cores && worker.size > 1 && !session.isSingleUse) startSpare();
  } catch (error) {
    session.close(error as Error);
  }
}

export function askWorkersToCollect(): void {
  for (const worker of workers) worker.collect();
}

function inspectWorkers(elapsedMs: number): void {
  watch = undefined;
  closeWatchesLeft--;
  for (const worker of [...workers]) worker.watch(elapsedMs);
  const stalled = [...workers].filter((worker) => worker.isStalled);
  const hasSomewhereElse = stalled.length < workers.size || canGrow();
  if (hasSomewhereElse) for (const worker of stalled) for (const session of worker.reclaim()) place(session);
  if (!isIdle()) keepWatch(false);
}

function keepWatch(isClose: boolean): void {
  if (isClose) closeWatchesLeft = QUIET_WATCH_MS / CLOSE_WATCH_MS;
  const intervalMs = closeWatchesLeft > 0 ? CLOSE_WATCH_MS : QUIET_WATCH_MS;
  if (watch !== undefined && watch.intervalMs <= intervalMs) return;
  watch?.cancel();
  watch = { intervalMs, cancel: later(() => inspectWorkers(intervalMs), intervalMs, false) };
}
