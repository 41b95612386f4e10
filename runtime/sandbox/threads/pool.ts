/** Decides which worker each sandbox lives on. A sandbox stays on the worker that starts it. */
import { later } from '#platform/scheduler';
import { coreCount } from '#platform/threads';
import type { Tenant } from './tenant.ts';
import { WorkerHandle, type WorkerListeners } from './worker-handle.ts';

/** While guests are being placed the workers are watched closely, and otherwise only for one that is stuck. */
const BUSY_WATCH_MS = 10;
const QUIET_WATCH_MS = 250;
/** When every worker is held by a spinning guest, more are started and the system shares the cores among them. */
const WORKERS_PER_CORE = 4;

const workers = new Set<WorkerHandle>();
let cores = 0;
let lastGuest = 0;
let closeWatchesLeft = 0;
let watch: { intervalMs: number; cancel(): void } | undefined;

export function newGuestNumber(): number {
  lastGuest = (lastGuest % 0x7fffffff) + 1;
  return lastGuest;
}

const listeners: WorkerListeners = {
  onActive: () => keepWatch(),
  onDeath(worker, unstarted) {
    workers.delete(worker);
    for (const tenant of unstarted) place(tenant);
  },
  onEmpty(worker) {
    if (workers.size > cores && [...workers].filter((other) => !other.isStalled).length > cores) worker.terminate();
  },
};

function chooseWorker(tenant: Tenant): WorkerHandle {
  cores ||= Math.max(2, coreCount());
  // A lasting sandbox is spread out even from idle ones, which may be busy later.
  const cost = (worker: WorkerHandle) =>
    worker.load + (tenant.isSingleUse ? 0 : worker.size) + (worker.isStalled ? 1e6 : 0);
  let best: WorkerHandle | undefined;
  for (const worker of workers) if (best === undefined || cost(worker) < cost(best)) best = worker;
  if (best !== undefined && (cost(best) === 0 || workers.size >= cores * (best.isStalled ? WORKERS_PER_CORE : 1)))
    return best;
  const started = new WorkerHandle(listeners);
  workers.add(started);
  return started;
}

export function place(tenant: Tenant): void {
  closeWatchesLeft = QUIET_WATCH_MS / BUSY_WATCH_MS;
  try {
    chooseWorker(tenant).add(tenant);
  } catch (error) {
    tenant.fail(error as Error);
  }
  keepWatch();
}

function inspectWorkers(elapsedMs: number): void {
  watch = undefined;
  closeWatchesLeft--;
  for (const worker of [...workers]) worker.watch(elapsedMs);
  const stalled = [...workers].filter((worker) => worker.isStalled);
  const hasSomewhereElse = stalled.length < workers.size || workers.size < cores * WORKERS_PER_CORE;
  if (hasSomewhereElse) for (const worker of stalled) for (const tenant of worker.reclaim()) place(tenant);
  if ([...workers].some((worker) => worker.load > 0)) keepWatch();
}

function keepWatch(): void {
  const intervalMs = closeWatchesLeft > 0 ? BUSY_WATCH_MS : QUIET_WATCH_MS;
  if (watch !== undefined && watch.intervalMs <= intervalMs) return;
  watch?.cancel();
  watch = { intervalMs, cancel: later(() => inspectWorkers(intervalMs), intervalMs, false) };
}
