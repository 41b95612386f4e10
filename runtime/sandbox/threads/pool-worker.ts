import { sandboxWorker } from '#platform/assets';
import { startThread, type Thread } from '#platform/threads';
import type { Vigil } from '../../platform/waiting.ts';
import { engineModule } from '../engine-module.ts';
import { GRACE_MS, stuck, workerDied } from './errors.ts';
import { Mailbox } from './mailbox.ts';
import { type CauseToLeave, type FromWorker, type Start, type ToWorker, transferOfStart } from './protocol.ts';
import type { RemoteSession, SessionWorker } from './remote-session.ts';
import { WorkerState } from './worker-state.ts';

export interface Pool {
  readonly vigil: Vigil;
  /** Whether the pool's only work is one guest's, on that worker. A core is then likely to be free for the vigil. */
  isAlone(worker: PoolWorker): boolean;
  /** `unstarted` are the sessions that it never claimed, which another worker can have. */
  onDeath(worker: PoolWorker, unstarted: RemoteSession[]): void;
  /** `isClose` asks for a watch that notices a worker which does not answer within some milliseconds. */
  keepWatch(isClose: boolean): void;
  onEmpty(worker: PoolWorker): void;
  findRoom(session: RemoteSession, from: PoolWorker, cause: CauseToLeave): PoolWorker | undefined;
}

/** How long `dispose` waits for a worker that another guest holds. */
const STOP_MS = 50;

/** One worker thread, and the sessions on it, as the embedder's thread sees them. */
export class PoolWorker implements SessionWorker {
  readonly mailbox = new Mailbox();
  readonly #state = new WorkerState();
  readonly #thread: Thread;
  readonly #pool: Pool;
  readonly #sessions = new Map<number, { session: RemoteSession; ticket: number }>();
  readonly #active = new Set<RemoteSession>();
  /** With how long each has waited while the worker was held. */
  readonly #stopping = new Map<RemoteSession, number>();
  #onStarted: ((hasStarted: boolean) => void)[] | undefined = [];
  /** The worker keeps the last one that it was sent, until it is asked to collect. */
  #lastSnapshot: string | undefined;
  #reservations = 0;
  #watchedTurn = 0;
  #stalledMs = 0;
  #isDead = false;

  constructor(pool: Pool) {
    // First, so that a host that cannot compile it is left with no thread.
    const module = engineModule();
    this.#pool = pool;
    this.#thread = startThread(
      sandboxWorker(),
      (message: FromWorker) => this.#receive(message),
      (cause) => this.#die(cause),
    );
    this.#thread.keepHostAlive(false);
    this.post(['init', module, this.#state.buffer, this.mailbox.buffer]);
  }

  get size(): number {
    return this.#sessions.size;
  }

  /** How many guests have work under way. */
  get load(): number {
    return this.#active.size;
  }

  get hasStarted(): boolean {
    return this.#onStarted === undefined;
  }

  /** Whether it has not looked up from a turn since it was last watched. */
  get isStalled(): boolean {
    return this.#stalledMs > 0 && this.#state.turn?.number === this.#watchedTurn;
  }

  get isHeld(): boolean {
    return this.#sessions.size > 0 ? this.#state.wasHeld || this.isStalled : this.isStalled;
  }

  /** Whether a guest here should have it to itself. */
  get isTaken(): boolean {
    return this.#reservations > 0 || this.#state.anchored > 0;
  }

  post(message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.#thread.post(message, transfer);
    if (this.#pool.isAlone(this)) this.#pool.vigil.begin();
    if (message[0] !== 'message' || message[2][0] !== 'abandon') return;
    // Outside Node, a worker reads no message while a guest spins.
    const entry = this.#sessions.get(message[1]);
    if (entry !== undefined) this.#state.noteAborted(entry.ticket, message[2][1]);
  }

  add(session: RemoteSession): void {
    const start = session.start as Start;
    const ticket = this.#state.issue(session.id);
    this.#sessions.set(session.id, { session, ticket });
    this.#reservations += Number(session.needsOwnWorker);
    session.placeOn(this);
    const { saved } = start.config;
    const isKnown = saved !== undefined && saved.id === this.#lastSnapshot;
    const sent = isKnown ? { ...start, config: { ...start.config, saved: undefined } } : start;
    this.post(['start', session.id, ticket, sent, isKnown], transferOfStart(start));
    this.#lastSnapshot = saved?.id ?? this.#lastSnapshot;
    // Its heap has been handed over, and more messages may follow.
    if (start.moved !== undefined) session.start = undefined;
    this.update(session);
    if (this.#sessions.size > 1) this.#pool.keepWatch(this.#active.size > 1 || this.#state.turn !== undefined);
  }

  /** Only a worker with an active guest keeps the host's process alive. */
  update(session: RemoteSession): void {
    const wasActive = this.#active.size > 0;
    if (session.isActive && this.#sessions.has(session.id)) this.#active.add(session);
    else this.#active.delete(session);
    if (wasActive === this.#active.size > 0) return;
    this.#thread.keepHostAlive(!wasActive);
    if (!wasActive) this.#pool.keepWatch(false);
  }

  stop(session: RemoteSession): void {
    const { ticket } = this.#sessions.get(session.id) as { ticket: number };
    if (this.#state.takeBack(ticket, session.id)) {
      session.close();
      return;
    }
    this.#state.stop(ticket);
    this.#stopping.set(session, 0);
    this.post(['message', session.id, ['stop', session.keepsFiles]]);
    this.update(session);
    if (this.#state.turn !== undefined) this.#pool.keepWatch(true);
  }

  remove(session: RemoteSession): void {
    const entry = this.#sessions.get(session.id);
    if (entry === undefined) return;
    this.#state.stop(entry.ticket);
    this.#state.recycle(entry.ticket);
    this.#sessions.delete(session.id);
    this.#stopping.delete(session);
    this.#reservations -= Number(session.needsOwnWorker);
    this.update(session);
    if (this.#sessions.size === 0 && !this.#isDead) this.#pool.onEmpty(this);
  }

  /** A guest leaves only for a worker that is known to have started, so that it cannot be lost on the way. */
  findRoom(session: RemoteSession, cause: CauseToLeave, answer: (hasRoom: boolean) => void): void {
    const other = this.#pool.findRoom(session, this, cause);
    if (other === undefined || other.#onStarted === undefined) answer(other !== undefined);
    else other.#onStarted.push(answer);
  }

  collect(): void {
    this.#lastSnapshot = undefined;
    this.post(['collect']);
  }

  /** Takes back the sessions that the worker has not started yet. */
  reclaim(): RemoteSession[] {
    const unstarted = [...this.#sessions.values()].filter(
      ({ session, ticket }) => session.start !== undefined && this.#state.takeBack(ticket, session.id),
    );
    for (const { session } of unstarted) this.remove(session);
    return unstarted.map(({ session }) => session);
  }

  /** Notes whether the worker has moved on since it was last watched, `elapsedMs` ago. */
  watch(elapsedMs: number): void {
    const { turn } = this.#state;
    this.#stalledMs = turn?.number === this.#watchedTurn ? this.#stalledMs + elapsedMs : 0;
    this.#watchedTurn = turn?.number ?? 0;
    if (turn === undefined) return;
    for (const [session, waitedMs] of this.#stopping) {
      if (session.id === turn.session || !this.isHeld) continue;
      if (waitedMs < STOP_MS) this.#stopping.set(session, waitedMs + elapsedMs);
      else session.close();
    }
    // The engine always polls, so only the host's native code can get here. The worker's other guests outlast it.
    if (this.#stalledMs < Math.max(turn.allowedMs, 0) + GRACE_MS) return;
    this.#sessions.get(turn.session)?.session.close(stuck());
    if (this.#sessions.size === 0) this.terminate();
  }

  terminate(): void {
    this.#thread.terminate();
    this.#die(undefined);
  }

  #receive(message: FromWorker): void {
    this.#pool.vigil.end();
    if (message[0] === 0) this.#announceStart(true);
    else this.#sessions.get(message[0])?.session.onMessage(message);
  }

  #announceStart(hasStarted: boolean): void {
    const listeners = this.#onStarted ?? [];
    this.#onStarted = undefined;
    for (const listener of listeners) listener(hasStarted);
  }

  #die(cause: unknown): void {
    if (this.#isDead) return;
    this.#isDead = true;
    // A worker that never ran a turn could not start at all, and its replacement would fare no better.
    const unstarted = this.#state.hasRun ? this.reclaim() : [];
    for (const { session } of [...this.#sessions.values()]) session.close(workerDied(cause));
    this.#pool.onDeath(this, unstarted);
    this.#announceStart(false);
  }
}
