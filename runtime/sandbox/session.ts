import { steadyTime } from '#platform/clock';
import { later } from '#platform/scheduler';
import type { Embedder } from '../../builtins/env.ts';
import { Gauge } from '../../builtins/reclaimer.ts';
import { isGuestRunning, type Supervisor } from '../core/budget.ts';
import { asHalt, codedError, DISPOSED, disposed, Halt, thrownByHost } from '../core/errors.ts';
import { MB } from '../core/limits.ts';
import { Tracer, traced } from '../core/trace.ts';
import type { Engines } from '../guest/engines.ts';
import { Exit, Guest, type MovingGuest } from '../guest/guest.ts';
import { Warming } from '../guest/warming.ts';
import { takingTurns } from '../guest/workers.ts';
import { isPrimitive } from '../values/objects.ts';
import type { References } from '../values/references.ts';
import type { SavedFiles } from '../vfs/config.ts';
import { DEFAULT_CONFIG } from './defaults.ts';
import { reportingOnce } from './denials.ts';
import { HostCalls } from './host-calls.ts';
import { NetworkClient } from './network-hooks.ts';
import { type OpenCall, OpenCalls } from './open-calls.ts';
import {
  type Config,
  type Crossing,
  type EmbedderEnd,
  type GuestEnd,
  lastsUntilExit,
  NO_CALL,
  type ToGuest,
} from './protocol.ts';
import { takeSnapshot, useFileSystem } from './services.ts';
import { type Outlet, SandboxStdio } from './stdio.ts';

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
  leftovers: { files: SavedFiles; cpuMs: number } | undefined;
  isSingleUse: boolean;
}

/** A session on its way to another thread. */
export interface MovingSession {
  state: State;
  calls: Pick<OpenCalls, 'open' | 'remembered' | 'only' | 'untilExit'>;
  hostCalls: Pick<HostCalls, 'lastPromise' | 'promises'>;
  guest: MovingGuest | undefined;
}

const MOST_SPELLED_OUT = 8;
const MAX_TRACE_EVENTS = 100_000;
/** Below this much growth, what the embedder has dropped costs less than looking for it does. */
const FEWEST_CROWDING_BYTES = 32 * MB;
const ENDED = new Halt(DISPOSED, 'The sandbox has ended');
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
  readonly #tracer: Tracer | undefined;
  readonly #network: NetworkClient | undefined;
  readonly #growth = new Gauge();
  readonly #hostCalls = new HostCalls();
  #calls = new OpenCalls();
  /** A guest that has come from another thread is not restored until it is needed. */
  #arrived: MovingGuest | undefined;
  #guest: Guest | undefined;
  #hasFinishedCall = false;
  /** Output that no call owns is limited for each turn. */
  #unownedBytes = 0;
  #cancelAlarm: (() => void) | undefined;
  #ending: Error | undefined;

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
    this.#stdio = new SandboxStdio(config.stdin, () => this.#findOutlet());
    this.#state = moved?.state ?? {
      lastCall: 0,
      expectedCall: 0,
      attachments: undefined,
      early: undefined,
      leftovers: undefined,
      isSingleUse: false,
    };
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

  /** Whether all that it holds is plain data. */
  get canMove(): boolean {
    if (this.#guest === undefined) return this.#tracer === undefined || this.#state.lastCall === 0;
    return this.#guest.canMove && !this.#stdio.isMidCharacter && this.#network?.isIdle !== false;
  }

  /** Whether it has something to do that no message brings. */
  get isDue(): boolean {
    return this.#arrived !== undefined || this.#guest?.isDue === true;
  }

  /** Does that now. */
  takeTurn(): void {
    if (this.#arrived === undefined) this.#guest?.takeTurn();
    else this.#open()?.runTurn(() => {});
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
      this.#end(ENDED);
      return;
    }
    if (this.#arrived !== undefined) this.takeTurn();
    switch (message[0]) {
      case 'attach':
        this.#attach(message[1]);
        break;
      case 'call':
      case 'service':
        this.#request(message);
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
    return this.#hostCalls.call(this.#guest as Guest, this.#embedder, this.#owner(), id, args);
  }

  finish(id: number, succeeded: boolean, value: Crossing): void {
    const call = this.#calls.open.get(id);
    if (call === undefined) return;
    this.#embedder.receive(['finish', id, succeeded, value]);
    if (!succeeded || !lastsUntilExit(call.action)) this.#close(call);
  }

  reportUncaught(error: Crossing): boolean {
    const call = this.#state.isSingleUse ? this.#calls.untilExit[0] : this.#calls.open.get(this.#owner());
    if (call !== undefined) this.finish(call.id, false, error);
    return call !== undefined;
  }

  release(id: number, count: number): void {
    this.#embedder.receive(['release', id, count]);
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

  #findOutlet(): Outlet | undefined {
    const owner = this.#owner();
    const keeper = this.#calls.keeperFor(owner);
    const { has, limits } = this.#config;
    if (keeper === undefined && !has.listener) return undefined;
    return {
      roomBytes: keeper?.outputBytes ?? limits.outputMb * MB - this.#unownedBytes,
      write: (fd, text, bytes) => {
        if (keeper === undefined) this.#unownedBytes += bytes;
        else keeper.outputBytes -= bytes;
        if (text !== '') this.#embedder.receive(['output', owner, keeper?.id ?? NO_CALL, fd, text]);
      },
      overflow: () => (this.#guest as Guest).budget.exceed('outputMb'),
    };
  }

  #attach(attachments: Crossing): void {
    const { early = [] } = this.#state;
    this.#state.attachments = attachments;
    this.#state.early = undefined;
    for (const request of early) {
      if (request[2] !== 'function') this.receive(request);
      else this.#refuse(request[1], disposed());
    }
  }

  #request(request: Request): void {
    const state = this.#state;
    if (state.early !== undefined) return void state.early.push(request);
    // A guest's host function may be what called, and that engine's stack and clock are still in use.
    const mustWait = isGuestRunning();
    if (mustWait && request[2] !== 'function') {
      queueMicrotask(() => this.receive(request));
      return;
    }
    state.lastCall = Math.max(state.lastCall, request[1]);
    state.isSingleUse ||= request[2] === 'run';
    const isNew = this.#guest === undefined;
    const guest = this.#guest ?? this.#open();
    this.#noteAwaited();
    if (mustWait) {
      this.#add(request);
      guest?.loop.post(['message', request, 0]);
      return;
    }
    guest?.runTurn(() => {
      if (isNew) this.#start(guest);
      this.#add(request);
      this.#deliver(request);
    });
  }

  #add(request: Request): void {
    const { budget } = this.#guest as Guest;
    if (request[0] === 'call') this.#calls.add(request[1], request[2], budget.clock(), budget.limits);
    budget.callDeadline = this.#calls.deadline;
  }

  #close(call: OpenCall): void {
    this.#calls.close(call);
    this.#hasFinishedCall = true;
    (this.#guest as Guest).budget.callDeadline = this.#calls.deadline;
    if (call.action === 'run') this.#end(ENDED);
  }

  #refuse(id: number, error: unknown): void {
    const call = this.#calls.open.get(id);
    this.#embedder.receive(['refuse', id, error as Error]);
    this.#embedder.receive(['forget', id]);
    this.#calls.forget(id);
    if (call !== undefined) this.#close(call);
  }

  /** In a turn. Only a limit ends the guest: any other failure is that of the message's call or promise. */
  #deliver(message: ToGuest): void {
    const guest = this.#guest as Guest;
    if (message[0] === 'settle') {
      this.#hostCalls.onDelivered(guest, message[1]);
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

  #sendCall(guest: Guest, message: Extract<ToGuest, [type: 'call', ...unknown[]]>): void {
    const args = message[3];
    if (!areFewPrimitives(args)) return void guest.send(message, message[2]);
    // One by one they need no reader and no builder. `lib` sweeps after such a call by itself.
    guest.send(['callWith', message[1], message[2], ...args], message[2]);
    this.#hasFinishedCall = false;
  }

  #serve(guest: Guest, [, , service, args]: Extract<ToGuest, [type: 'service', ...unknown[]]>): unknown {
    if (service === 'fs') return useFileSystem(guest, args);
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
      guest.budget.callDeadline = this.#calls.deadline;
      this.#hostCalls.chargeAgain(guest);
      this.#noteAwaited();
      return guest;
    } catch (error) {
      this.#end(error as Error);
      return undefined;
    }
  }

  /** The snapshot, if this guest shares compiled code with the others that start from it. */
  get #warmable(): Config['saved'] {
    const { saved, launch, limits } = this.#config;
    const compilesAsUsual = !launch.flags.jitless && launch.flags['jit-stress'] === undefined;
    return saved && compilesAsUsual && Warming.suits(saved, limits.memoryMb) ? saved : undefined;
  }

  #newGuest(): Guest {
    const { launch, grants, limits, saved, files, mounts, has } = this.#config;
    const engines = this.#engines;
    const moved = this.#arrived;
    const { leftovers } = this.#state;
    if (saved !== undefined && saved.buildId !== engines.buildId)
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'The "snapshot" option comes from another build of minirt');
    const engine = traced(this.#tracer, 'boot', 'restore the heap image', () =>
      moved === undefined && this.#warmable ? engines.warming.restore(this.#warmable) : engines.restore(moved ?? saved),
    );
    const guest: Guest = new Guest(engine, {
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
      fileSystem: {
        kind: 'sandbox',
        files,
        mounts,
        saved: (moved ?? leftovers ?? saved)?.files,
        written: leftovers?.files.written,
        isResumed: moved !== undefined,
      },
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
    });
    if (moved === undefined) guest.budget.inherit(leftovers?.cpuMs ?? 0);
    this.#state.leftovers = undefined;
    return guest;
  }

  #start(guest: Guest): void {
    const { files, mounts, saved } = this.#config;
    const { attachments } = this.#state;
    this.#config.files = DEFAULT_CONFIG.files;
    this.#state.attachments = undefined;
    if (guest.budget.availableBytes < 0) guest.budget.exceed('memoryMb');
    try {
      // The file system is made on first use, but a wrong mount or too many files should fail now.
      if (Object.keys(files).length + Object.keys(mounts).length > 0) guest.fs.cwd();
      // The fresh image is a sandbox that has started already.
      if (saved === undefined && this.#tracer === undefined) guest.seedRandom();
      else traced(this.#tracer, 'boot', 'apply this start', () => guest.start('embedded'));
      if (attachments !== undefined) guest.send(['attach', attachments]);
    } catch (error) {
      if (asHalt(error)) throw error;
      this.#end(error as Error);
      guest.checkTime();
    }
  }

  #afterTurn(guest: Guest): void {
    if (this.#hasFinishedCall) guest.engine.callHook('message', ['sweep']);
    this.#hasFinishedCall = false;
    this.#unownedBytes = 0;
    const { usedBytes } = guest.engine;
    if (this.#growth.isHigh(usedBytes, guest.budget.availableBytes, FEWEST_CROWDING_BYTES)) {
      this.#growth.settle(usedBytes);
      this.#embedder.receive(['crowded']);
    }
    this.#setAlarm(guest);
  }

  /** A guest that is only waiting runs no code that could notice its deadline. */
  #setAlarm({ budget, loop }: Guest): void {
    if (budget.callDeadline === Infinity) this.#clearAlarm();
    else if (this.#cancelAlarm === undefined) {
      const ring = () => {
        this.#cancelAlarm = undefined;
        loop.wake();
      };
      this.#cancelAlarm = later(ring, budget.callDeadline - budget.clock() + 1, true);
    }
  }

  #clearAlarm(): void {
    this.#cancelAlarm?.();
    this.#cancelAlarm = undefined;
  }

  #onIdle(guest: Guest): void {
    if (this.#calls.untilExit.length === 0 || guest.ending !== undefined) return;
    const exitCode = guest.finishProcess();
    if (exitCode === undefined) return;
    if (!this.#state.isSingleUse) guest.send(['endFile']);
    this.#reportExit(exitCode);
  }

  #reportExit(exitCode: number): void {
    for (const call of this.#calls.untilExit) {
      this.#embedder.receive(['exit', call.id, exitCode]);
      this.#close(call);
    }
  }

  #end(reason: Error): void {
    if (this.#ending !== undefined) return;
    this.#ending = reason;
    if (this.#guest === undefined) this.#reportEnd();
    else this.#guest.end(reason instanceof Halt ? reason : new Halt(DISPOSED, reason.message));
  }

  #onEnd(guest: Guest, reason: Halt): void {
    const state = this.#state;
    const isRestartable =
      reason instanceof Exit && this.#calls.untilExit.length > 0 && !state.isSingleUse && this.#ending === undefined;
    if (isRestartable) state.leftovers = { files: guest.fs.save(), cpuMs: guest.budget.cpuMs };
    else this.#ending ??= reason;
    if (reason instanceof Exit) this.#reportExit(reason.exitCode);
    this.#clearAlarm();
    this.#guest = undefined;
    if (this.#warmable) this.#engines.warming.release(guest.engine, this.#warmable);
    else this.#engines.release(guest.engine, this.#config.saved);
    if (reason === MOVED) return;
    this.#calls = new OpenCalls();
    this.#hostCalls.promises.clear();
    state.early = [];
    if (isRestartable) this.#embedder.receive(['restart', reason, state.lastCall]);
    else this.#reportEnd();
  }

  #reportEnd(): void {
    this.#embedder.receive(['end', this.#ending === ENDED ? undefined : this.#ending, this.#state.lastCall]);
  }
}
