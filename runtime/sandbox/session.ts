import { steadyTime } from '#platform/clock';
import { soon } from '#platform/scheduler';
import type { Embedder } from '../../builtins/env.ts';
import { Gauge } from '../../builtins/reclaimer.ts';
import { isGuestRunning, type Supervisor } from '../core/budget.ts';
import { asHalt, CELL_UNDONE, DISPOSED, disposed, Halt, thrownByHost } from '../core/errors.ts';
import { limitReached, MB } from '../core/limits.ts';
import { Tracer } from '../core/trace.ts';
import { noUsage, type Usage, unbooked } from '../core/usage.ts';
import type { Engines } from '../guest/engines.ts';
import { Exit, Guest, type GuestOptions, type MovingGuest } from '../guest/guest.ts';
import { takingTurns } from '../guest/workers.ts';
import { isPrimitive } from '../values/objects.ts';
import type { References } from '../values/references.ts';
import type { SavedFiles } from '../vfs/config.ts';
import { originOf } from './call.ts';
import { CallProfiles } from './call-profiles.ts';
import { CallWatch } from './call-watch.ts';
import { type CellState, Cells } from './cells.ts';
import { type Collected, collect, startCollecting } from './collect.ts';
import { DEFAULT_CONFIG } from './defaults.ts';
import { reportingOnce } from './denials.ts';
import { HostCalls } from './host-calls.ts';
import { stackOfLimit } from './limit-stack.ts';
import { NetworkClient } from './network-hooks.ts';
import { type OpenCall, OpenCalls } from './open-calls.ts';
import { OutputRouter } from './output.ts';
import {
  type Config,
  type Crossing,
  callsFunction,
  type EmbedderEnd,
  type GuestEnd,
  type LastUsage,
  lastsUntilExit,
  NO_CALL,
  type ToGuest,
} from './protocol.ts';
import { lastFiles, takeSnapshot, useFileSystem } from './services.ts';
import { fileSystemOf, returnEngine, startProcess, takeEngine } from './starting.ts';
import { SandboxStdio } from './stdio.ts';

type CallRequest = Extract<ToGuest, [type: 'call', ...unknown[]]>;
type Request = Extract<ToGuest, [type: 'call' | 'service', ...unknown[]]>;

/** What a session knows apart from its guest, as plain data. */
interface State {
  /** The last to arrive. */
  lastCall: number;
  /** The embedder has made calls up to this one, so the loop must not end before they arrive. */
  expectedCall: number;
  attachments: Crossing;
  /** What has arrived between the exit of one process and the attachments of the next. */
  early: Request[] | undefined;
  /** What outlives a process that `runFile` saw exit, for the next one. */
  leftovers: SavedFiles | undefined;
  /** Of all its processes. */
  tally: Usage;
  isSingleUse: boolean;
  cells: CellState;
}

/** A session on its way to another thread. */
export interface MovingSession {
  state: State;
  calls: Partial<OpenCalls>;
  hostCalls: Partial<HostCalls>;
  guest: MovingGuest | undefined;
}

const MOST_SPELLED_OUT = 8;
const MAX_TRACE_EVENTS = 100_000;
/** Below this much growth, what the embedder has dropped costs less than looking for it does. */
const FEWEST_CROWDING_BYTES = 32 * MB;
const ENDED = new Halt(DISPOSED, 'The sandbox has ended');
const ABANDONED = new Halt(CELL_UNDONE, 'This call was under way when a cell was aborted and undone');
const MOVED = new Halt(DISPOSED, 'The guest has moved to another thread');

const areFewPrimitives = (args: Crossing): args is unknown[] =>
  Array.isArray(args) && args.length <= MOST_SPELLED_OUT && args.every(isPrimitive);

/** The guest's end of a sandbox, on whichever thread the guest runs. It serves the calls of one `Connection`. */
export class Session implements GuestEnd, Embedder {
  readonly #engines: Engines;
  readonly #config: Config;
  readonly #embedder: EmbedderEnd;
  readonly #supervisor: Supervisor | undefined;
  readonly #state: State;
  readonly #stdio: SandboxStdio;
  readonly #output: OutputRouter;
  readonly #tracer: Tracer | undefined;
  readonly #network: NetworkClient | undefined;
  readonly #profiles: CallProfiles;
  readonly #growth = new Gauge();
  readonly #hostCalls = new HostCalls();
  readonly #cells: Cells;
  #calls = new OpenCalls();
  /** A guest that has come from another thread, or from before a cell, is not restored until it is needed. */
  #arrived: MovingGuest | undefined;
  #guest: Guest | undefined;
  /** There is one for each guest. */
  #watch!: CallWatch;
  #hasFinishedCall = false;
  #ending: Error | undefined;
  #keepsFiles = true;

  constructor(
    engines: Engines,
    changes: Partial<Config>,
    embedder: EmbedderEnd,
    supervisor?: Supervisor,
    moved?: MovingSession,
  ) {
    const config = { ...DEFAULT_CONFIG, ...changes };
    this.#engines = engines;
    this.#config = config;
    this.#embedder = embedder;
    this.#supervisor = supervisor;
    this.#profiles = new CallProfiles(embedder);
    this.#hostCalls.takesHandles = !embedder.limitsCalls;
    this.#stdio = new SandboxStdio(config.stdin, () => this.#output.outletFor(this.#owner(), this.#calls));
    this.#output = new OutputRouter(config, embedder, (keeper) =>
      keeper === undefined ? this.#guest?.budget.exceed('outputMb') : this.#watch.overflow(keeper),
    );
    this.#state = moved?.state ?? {
      lastCall: 0,
      expectedCall: 0,
      attachments: undefined,
      early: undefined,
      leftovers: undefined,
      tally: noUsage(),
      isSingleUse: false,
      cells: { lastNumber: 0 },
    };
    this.#cells = new Cells(this.#state.cells, embedder, this.#hostCalls, this.#stdio);
    if (moved !== undefined) {
      Object.assign(this.#calls, moved.calls);
      Object.assign(this.#hostCalls, moved.hostCalls);
      this.#arrived = moved.guest;
    }
    if (config.has.fetch || config.has.lookup) {
      this.#network = new NetworkClient(
        (message) => embedder.receive(message),
        () => this.#owner(),
      );
    }
    if (config.has.trace) {
      const settings = { origin: steadyTime(), followsCallbacks: true, maxEvents: MAX_TRACE_EVENTS };
      this.#tracer = new Tracer({ onEnd: (event) => embedder.receive(['trace', event]) }, settings);
    }
  }

  get references(): References | undefined {
    return this.#embedder.references;
  }

  get guest(): Guest | undefined {
    return this.#guest;
  }

  get usage(): Usage {
    return this.#guest?.budget.measure() ?? this.#state.tally;
  }

  /** Of an open call that is about to get its result. */
  usageOf(id: number): Usage {
    return this.#account(this.#calls.open.get(id) as OpenCall);
  }

  /** Of a call that is open. */
  remainingMsOf(id: number): number {
    return (this.#calls.open.get(id) as OpenCall).deadline - (this.#guest as Guest).budget.clock();
  }

  /** The host's promises that the guest has yet to hear of. One that is taken out as a cell is undone fails there. */
  get awaited(): HostCalls['promises'] {
    return this.#hostCalls.promises;
  }

  /** Whether all that it holds is plain data. */
  get canMove(): boolean {
    if (!this.#cells.canMove) return false;
    if (this.#guest === undefined) return this.#tracer === undefined || this.#state.lastCall === 0;
    return this.#guest.canMove && !this.#stdio.isMidCharacter && this.#network?.isIdle !== false;
  }

  /** Whether it has something to do that no message brings. */
  get isDue(): boolean {
    return this.#arrived !== undefined || (this.#guest !== undefined && (this.#guest.isDue || this.#watch.isDue));
  }

  /** Does that now. */
  takeTurn(): void {
    if (this.#arrived === undefined) this.#guest?.takeTurn();
    else this.#open()?.runTurn(() => this.#cells.resume(this.#guest as Guest));
  }

  /** Ends it here, and gives what another thread needs to go on with it. It has been kept waiting for `waitedMs`. */
  leave(waitedMs: number, hasMessagesWaiting: boolean): [Config, MovingSession] {
    const guest = this.#arrived ?? this.#guest?.leave(waitedMs, hasMessagesWaiting);
    this.#guest?.end(MOVED);
    return [
      { ...this.#config, stdin: this.#stdio.input },
      { state: this.#state, calls: { ...this.#calls }, hostCalls: { ...this.#hostCalls }, guest },
    ];
  }

  expectCall(call: number): void {
    this.#state.expectedCall = call;
    this.#noteAwaited();
  }

  receive(message: ToGuest): void {
    if (this.#ending !== undefined) return;
    if (message[0] === 'stop') {
      this.#keepsFiles = message[1] === true;
      this.#end(ENDED);
      return;
    }
    if (message[0] === 'service' && message[2] === 'usage') {
      this.#embedder.receive(['served', message[1], { ...this.usage }]);
      return;
    }
    if (this.#arrived !== undefined && !isGuestRunning()) this.takeTurn();
    // Inline, another guest's host function may be what sent it.
    else if (this.#arrived !== undefined) return void queueMicrotask(() => this.receive(message));
    if (this.#ending !== undefined) return;
    switch (message[0]) {
      case 'attach':
        this.#attach(message[1]);
        break;
      case 'call':
      case 'service':
        this.#request(message);
        break;
      case 'abandon':
        this.#abandon(message[1]);
        break;
      case 'accept':
        this.#accept(message[1]);
        break;
      case 'settle':
        if (this.#guest !== undefined) this.#hostCalls.queueResult(this.#guest, message);
        break;
      case 'network':
        this.#network?.settle(message[1], message[2], message[3]);
        break;
      case 'release':
        // It waits its turn behind any result that still names the function.
        this.#guest?.loop.post(['message', message, 0]);
        break;
    }
  }

  callFunction(id: number, args: Crossing): unknown {
    this.#guest?.engine.sampler?.onHostFunction(id);
    return this.#hostCalls.call(this.#guest as Guest, this.#embedder, this.#owner(), id, args);
  }

  finish(id: number, succeeded: boolean, value: Crossing): void {
    const call = this.#calls.open.get(id);
    if (call === undefined) {
      if (this.#calls.abandoned.has(id)) this.#embedder.receive(['finish', id, succeeded, value]);
      return;
    }
    if (!succeeded && id === this.#cells.attempt?.id) {
      // As that of a process, its output ends here.
      Object.assign(call, { outputBytes: 0, cutStreams: 1 | 2 });
      this.#cells.onThrown(value);
      return;
    }
    const isOver = !succeeded || !lastsUntilExit(call.action);
    const usage = isOver && (call.terms || !succeeded) ? this.#account(call) : undefined;
    const overrun = call.terms?.failsAlone && this.#watch.overrunOf(call);
    // The value goes all the same, so that the embedder can let go of the functions in it.
    if (overrun) this.#embedder.receive(['refuse', id, overrun, usage]);
    this.#embedder.receive(['finish', id, succeeded, value, usage]);
    if (isOver) this.#close(call);
  }

  reportUncaught(error: Crossing): boolean {
    const { isSingleUse } = this.#state;
    const owner = isSingleUse ? this.#calls.untilExit[0]?.id : this.#owner() || this.#cells.attempt?.id;
    const call = this.#calls.open.get(owner ?? NO_CALL);
    if (call !== undefined) this.finish(call.id, false, error);
    return call !== undefined;
  }

  release(id: number, count: number): void {
    if (!this.#cells.holdsBack(id, count)) this.#embedder.receive(['release', id, count]);
  }

  nextNumber(last: number): number {
    return this.#cells.nextNumber(last);
  }

  forget(call: number): void {
    if (this.#calls.forget(call)) this.#embedder.receive(['forget', call]);
  }

  /** The call that caused what the guest is doing. The guest could lie, but only among its own calls. */
  #owner(): number {
    const { remembered, only, untilExit } = this.#calls;
    const { isSingleUse } = this.#state;
    // The timers of a snapshot are the one kind of work that a lone call did not cause.
    if (only !== NO_CALL && (isSingleUse || !this.#config.saved?.hasTimers)) return only;
    const call = this.#guest?.isInTurn ? this.#guest.engine.callHook('owner', []) : undefined;
    if (remembered.has(call as number)) return call as number;
    return isSingleUse ? (untilExit[0]?.id ?? NO_CALL) : NO_CALL;
  }

  #attach(attachments: Crossing): void {
    const { early = [] } = this.#state;
    this.#state.attachments = attachments;
    this.#state.early = undefined;
    for (const request of early) {
      if (!callsFunction(request[2])) this.receive(request);
      else this.#refuse(request[1], disposed());
    }
  }

  #request(request: Request): void {
    const state = this.#state;
    if (state.early !== undefined) return void state.early.push(request);
    // A guest's host function may be what called, and that engine's stack and clock are still in use.
    const mustWait = isGuestRunning();
    if (mustWait && !callsFunction(request[2])) {
      queueMicrotask(() => this.receive(request));
      return;
    }
    state.lastCall = Math.max(state.lastCall, request[1]);
    state.isSingleUse ||= request[2] === 'run';
    const isNew = this.#guest === undefined;
    const guest = this.#guest ?? this.#open();
    this.#noteAwaited();
    if (request[2] === 'cell' && guest !== undefined) return void this.#beginCell(guest, request, isNew);
    if (request[0] === 'call') this.#cells.onOtherCall();
    if (mustWait) {
      this.#add(request, false);
      guest?.loop.post(['message', request, 0]);
      return;
    }
    guest?.runTurn(() => {
      if (isNew) this.#start(guest);
      this.#add(request, true);
      this.#deliver(request);
    });
  }

  #beginCell(guest: Guest, request: CallRequest, isNew: boolean): void {
    if (isNew) guest.runTurn(() => this.#start(guest));
    // A call that waits in the loop's queue would be in no copy of the heap.
    if (guest.loop.hasCompletions && this.#calls.open.size > 0) guest.takeTurn();
    guest.guard(() => this.#cells.begin(guest, request[1], this.#calls, request[4]?.lastFunction ?? Infinity));
    guest.runTurn(() => {
      this.#add(request, true);
      this.#deliver(request);
    });
  }

  #accept(id: number): void {
    // The embedder has failed it for a reason of its own, such as a value that it could not take.
    if (this.#calls.open.has(id)) this.#abandon(id);
    else if (this.#guest !== undefined && (this.#cells.attempt?.id ?? id) === id) this.#cells.accept(this.#guest);
  }

  #add(request: Request, runsNow: boolean): void {
    if (request[0] !== 'call') return;
    this.#watch.open(request[1], request[2], request[4], runsNow);
    if (request[4]?.profile ?? this.#config.profile) this.#profiles.start(this.#guest as Guest, request[1]);
  }

  /** For the message that ends a call. Its profile goes ahead of that. */
  #account(call: OpenCall): Usage {
    this.#profiles.report(call.id);
    return this.#watch.usageOf(call);
  }

  #close(call: OpenCall): void {
    this.#watch.close(call);
    this.#profiles.drop(call.id);
    this.#hasFinishedCall = true;
    if (call.action === 'run') this.#end(ENDED);
  }

  #abandon(id: number): void {
    if (id === this.#cells.attempt?.id) return void this.#guest?.end(ABANDONED);
    // It has yet to be begun, as it came while another guest was running.
    if (id > this.#state.lastCall && isGuestRunning()) return void queueMicrotask(() => this.receive(['abandon', id]));
    const call = this.#calls.open.get(id);
    if (call === undefined) return;
    this.#watch.abandon(call, disposed());
    // Its alarm may be all that keeps the host's process alive.
    this.#guest?.loop.wake();
  }

  #failAlone(call: OpenCall, error: Error): void {
    this.#embedder.receive(['refuse', call.id, error, this.#account(call)]);
    this.#close(call);
  }

  #refuse(id: number, error: unknown): void {
    const call = this.#calls.open.get(id);
    this.#embedder.receive(['refuse', id, error as Error]);
    this.#embedder.receive(['forget', id]);
    this.#calls.forget(id);
    if (call !== undefined) this.#close(call);
    if (id === this.#cells.attempt?.id) this.#cells.onThrown(undefined);
  }

  /** In a turn. Only a limit ends the guest: any other failure is that of the message's call or promise. */
  #deliver(message: ToGuest): void {
    const guest = this.#guest as Guest;
    if (message[0] === 'settle') {
      if (!this.#hostCalls.close(guest, message[1])) return;
      this.#hostCalls.makeQueued(guest, this.#embedder);
      this.#noteAwaited();
    }
    try {
      if (message[0] === 'call') this.#sendCall(guest, message);
      else if (message[0] !== 'service') guest.send(message);
      else this.#embedder.receive(['served', message[1], this.#serve(guest, message)]);
    } catch (error) {
      if (asHalt(error)) throw error;
      if (message[0] === 'call' || message[0] === 'service') this.#refuse(message[1], error);
      else if (message[0] === 'settle' && message[2]) guest.send(['settle', message[1], false, thrownByHost(error)]);
      else throw error;
    }
  }

  #sendCall(guest: Guest, message: CallRequest): void {
    const folder = message[2] === 'run' ? this.#config.collect : message[4]?.collect;
    if (folder !== undefined)
      (this.#calls.open.get(message[1]) as OpenCall).collecting = startCollecting(guest, folder);
    const args = message[3];
    if (!areFewPrimitives(args)) return void guest.send(message, message[2]);
    // One by one they need no reader and no builder. `lib` sweeps after such a call by itself.
    guest.send(['callWith', message[1], message[2], ...args], message[2]);
    this.#hasFinishedCall = false;
  }

  #serve(guest: Guest, [, , service, args]: Extract<ToGuest, [type: 'service', ...unknown[]]>): unknown {
    if (service === 'fs') {
      const result = unbooked(guest.budget.tally, () => useFileSystem(guest, args));
      this.#cells.onFileUse(guest, args);
      return result;
    }
    if (service === 'snapshot') return takeSnapshot(guest, this.#calls.open.size > 0, this.#engines.buildId);
    return undefined;
  }

  #noteAwaited(): void {
    const { expectedCall, lastCall } = this.#state;
    const { promises } = this.#hostCalls;
    if (this.#guest !== undefined) this.#guest.loop.awaitsMessage = promises.size > 0 || expectedCall > lastCall;
  }

  /** Makes the guest, or ends the session if that cannot be done. */
  #open(): Guest | undefined {
    try {
      const guest = this.#newGuest();
      this.#guest = guest;
      this.#arrived = undefined;
      this.#growth.settle(guest.engine.usedBytes);
      this.#watch = new CallWatch(guest, this.#calls, (call, error) => this.#failAlone(call, error));
      this.#hostCalls.chargeAgain(guest);
      this.#noteAwaited();
      return guest;
    } catch (error) {
      this.#end(error as Error);
      return undefined;
    }
  }

  #newGuest(): Guest {
    const { launch, grants, limits, saved, has } = this.#config;
    const engines = this.#engines;
    const moved = this.#arrived;
    const { leftovers, tally } = this.#state;
    const engine = takeEngine(engines, this.#config, moved, this.#tracer);
    const options: GuestOptions = {
      library: engines.library,
      launch: moved?.launch ?? { ...launch },
      grants: has.denials
        ? { ...grants, onRefusal: reportingOnce((denial) => this.#embedder.receive(['denied', this.#owner(), denial])) }
        : grants,
      fetch: has.fetch ? this.#network?.fetch : undefined,
      lookup: has.lookup ? this.#network?.lookup : undefined,
      limits,
      tracer: this.#tracer,
      stdio: this.#stdio,
      fileSystem: fileSystemOf(this.#config, moved, leftovers),
      tally,
      stackBytes: engines.stackBytes,
      saved: moved ? undefined : saved,
      moved,
      openThread: (main) => takingTurns(main, engines),
      embedder: this,
      supervisor: this.#supervisor,
      onMessage: (message) => this.#deliver(message as ToGuest),
      onIdle: () => this.#onIdle(guest),
      afterTurn: () => this.#afterTurn(guest),
      onEnd: (reason) => this.#onEnd(guest, reason),
    };
    const guest: Guest = this.#embedder.createGuest?.(engine, options) ?? new Guest(engine, options);
    if (moved === undefined) guest.budget.inherit(tally.cpuMs);
    this.#state.leftovers = undefined;
    return guest;
  }

  #start(guest: Guest): void {
    const { attachments } = this.#state;
    this.#state.attachments = undefined;
    try {
      startProcess(guest, this.#config, attachments);
    } catch (error) {
      if (asHalt(error)) throw error;
      this.#end(error as Error);
      guest.checkTime();
    }
  }

  #afterTurn(guest: Guest): void {
    this.#cells.afterTurn(guest, this.#finishCell);
    this.#noteAwaited();
    if (this.#hasFinishedCall) guest.engine.callHook('message', ['sweep']);
    this.#hasFinishedCall = false;
    this.#output.afterTurn();
    const { usedBytes } = guest.engine;
    if (this.#growth.isHigh(usedBytes, guest.budget.availableBytes, FEWEST_CROWDING_BYTES)) {
      this.#growth.settle(usedBytes);
      this.#embedder.receive(['crowded']);
    }
    this.#watch.afterTurn();
  }

  #onIdle(guest: Guest): void {
    const isProcess = ({ action }: OpenCall) => action !== 'cell';
    if (!this.#calls.untilExit.some(isProcess) || guest.ending !== undefined) return;
    const exitCode = guest.finishProcess();
    if (exitCode === undefined) return;
    if (!this.#state.isSingleUse) guest.send(['endFile']);
    for (const call of this.#calls.untilExit.filter(isProcess)) this.#reportExit(guest, call, exitCode);
  }

  readonly #finishCell = (exitCode?: number): void => {
    const { attempt } = this.#cells;
    const call = this.#calls.open.get(attempt?.id ?? NO_CALL);
    if (call === undefined) return;
    if (exitCode !== undefined) return void this.#reportExit(this.#guest as Guest, call, exitCode);
    this.#embedder.receive(['finish', call.id, false, attempt?.error, this.#account(call)]);
    this.#close(call);
  };

  #reportExit(guest: Guest, call: OpenCall, exitCode: number): void {
    let files: Collected | undefined;
    try {
      files = call.collecting && collect(guest, call.collecting);
    } catch (error) {
      if (guest.isInTurn && asHalt(error)) throw error;
      // A guest that has exited gives its exit as the reason for whatever limit it passes.
      const failure =
        error instanceof Exit
          ? limitReached(this.#config.limits, guest.budget.remainingMs > 0 ? 'memoryMb' : 'timeMs')
          : error;
      this.#failAlone(call, failure as Error);
      return;
    }
    this.#embedder.receive(['exit', call.id, exitCode, this.#account(call), files]);
    this.#close(call);
  }

  #end(reason: Error): void {
    if (this.#ending !== undefined) return;
    this.#ending = reason;
    if (this.#guest === undefined) this.#reportEnd({ total: this.usage, calls: [] });
    else this.#guest.end(reason instanceof Halt ? reason : new Halt(DISPOSED, reason.message));
  }

  #onEnd(guest: Guest, reason: Halt): void {
    const state = this.#state;
    const { attempt } = this.#cells;
    const undoes =
      attempt !== undefined &&
      (attempt.phase !== 'over' || reason === ABANDONED) &&
      reason !== MOVED &&
      this.#ending === undefined;
    const isRestartable =
      !undoes &&
      reason instanceof Exit &&
      this.#calls.untilExit.length > 0 &&
      !state.isSingleUse &&
      this.#ending === undefined;
    if (isRestartable) state.leftovers = guest.fs.save();
    else if (!undoes) this.#ending ??= reason;
    if (originOf(reason) === 'limit') reason.stack = stackOfLimit(guest, reason);
    if (undoes && attempt.phase === 'thrown') this.#finishCell();
    if (reason instanceof Exit)
      for (const call of this.#calls.untilExit) this.#reportExit(guest, call, reason.exitCode);
    this.#cells.dropCheckpoint(undoes);
    this.#watch.clearAlarm();
    const calls: LastUsage['calls'] = [];
    for (const call of this.#calls.open.values()) {
      // One from before the cell is in the copy of the heap, and goes on.
      if (undoes && call.id < attempt.id && !lastsUntilExit(call.action)) continue;
      calls.push([call.id, this.#account(call)]);
      if (undoes) this.#calls.close(call);
    }
    const usage = { total: { ...state.tally }, calls };
    this.#guest = undefined;
    returnEngine(this.#engines, this.#config, guest.engine);
    if (reason === MOVED) return;
    if (undoes) return void this.#undo(guest, reason, usage);
    state.cells.attempt = undefined;
    if (isRestartable) this.#calls = new OpenCalls();
    this.#hostCalls.keepUpTo(0);
    state.early = [];
    if (isRestartable) this.#embedder.receive(['restart', reason, state.lastCall, usage]);
    else this.#reportEnd(usage, guest);
  }

  #undo(ended: Guest, reason: Halt, usage: LastUsage): void {
    const { id: cell, firstNumber, lastFunction } = this.#cells.attempt as NonNullable<Cells['attempt']>;
    this.#arrived = this.#cells.undo(ended, this.#calls);
    const isQuiet = this.#hostCalls.promises.size === 0;
    this.#embedder.receive([
      'undo',
      reason,
      usage,
      { cell, firstNumber, lastFunction: isQuiet ? lastFunction : undefined },
    ]);
    soon(() => this.#arrived && this.#ending === undefined && (this.#supervisor?.mayTurn() ?? true) && this.takeTurn());
  }

  #reportEnd(usage: LastUsage, guest?: Guest): void {
    const { isSingleUse, lastCall, leftovers } = this.#state;
    const files =
      isSingleUse || !this.#keepsFiles ? undefined : (lastFiles(guest) ?? this.#arrived?.files ?? leftovers);
    this.#embedder.receive(['end', this.#ending === ENDED ? undefined : this.#ending, lastCall, usage, files]);
  }
}
