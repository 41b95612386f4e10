/**
 * Keeps the guests of one worker from holding each other up. A running guest cannot be set aside, so the others make
 * way. Its polls let the worker read its messages, and each neighbour that has something to do then either
 *
 * - moves to another worker, as a copy of its heap and some plain data; or
 * - if it is anchored here by a host resource, or there is nowhere to go, runs on top of the guest, whose clock stops.
 *
 * Real I/O needs the worker's own loop, which a poll cannot turn. So while a guest is anchored, those that can move do
 * so before they run at all.
 */
import { steadyTime } from '#platform/clock';
import { soon } from '#platform/scheduler';
import { MB } from '../../core/limits.ts';
import type { Guest } from '../../guest/guest.ts';
import type { ToGuest } from '../protocol.ts';
import type { WorkerSession } from './worker-session.ts';
import type { WorkerState } from './worker-state.ts';

/** A turn this long holds its worker. */
const HOLD_MS = 15;
const SERVICE_INTERVAL_MS = 1;
/** A worker's stack has room for this many guests at their deepest. */
const MOST_NESTED = 3;
const ASK_AGAIN_MS = 250;
/** A move for an anchored guest's sake is only a precaution, so it may take only a small part of the time. */
const SETTLE_MS_PER_MB = 200;

interface Standing {
  isLeaving: boolean;
  /** When it may next ask to leave a worker that is held, and one that has an anchored guest. */
  asksAt: number;
  makesWayAt: number;
  /** Its last turn held the worker, so it would bury any guest that it ran on top of. */
  wasSlow: boolean;
}

interface Turn {
  session: WorkerSession;
  startedAt: number;
  allowedMs: number;
}

export class Neighbours {
  /** When the running guest's next poll should call `serveOthers`. */
  nextServiceAt = Infinity;
  readonly #state: WorkerState | undefined;
  /** Handles the messages that have arrived. Missing where only the thread's loop can, and then guests stay put. */
  readonly #readMessages: (() => void) | undefined;
  readonly #byId = new Map<number, WorkerSession>();
  readonly #standings = new Map<WorkerSession, Standing>();
  readonly #anchored = new Set<WorkerSession>();
  /** The innermost comes last. */
  readonly #turns: Turn[] = [];
  /** Those that were refused a turn. */
  readonly #waiting = new Set<WorkerSession>();
  #isResuming = false;

  constructor(state: WorkerState | undefined, readMessages: (() => void) | undefined) {
    this.#state = state;
    this.#readMessages = readMessages;
  }

  add(session: WorkerSession, messages: ToGuest[], movedBytes: number | undefined): void {
    const makesWayAt = movedBytes === undefined ? 0 : steadyTime() + (1 + movedBytes / MB) * SETTLE_MS_PER_MB;
    this.#byId.set(session.id, session);
    this.#standings.set(session, { isLeaving: false, asksAt: 0, makesWayAt, wasSlow: false });
    session.backlog.push(...messages);
    this.#resume(session);
  }

  remove(session: WorkerSession): void {
    this.#byId.delete(session.id);
    this.#standings.delete(session);
    this.#waiting.delete(session);
    this.#setAnchored(session, false);
  }

  deliver(id: number, message: ToGuest): void {
    const session = this.#byId.get(id);
    if (session === undefined) return;
    if (message[0] === 'stop') {
      session.deliver(message);
      return;
    }
    session.backlog.push(message);
    this.#resume(session);
  }

  onMayLeave(id: number, isAllowed: boolean): void {
    const session = this.#byId.get(id);
    const standing = session && this.#standings.get(session);
    if (session === undefined || standing === undefined) return;
    if (isAllowed) {
      session.leave();
      return;
    }
    standing.isLeaving = false;
    standing.asksAt = steadyTime() + ASK_AGAIN_MS;
    standing.makesWayAt = Math.max(standing.makesWayAt, standing.asksAt);
    this.#resume(session);
  }

  /** Whether a session that has something to do may do it here and now. If not, it is resumed later or moved. */
  admit(session: WorkerSession): boolean {
    const depth = this.#turns.length;
    const standing = this.#standings.get(session);
    if (standing === undefined || standing.isLeaving) return false;
    if (depth === 0 && this.#anchored.size === 0) return true;
    const isDue = steadyTime() > (depth > 0 ? standing.asksAt : standing.makesWayAt);
    if (isDue && !session.isInTurn && this.#readMessages !== undefined && session.session.canMove) {
      standing.isLeaving = true;
      session.askToLeave(depth > 0);
      return false;
    }
    if (depth === 0 || (depth < MOST_NESTED && !session.isInTurn && !standing.wasSlow)) return true;
    this.#waiting.add(session);
    return false;
  }

  onTurnStart(session: WorkerSession, allowedMs: number): void {
    const startedAt = steadyTime();
    this.#turns.push({ session, startedAt, allowedMs });
    this.nextServiceAt = startedAt + HOLD_MS;
    this.#state?.setTurn(session.id, allowedMs);
  }

  onTurnEnd(session: WorkerSession): void {
    const { startedAt } = this.#turns.pop() as Turn;
    const standing = this.#standings.get(session);
    this.nextServiceAt = Infinity;
    this.#state?.setTurn(0, 0);
    if (standing !== undefined) {
      standing.wasSlow = steadyTime() - startedAt > HOLD_MS;
      this.#setAnchored(session, !session.session.canMove);
    }
    if (this.#turns.length > 0 || this.#waiting.size === 0 || this.#isResuming) return;
    this.#isResuming = true;
    soon(() => {
      this.#isResuming = false;
      for (const waiting of [...this.#waiting]) this.#resume(waiting);
    });
  }

  /** From a poll of the guest that holds the worker. */
  serveOthers(running: WorkerSession): void {
    const readMessages = this.#readMessages;
    const turn = this.#turns.at(-1);
    if (turn?.session !== running) return;
    this.#state?.noteHeld();
    this.nextServiceAt = Infinity;
    if (readMessages === undefined) return;
    (running.session.guest as Guest).budget.pause(() => {
      readMessages();
      for (const other of [...this.#standings.keys()])
        if (!other.isInTurn && (other.backlog.length > 0 || other.session.isDue)) this.#resume(other);
    });
    this.#state?.setTurn(running.id, turn.allowedMs - (steadyTime() - turn.startedAt));
    this.nextServiceAt = steadyTime() + SERVICE_INTERVAL_MS;
  }

  #resume(session: WorkerSession): void {
    const { backlog } = session;
    const wasWaiting = this.#waiting.delete(session);
    while (backlog.length > 0 && this.admit(session)) session.deliver(backlog.shift() as ToGuest);
    // Otherwise its own loop sees to that.
    const isAsleep = wasWaiting || this.#turns.length > 0 || session.session.guest?.loop.wasRefused !== false;
    if (isAsleep && session.session.isDue && this.admit(session)) session.session.takeTurn();
  }

  #setAnchored(session: WorkerSession, isAnchored: boolean): void {
    if (isAnchored) this.#anchored.add(session);
    else this.#anchored.delete(session);
    if (this.#state !== undefined) this.#state.anchored = this.#anchored.size;
  }
}
