/**
 * Keeps the guests of one worker from holding each other up. A running guest cannot be set aside, so the others make
 * way. Its polls let the worker read its messages, and each neighbour that has something to do then either
 *
 * - moves to another worker, as a copy of its heap and some plain data; or
 * - if it is anchored here by a host resource, or no worker can take it soon, runs on top of the guest, whose clock stops.
 *
 * Real I/O needs the worker's own loop, which a poll cannot turn. So while a guest is anchored, those that can move do
 * so before they run at all.
 */
import { steadyTime } from '#platform/clock';
import { block, soon } from '#platform/scheduler';
import { MB } from '../../core/limits.ts';
import type { Guest } from '../../guest/guest.ts';
import { MOST_NESTED_GUESTS } from '../../platform/stack.ts';
import type { ToGuest } from '../protocol.ts';
import type { CauseToLeave } from './protocol.ts';
import type { WorkerSession } from './worker-session.ts';
import type { WorkerState } from './worker-state.ts';

/** A turn holds its worker once it has been seen running this many times, so far apart. One stall of the machine is not enough. */
const SIGHTINGS = 4;
const SIGHTING_INTERVAL_MS = 4;
const SERVICE_INTERVAL_MS = 1;
/** A guest that runs on top of another buries it if it spins. So a turn is first given this long to end by itself. */
const GRACE_MS = 48;
const ASK_AGAIN_MS = 250;
/** How long a guest that is about to block waits for the others to be gone. */
const CLEARING_MS = 2000;
/** A move for an anchored guest's sake is only a precaution, so it may take only a small part of the time. */
const SETTLE_MS_PER_MB = 200;

interface Standing {
  /** Its request to leave, until that is answered. */
  request: { at: number; cause: CauseToLeave } | undefined;
  /** When it may next ask to leave a worker that is held, and one that has an anchored guest. */
  asksAt: number;
  makesWayAt: number;
  /** How long its last turn here held the worker. It runs on top only of a turn that has taken longer. */
  lastTurnMs: number | undefined;
}

interface Turn {
  session: WorkerSession;
  sightings: number;
  /** How long it had run when it was last seen holding the worker. */
  seenMs: number;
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
    this.#standings.set(session, { request: undefined, asksAt: 0, makesWayAt, lastTurnMs: undefined });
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
    // These run none of the guest's code, so they need not wait for its turn to end.
    const isQuery = message[0] === 'abandon' || (message[0] === 'service' && message[2] === 'usage');
    if (message[0] === 'stop' || (isQuery && session.isInTurn && !session.backlog.some(([type]) => type === 'call'))) {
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
    const { at, cause } = standing.request as NonNullable<Standing['request']>;
    standing.request = undefined;
    // The other worker may have taken a while to start, and the session may have run since.
    const hasCause = cause === 'precaution' ? this.#anchored.size > 0 : this.#state?.wasHeld;
    if (isAllowed && hasCause && !session.isInTurn && session.session.canMove) {
      session.leave(steadyTime() - at);
      return;
    }
    if (isAllowed) session.stay();
    else {
      standing.asksAt = steadyTime() + ASK_AGAIN_MS;
      standing.makesWayAt = Math.max(standing.makesWayAt, standing.asksAt);
    }
    this.#resume(session);
  }

  /** Whether a session that has something to do may do it here and now. If not, it is resumed later or moved. */
  admit(session: WorkerSession): boolean {
    const depth = this.#turns.length;
    const standing = this.#standings.get(session);
    if (standing === undefined) return false;
    if (depth === 0 && this.#anchored.size === 0) return true;
    const mayAsk = steadyTime() > (depth > 0 ? standing.asksAt : standing.makesWayAt);
    const { lastTurnMs } = standing;
    const wasQuick = lastTurnMs === 0;
    if (mayAsk) this.#askToLeave(session, standing, depth === 0 ? 'precaution' : wasQuick ? 'held' : 'urgent');
    const hasWaited = depth > 0 && (this.#turns.at(-1) as Turn).seenMs > Math.max(GRACE_MS, lastTurnMs ?? 0);
    const fits = depth === 0 || (hasWaited && depth < MOST_NESTED_GUESTS && !session.isInTurn);
    if (fits && standing.request === undefined) return true;
    this.#waiting.add(session);
    return false;
  }

  onTurnStart(session: WorkerSession, allowedMs: number): void {
    this.#turns.push({ session, sightings: 0, seenMs: 0 });
    this.nextServiceAt = steadyTime() + SIGHTING_INTERVAL_MS;
    this.#state?.setTurn(session.id, allowedMs);
  }

  onTurnEnd(session: WorkerSession): void {
    const { seenMs } = this.#turns.pop() as Turn;
    const standing = this.#standings.get(session);
    this.nextServiceAt = Infinity;
    this.#state?.setTurn(0, 0);
    if (standing !== undefined) {
      standing.lastTurnMs = seenMs;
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
    this.nextServiceAt = steadyTime() + SIGHTING_INTERVAL_MS;
    if (++turn.sightings < SIGHTINGS) return;
    const { budget } = running.session.guest as Guest;
    turn.seenMs = budget.turnMs;
    this.#state?.noteHeld();
    this.nextServiceAt = Infinity;
    if (readMessages === undefined) return;
    budget.pause(() => {
      readMessages();
      for (const other of [...this.#standings.keys()])
        if (!other.isInTurn && (other.backlog.length > 0 || other.session.isDue)) this.#resume(other);
    });
    this.#lookUp();
  }

  /** The running guest is about to spend up to `ms` in native code, where it cannot poll. All that can move do so first. */
  clearOut(running: WorkerSession, ms: number): void {
    const readMessages = this.#readMessages;
    this.#state?.noteHeld(ms);
    if (readMessages === undefined) return;
    (running.session.guest as Guest).budget.pause(() => {
      const giveUpAt = steadyTime() + CLEARING_MS;
      const urged = new Set<WorkerSession>();
      for (readMessages(); steadyTime() < giveUpAt; readMessages()) {
        // One that has already asked for a lesser cause may be refused, and then asks again.
        for (const [other, standing] of this.#standings) {
          if (standing.request !== undefined || urged.has(other)) continue;
          urged.add(other);
          this.#askToLeave(other, standing, 'urgent');
        }
        if (![...this.#standings.values()].some(({ request }) => request !== undefined)) break;
        block(SERVICE_INTERVAL_MS);
        this.#state?.noteHeld(ms);
      }
    });
    this.#lookUp();
  }

  /** Tells the embedder's thread that the running turn is not stuck. */
  #lookUp(): void {
    const { session } = this.#turns.at(-1) as Turn;
    this.#state?.setTurn(session.id, (session.session.guest as Guest).budget.remainingMs);
    this.nextServiceAt = steadyTime() + SERVICE_INTERVAL_MS;
  }

  #askToLeave(session: WorkerSession, standing: Standing, cause: CauseToLeave): void {
    const canMove = this.#readMessages !== undefined && !session.isInTurn && session.session.canMove;
    if (!canMove || standing.request !== undefined) return;
    standing.request = { at: steadyTime(), cause };
    session.askToLeave(cause);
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
