import { steadyTime } from '#platform/clock';
import type { Supervisor } from '../../core/budget.ts';
import { DISPOSED, Halt } from '../../core/errors.ts';
import { MB } from '../../core/limits.ts';
import type { Engines } from '../../guest/engines.ts';
import type { Guest } from '../../guest/guest.ts';
import { type Packed, priceOfPacked, unpack } from '../../values/packed.ts';
import { NO_REFERENCES } from '../../values/references.ts';
import { type EmbedderEnd, type FromGuest, PENDING, type ToGuest } from '../protocol.ts';
import { type AnySession, openSession } from '../sessions.ts';
import { flatten } from './errors.ts';
import { type Answer, AnswerKind, type Mailbox } from './mailbox.ts';
import type { Neighbours } from './neighbours.ts';
import {
  type CauseToLeave,
  type FromWorker,
  type Report,
  type Start,
  transferOf,
  transferOfStart,
} from './protocol.ts';
import type { WorkerState } from './worker-state.ts';

export interface WorkerContext {
  engines: Engines;
  neighbours: Neighbours;
  /** Both are missing where threads cannot share memory. */
  state: WorkerState | undefined;
  mailbox: Mailbox | undefined;
  post(message: FromWorker, transfer?: ArrayBuffer[]): void;
}

/** Reports are gathered into one message for each turn, or for each time this long within one. */
const REPORT_INTERVAL_MS = 5;
/** A guest that prints faster than the embedder reads waits for it after this many characters. */
const MOST_UNREAD = 4 * MB;
const USAGE_INTERVAL_MS = 10;
const REPORT_COST = 100;

/** A session on a worker, and its stand-in there for the `Connection`. */
export class WorkerSession implements EmbedderEnd, Supervisor {
  readonly references = undefined;
  readonly id: number;
  readonly session: AnySession;
  /** Messages that wait for its turn to end, or for `Neighbours` to let it run. */
  readonly backlog: ToGuest[] = [];
  readonly #context: WorkerContext;
  readonly #ticket: number;
  #mergesOutput: boolean;
  #reports: Report[] = [];
  #transfer: ArrayBuffer[] = [];
  /** Reports wait until then, or until the turn ends. */
  #reportsDueAt = 0;
  /** Undefined after a move, so that its first turn here is reported. */
  #reportedAlive: boolean | undefined;
  #usageDueAt: number;
  #takenBytes = 0;
  #unreadSize = 0;
  #isInTurn = false;
  #isGone = false;

  constructor(context: WorkerContext, id: number, ticket: number, { config, moved }: Start) {
    this.id = id;
    this.#context = context;
    this.#ticket = ticket;
    this.#usageDueAt = steadyTime() + USAGE_INTERVAL_MS;
    this.#reportedAlive = moved === undefined ? false : undefined;
    this.#mergesOutput = !config.has?.listener;
    this.session = openSession(context.engines, config, this, this, moved);
  }

  get isInTurn(): boolean {
    return this.#isInTurn;
  }

  deliver(message: ToGuest): void {
    if (message[0] === 'settle' && message[2]) this.#takenBytes += priceOfPacked(message[3] as Packed);
    else if (message[0] === 'call' && message[4]?.hasListener) this.#mergesOutput = false;
    this.session.receive(message);
  }

  askToLeave(cause: CauseToLeave): void {
    this.#report(['leave', cause]);
  }

  stay(): void {
    this.#report(['stay']);
  }

  leave(waitedMs: number): void {
    const [config, moved] = this.session.leave(waitedMs, this.backlog.length > 0);
    const start = { config, moved, messages: this.backlog.splice(0) };
    this.#transfer.push(...transferOfStart(start));
    this.#report(['left', start]);
    this.#goAway();
  }

  receive(message: FromGuest): void {
    if (message[0] === 'output') {
      this.#reportOutput(message);
      return;
    }
    if (message[0] === 'finish') this.#transfer.push(...transferOf(message[3]));
    if (message[0] === 'exit') for (const [, content] of message[4] ?? []) this.#transfer.push(content);
    if (message[0] === 'state') this.#transfer.push(...transferOf(message[2]));
    if (message[0] === 'refuse') this.#report(['refuse', message[1], flatten(message[2]), message[3]]);
    else if (message[0] === 'undo') this.#report(['undo', flatten(message[1]), message[2], message[3]]);
    else if (message[0] === 'restart') this.#report(['restart', flatten(message[1]), message[2], message[3]]);
    else if (message[0] === 'end')
      this.#report(['end', message[1] && flatten(message[1]), message[2], message[3], message[4]]);
    else this.#report(message);
    if (message[0] === 'release') this.#countUnread(REPORT_COST);
    if (message[0] === 'end') this.#goAway();
  }

  callFunction(owner: number, id: number, args: unknown, promise: number): unknown {
    const { mailbox } = this.#context;
    this.#transfer.push(...transferOf(args));
    // An odd number marks a function that is sure to return a promise.
    if (mailbox === undefined || id % 2 !== 0) {
      this.#reports.push(['invoke', owner, id, args as Packed, promise]);
      this.#flush(true);
      return PENDING;
    }
    const { kind, bytes, lastCall } = this.#wait(mailbox, (round) => [
      'invoke',
      owner,
      id,
      args as Packed,
      promise,
      round,
    ]);
    this.session.expectCall(lastCall);
    if (kind === AnswerKind.error) throw unpack(bytes, NO_REFERENCES);
    return kind === AnswerKind.promise ? PENDING : bytes;
  }

  mayTurn(): boolean {
    return this.#context.neighbours.admit(this);
  }

  onTurnStart(allowedMs: number): void {
    this.#isInTurn = true;
    this.#reportsDueAt = steadyTime() + REPORT_INTERVAL_MS;
    this.#context.neighbours.onTurnStart(this, allowedMs);
  }

  onTurnEnd(): void {
    this.#isInTurn = false;
    this.#context.neighbours.onTurnEnd(this);
    const isAlive = this.session.guest?.loop.isAlive === true;
    if (this.#reports.length > 0 || isAlive !== this.#reportedAlive || this.#takenBytes > MB / 16) this.#flush();
  }

  beforeBlocking(ms: number): void {
    if (this.#reports.length > 0) this.#flush();
    this.#context.neighbours.clearOut(this, ms);
  }

  poll(now: number): Halt | undefined {
    const { state, mailbox, neighbours } = this.#context;
    if (this.#reports.length > 0 && now > this.#reportsDueAt) this.#flush();
    // While the embedder's thread is busy with this guest's call, it has nothing for the others.
    if (now > neighbours.nextServiceAt && mailbox?.isInUse === false) neighbours.serveOthers(this);
    const aborted = mailbox?.isInUse === false && state?.takeAborted(this.#ticket);
    if (aborted) neighbours.deliver(this.id, ['abandon', aborted]);
    return state?.isStopped(this.#ticket, this.id) ? new Halt(DISPOSED, 'The sandbox has ended') : undefined;
  }

  #wait(mailbox: Mailbox, request: (round: number) => Report): Answer {
    const guest = this.session.guest as Guest;
    const ask = (round: number, isFirst: boolean) => {
      this.#reports.push(isFirst ? request(round) : ['nextPart', round]);
      this.#flush();
    };
    this.#unreadSize = 0;
    return mailbox.receive(ask, () => guest.checkTime());
  }

  #reportOutput(message: Extract<FromGuest, [type: 'output', ...unknown[]]>): void {
    const last = this.#reports.at(-1);
    const continues = this.#mergesOutput && last?.[0] === 'output' && last[2] === message[2] && last[3] === message[3];
    if (continues) last[4] += message[4];
    else this.#reports.push(message);
    this.#countUnread(message[4].length + (continues ? 0 : REPORT_COST));
  }

  /** For what a guest can report without end. */
  #countUnread(size: number): void {
    const { mailbox } = this.#context;
    this.#unreadSize += size;
    if (this.#unreadSize > MOST_UNREAD && mailbox !== undefined) this.#wait(mailbox, (round) => ['catchUp', round]);
  }

  #report(report: Report): void {
    this.#reports.push(report);
    if (!this.#isInTurn) this.#flush();
  }

  /** `willWait` says that the loop is about to be alive, which saves a message to say so. */
  #flush(willWait = false): void {
    if (this.#isGone && this.#reports.length === 0) return;
    const { guest } = this.session;
    // A session that has yet to restore its guest has that to do.
    this.#reportedAlive = willWait || (guest?.loop.isAlive ?? this.session.isDue);
    const heldBytes = guest === undefined ? 0 : guest.engine.reservedBytes + guest.budget.heldBytes;
    const now = steadyTime();
    const usage = now > this.#usageDueAt ? this.session.usage : undefined;
    if (usage !== undefined) this.#usageDueAt = now + USAGE_INTERVAL_MS;
    this.#context.post(
      [this.id, this.#reports, this.#reportedAlive, this.#takenBytes, heldBytes, usage],
      this.#transfer,
    );
    this.#reports = [];
    this.#transfer = [];
    this.#takenBytes = 0;
    this.#reportsDueAt = now + REPORT_INTERVAL_MS;
  }

  #goAway(): void {
    this.#isGone = true;
    this.backlog.length = 0;
    this.#context.neighbours.remove(this);
  }
}
