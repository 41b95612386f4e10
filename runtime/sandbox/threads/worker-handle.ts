import { sandboxWorker } from '#platform/assets';
import { startThread, type Thread } from '#platform/threads';
import { disposed } from '../../core/errors.ts';
import { engineModule } from '../engine-module.ts';
import { Board } from './board.ts';
import { Mailbox } from './mailbox.ts';
import type { FromWorker, ToWorker } from './protocol.ts';
import { GRACE_MS, type Seat, stuck, type Tenant, workerDied } from './tenant.ts';

export interface WorkerListeners {
  /** `unstarted` are the guests that it never claimed, which another worker can have. */
  onDeath(worker: WorkerHandle, unstarted: Tenant[]): void;
  onActive(): void;
  onEmpty(worker: WorkerHandle): void;
}

/** One worker thread, and the guests on it, as the embedder's thread sees them. */
export class WorkerHandle implements Seat {
  readonly mailbox = new Mailbox();
  readonly #board = new Board();
  readonly #thread: Thread;
  readonly #listeners: WorkerListeners;
  readonly #tenants = new Map<number, { tenant: Tenant; ticket: number }>();
  readonly #active = new Set<Tenant>();
  #watchedTurn = 0;
  #stalledMs = 0;
  #isDead = false;

  constructor(listeners: WorkerListeners) {
    this.#listeners = listeners;
    this.#thread = startThread(
      sandboxWorker(),
      (message: FromWorker) => this.#tenants.get(message[0][1])?.tenant.receive(message),
      (cause) => this.#die(cause),
    );
    this.post(['init', engineModule(), this.#board.buffer, this.mailbox.buffer]);
  }

  get size(): number {
    return this.#tenants.size;
  }

  /** How many guests have work under way. */
  get load(): number {
    return this.#active.size;
  }

  /** Whether the turn that was running when the worker was last watched is running still. */
  get isStalled(): boolean {
    return this.#stalledMs > 0 && this.#board.turn?.number === this.#watchedTurn;
  }

  post(message: ToWorker): void {
    this.#thread.post(message);
  }

  add(tenant: Tenant): void {
    const ticket = this.#board.offer(tenant.number);
    this.#tenants.set(tenant.number, { tenant, ticket });
    tenant.movedTo(this);
    this.post(['offer', tenant.number, { ...(tenant.offer as NonNullable<Tenant['offer']>), ticket }]);
    this.update(tenant);
  }

  /** Only a worker with an active guest keeps the host's process alive. */
  update(tenant: Tenant): void {
    const wasActive = this.#active.size > 0;
    if (tenant.isActive && this.#tenants.has(tenant.number)) this.#active.add(tenant);
    else this.#active.delete(tenant);
    if (wasActive === this.#active.size > 0) return;
    this.#thread.keepHostAlive(!wasActive);
    if (!wasActive) this.#listeners.onActive();
  }

  stop(tenant: Tenant): void {
    const { ticket } = this.#tenants.get(tenant.number) as { ticket: number };
    if (this.#board.takeBack(ticket, tenant.number)) {
      tenant.fail(disposed());
      return;
    }
    this.#board.stop(ticket);
    this.post(['stop', tenant.number]);
    this.update(tenant);
  }

  remove(tenant: Tenant): void {
    const entry = this.#tenants.get(tenant.number);
    if (entry === undefined) return;
    this.#board.recycle(entry.ticket);
    this.#tenants.delete(tenant.number);
    this.update(tenant);
    if (this.#tenants.size === 0 && !this.#isDead) this.#listeners.onEmpty(this);
  }

  /** Takes back the guests that the worker has not started yet. */
  reclaim(): Tenant[] {
    const unstarted = [...this.#tenants.values()].filter(({ tenant, ticket }) =>
      this.#board.takeBack(ticket, tenant.number),
    );
    for (const { tenant } of unstarted) this.remove(tenant);
    return unstarted.map(({ tenant }) => tenant);
  }

  /** Notes whether the worker has moved on since it was last watched, `elapsedMs` ago. */
  watch(elapsedMs: number): void {
    const { turn } = this.#board;
    this.#stalledMs = turn?.number === this.#watchedTurn ? this.#stalledMs + elapsedMs : 0;
    this.#watchedTurn = turn?.number ?? 0;
    // The engine always polls, so only native code that the guest was granted can get here.
    if (turn === undefined || this.#stalledMs < turn.allowedMs + GRACE_MS) return;
    this.#tenants.get(turn.guest)?.tenant.fail(stuck());
    this.terminate();
  }

  terminate(): void {
    this.#thread.terminate();
    this.#die(undefined);
  }

  #die(cause: unknown): void {
    if (this.#isDead) return;
    this.#isDead = true;
    // A worker that never ran a turn could not start at all, and its replacement would fare no better.
    const unstarted = this.#board.hasRun ? this.reclaim() : [];
    for (const { tenant } of [...this.#tenants.values()]) tenant.fail(workerDied(cause));
    this.#listeners.onDeath(this, unstarted);
  }
}
