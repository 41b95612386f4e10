/**
 * A session's cells. Each starts from a checkpoint, which is kept until the embedder has accepted the outcome. If the guest
 * is halted meanwhile, or the embedder gives up on the cell, a new guest goes on from there.
 *
 * The checkpoint for the next cell is taken while the thread has nothing to do, and serves if no turn has run since.
 */
import { soon } from '#platform/scheduler';
import { isGuestRunning } from '../core/budget.ts';
import { CELL_UNDONE, type ErrorData } from '../core/errors.ts';
import type { Guest, MovingGuest } from '../guest/guest.ts';
import { type Checkpoint, reopenResources, takeCheckpoint } from './checkpoint.ts';
import type { HostCalls } from './host-calls.ts';
import type { OpenCalls } from './open-calls.ts';
import type { Crossing, EmbedderEnd } from './protocol.ts';
import { editAgain, editInMemory, lastFiles } from './services.ts';
import { Spares } from './spares.ts';
import type { SandboxStdio } from './stdio.ts';

/** A cell whose outcome has not been accepted, and all that going back from it takes. */
interface Attempt {
  id: number;
  /** It has `thrown` until its work has stopped. Only then does the embedder hear of the `error`. */
  phase: 'running' | 'thrown' | 'over';
  error?: Crossing;
  guest: MovingGuest;
  resources: Checkpoint['resources'];
  stdin: string | Uint8Array;
  /** The calls that the guest had work of, and the last of the host's promises that it knew. */
  remembered: number[];
  lastPromise: number;
  /** The embedder's functions up to this number must outlast it, so their releases wait here. */
  lastFunction: number;
  releases: Map<number, number>;
  /** The first number that the guest has given a function or a promise of its own since. */
  firstNumber: number;
  /** Whether the loop has had nothing but the cell's own work, so that it ends when the loop is idle. */
  isAlone: boolean;
  /** What the embedder has done to the files meanwhile, which is not the cell's to undo. */
  edits: unknown[][];
}

/** Plain data, which moves with the guest. */
export interface CellState {
  attempt?: Attempt | undefined;
  /** From going back until the first turn of the new guest. */
  undone?: Pick<Attempt, 'resources' | 'edits'> | undefined;
  /** The last that the guest has given a function or a promise of its own, in a cell that was undone or not. */
  lastNumber: number;
}

const UNDONE: ErrorData = {
  name: 'Error',
  message: 'This was under way when a cell failed and was undone',
  code: CELL_UNDONE,
};

const REFUSED: ErrorData = {
  name: 'AbortError',
  message: 'The cell that made this call has failed',
  code: 'ABORT_ERR',
};

const tell = (guest: Guest, ...step: unknown[]): unknown => guest.engine.callHook('message', ['cell', ...step]);

export class Cells {
  readonly #state: CellState;
  readonly #embedder: EmbedderEnd;
  readonly #hostCalls: HostCalls;
  readonly #stdio: SandboxStdio;
  #latest: Checkpoint | undefined;
  #isCurrent = false;
  #spares: Spares | undefined;
  #cancelRefresh: (() => void) | undefined;

  constructor(state: CellState, embedder: EmbedderEnd, hostCalls: HostCalls, stdio: SandboxStdio) {
    this.#state = state;
    this.#embedder = embedder;
    this.#hostCalls = hostCalls;
    this.#stdio = stdio;
  }

  /** The cell that can be undone, if any. */
  get attempt(): Readonly<Pick<Attempt, 'id' | 'phase' | 'error' | 'lastFunction' | 'firstNumber'>> | undefined {
    return this.#state.attempt;
  }

  get canMove(): boolean {
    return this.#spares === undefined;
  }

  /** Between two turns, the second of which starts the cell. */
  begin(guest: Guest, id: number, calls: OpenCalls, lastFunction: number): void {
    this.#release();
    const { image, files, resources } = this.#checkpointOf(guest);
    const { loop, launch } = guest;
    // A replay does not run a cell that was undone, so it could not tell which of them that had changed.
    this.#spares = guest.world.isRecorded ? undefined : Spares.of(guest.resources);
    this.#state.attempt = {
      id,
      phase: 'running',
      guest: { ...guest.standing(), image, files, launch: { ...launch }, queued: [] },
      resources,
      stdin: this.#stdio.input,
      remembered: [...calls.remembered],
      lastPromise: this.#hostCalls.lastPromise,
      lastFunction,
      releases: new Map(),
      firstNumber: Infinity,
      isAlone: !loop.isAlive && calls.open.size === 0,
      edits: [],
    };
  }

  onOtherCall(): void {
    if (this.#state.attempt !== undefined) this.#state.attempt.isAlone = false;
  }

  /** `args` are those of an operation of `sandbox.fs` that has succeeded. A journal goes back with all that is in it. */
  onFileUse(guest: Guest, args: unknown[]): void {
    const { attempt } = this.#state;
    const edit = attempt && !guest.world.isRecorded && editInMemory(guest, args);
    if (edit) attempt.edits.push(edit);
  }

  /** Only its first error counts. */
  onThrown(error: Crossing): void {
    const attempt = this.#state.attempt as Attempt;
    if (attempt.phase !== 'running') return;
    attempt.phase = 'thrown';
    attempt.error = error;
    this.#hostCalls.isHeld = true;
  }

  nextNumber(last: number): number {
    const state = this.#state;
    state.lastNumber = Math.max(state.lastNumber, last) + 1;
    if (state.attempt?.firstNumber === Infinity) state.attempt.firstNumber = state.lastNumber;
    return state.lastNumber;
  }

  /** Whether the release of one of the embedder's functions has to wait. */
  holdsBack(id: number, count: number): boolean {
    const { attempt } = this.#state;
    if (attempt === undefined || id > 0 || -id > attempt.lastFunction + 1) return false;
    attempt.releases.set(id, (attempt.releases.get(id) ?? 0) + count);
    return true;
  }

  /** At the end of a turn. If the cell's work is done, `finish` gets its exit code, or none if it has thrown. */
  afterTurn(guest: Guest, finish: (exitCode?: number) => void): void {
    const { attempt } = this.#state;
    const { loop } = guest;
    this.#isCurrent = false;
    if (attempt === undefined || attempt.phase === 'over') return;
    if (attempt.phase === 'thrown') {
      if (!this.#stopWork(guest, attempt.id)) return;
      finish();
    } else if (!loop.isAlive || (!attempt.isAlone && !loop.hasEvents && tell(guest, 'hasWork') !== true))
      finish(Number(tell(guest, 'end')) | 0);
    else return;
    attempt.phase = 'over';
  }

  accept(guest: Guest): void {
    this.#release();
    this.#cancelRefresh?.();
    this.#cancelRefresh = soon(() => {
      this.#cancelRefresh = undefined;
      // Work that is still going on would soon outdate it.
      if (!isGuestRunning() && !guest.loop.isAlive) guest.guard(() => this.#checkpointOf(guest));
    });
  }

  /** `ended` is the guest of the attempt. What it has spent stays spent. */
  undo(ended: Guest, calls: OpenCalls): MovingGuest {
    const { guest, resources, edits, stdin, remembered, lastPromise } = this.#state.attempt as Attempt;
    this.#state.attempt = undefined;
    this.#state.undone = { resources, edits };
    this.#stdio.rewind(stdin);
    this.#hostCalls.keepUpTo(lastPromise);
    for (const call of calls.rewind(remembered)) this.#embedder.receive(['forget', call]);
    const { written } = lastFiles(ended) ?? guest.files;
    return { ...guest, cpuMs: ended.budget.cpuMs, files: { ...guest.files, written } };
  }

  /** The first turn of a guest that has taken another's place. */
  resume(guest: Guest): void {
    const { undone } = this.#state;
    if (undone === undefined) return;
    this.#state.undone = undefined;
    this.#spares?.giveTo(guest);
    this.#spares = undefined;
    reopenResources(guest, undone.resources);
    for (const edit of undone.edits) editAgain(guest, edit);
    guest.resources.lostBelow = guest.resources.nextId;
    // The cell may have shown its random numbers to the world. A journal has seeds of its own.
    if (!guest.world.isRecorded) guest.seedRandom();
    const { promises } = this.#hostCalls;
    for (const { result } of promises.values()) if (result !== undefined) this.#hostCalls.queueResult(guest, result);
    tell(guest, 'resume', [...promises.keys()], UNDONE);
    this.#hostCalls.makeQueued(guest, this.#embedder);
  }

  /** The guest has ended. */
  dropCheckpoint(willUndo: boolean): void {
    if (!willUndo) this.#dropSpares();
    this.#cancelRefresh?.();
    this.#latest = undefined;
    this.#isCurrent = false;
  }

  #checkpointOf(guest: Guest): Checkpoint {
    this.#cancelRefresh?.();
    if (!this.#isCurrent) this.#latest = takeCheckpoint(guest, this.#latest);
    this.#isCurrent = true;
    return this.#latest as Checkpoint;
  }

  #release(): void {
    for (const [id, count] of this.#state.attempt?.releases ?? []) this.#embedder.receive(['release', id, count]);
    this.#state.attempt = undefined;
    this.#dropSpares();
  }

  #dropSpares(): void {
    this.#spares?.drop();
    this.#spares = undefined;
  }

  /** Returns whether it has all stopped. */
  #stopWork(guest: Guest, cell: number): boolean {
    const hostCalls = this.#hostCalls;
    const own = () => [...hostCalls.promises].flatMap(([promise, { owner }]) => (owner === cell ? promise : []));
    let refused: number[];
    let hasStopped: boolean;
    do {
      refused = own();
      for (const promise of refused) hostCalls.close(guest, promise);
      hasStopped = tell(guest, 'stop', refused, REFUSED) === true;
    } while (refused.length > 0 || (!hasStopped && own().length > 0));
    if (hasStopped) {
      hostCalls.isHeld = false;
      hostCalls.makeQueued(guest, this.#embedder);
    }
    // The loop has planned its next turn already.
    if (guest.loop.isAlive) guest.loop.wake();
    return hasStopped;
  }
}
