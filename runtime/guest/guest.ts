import { addonFunctions } from '../../builtins/addons.ts';
import type { Embedder, Env, Launch } from '../../builtins/env.ts';
import { bindings, ops } from '../../builtins/registry.ts';
import type { Thread } from '../../builtins/workers/thread.ts';
import type { CompileCache } from '../code/compile-cache.ts';
import type { Library } from '../code/library.ts';
import { Budget, occupyThread, type Supervisor } from '../core/budget.ts';
import type { Wire } from '../core/codecs.ts';
import { DEFAULT_INTERVAL_MS, type ProfileRecording } from '../core/cpu-profile.ts';
import { asHalt, codedError, Halt, unsupported } from '../core/errors.ts';
import { type Limits, MB } from '../core/limits.ts';
import { Loop, type LoopOwner, type LoopState } from '../core/loop.ts';
import type { Op } from '../core/op.ts';
import { ResourceTable } from '../core/resources.ts';
import { type Tracer, traced } from '../core/trace.ts';
import type { Usage } from '../core/usage.ts';
import { type Completion, REAL_WORLD, type World } from '../core/world.ts';
import { timeZoneOffset } from '../dates/time-zone.ts';
import type { Engine, EngineHost } from '../engine/engine.ts';
import type { OpenHop } from '../http/hop.ts';
import type { Grants } from '../policy/grants.ts';
import type { Lookup } from '../policy/network.ts';
import type { CtrlC } from '../process/ctrl-c.ts';
import type { Stdio } from '../process/stdio.ts';
import type { References } from '../values/references.ts';
import type { FileSystemConfig, SavedFiles } from '../vfs/config.ts';
import { FileSystem } from '../vfs/file-system.ts';
import { queueEvent, startRequest } from './requests.ts';

/** A guest between two turns, as plain data that can be posted to another thread. */
export interface SavedGuest {
  image: Uint8Array;
  loop: LoopState;
  files: SavedFiles;
  nextResourceId: number;
}

/** What else a guest needs to go on, as the same process, on another thread. */
export interface MovingGuest extends SavedGuest {
  launch: Launch;
  queued: Completion[];
  kept: Map<string, unknown>;
  cpuMs: number;
  clock: number;
  /** On the world's steady clock, which goes on meanwhile. */
  leftAt: number;
}

export interface GuestOptions {
  library: Library;
  compileCache?: CompileCache | undefined;
  launch: Launch;
  grants: Grants;
  lookup?: Lookup | undefined;
  fetch?: OpenHop | undefined;
  limits: Limits;
  stdio: Stdio;
  /** By default, an empty one in memory. */
  fileSystem?: FileSystemConfig | undefined;
  /** How much of the C stack the guest may use. The thread's own stack must be larger: see `platform/stack.ts`. */
  stackBytes: number;
  /** What the engine was restored from. Its files go in `fileSystem`. */
  saved?: SavedGuest | undefined;
  /** In place of `saved`, for a guest that is not to be started again. */
  moved?: MovingGuest | undefined;
  /** Where its usage is added to that of earlier processes. */
  tally?: Usage | undefined;
  world?: World | undefined;
  embedder?: Embedder | undefined;
  supervisor?: Supervisor | undefined;
  ctrlC?: CtrlC | undefined;
  tracer?: Tracer | undefined;
  openThread?(guest: Guest): Thread;
  /** For a worker on its main guest's thread. It has that guest's files and handles, and runs on its clocks. */
  carrier?: { guest: Guest; carry<T>(turn: () => T): T | undefined };
  /** Delivers, in the poll phase, what was posted to the loop as a `message`. By default, with `send`. */
  onMessage?(message: unknown[]): void;
  /** The loop has nothing left to wait for. By default the guest exits, as a process does. */
  onIdle?(): void;
  /** The last step of each turn that the guest survives. */
  afterTurn?(): void;
  /** The guest has ended and its resources are closed. An `Exit` is the only reason that is not a failure. */
  onEnd(reason: Halt): void;
}

export class Exit extends Halt {
  readonly exitCode: number;

  constructor(exitCode: number) {
    super('ERR_MINIRT_EXIT', `The guest exited with code ${exitCode}`);
    this.exitCode = exitCode;
  }
}

/** With no memory limit, a request this large fails with an exception, as it would in Node, and the guest goes on. */
const SURVIVABLE_ALLOCATION = 16 * MB;
const PHASE_NAMES = { timers: 'timers', immediates: 'check', closers: 'close' };

/** One running guest, like Node's `Environment`: an engine, a loop, and all that the host holds for them. */
export class Guest implements Env, EngineHost<Op<Env>>, LoopOwner {
  readonly engine: Engine;
  readonly library: Library;
  readonly compileCache: CompileCache | undefined;
  readonly launch: Launch;
  readonly grants: Grants;
  readonly lookup: Lookup | undefined;
  readonly fetch: OpenHop | undefined;
  readonly stdio: Stdio;
  readonly ctrlC: CtrlC | undefined;
  readonly tracer: Tracer | undefined;
  readonly world: World;
  readonly embedder: Embedder | undefined;
  readonly budget: Budget;
  readonly resources: ResourceTable;
  readonly loop: Loop;
  readonly #options: GuestOptions;
  readonly #states = new Map<unknown, unknown>();
  readonly #kept: Map<string, unknown>;
  readonly #isTimed: boolean;
  #ending: Halt | undefined;
  #fs: FileSystem | undefined;
  #thread: Thread | undefined;
  #hasEnded = false;
  #isInTurn = false;
  #depth = 0;

  /** `engine` is freshly booted or restored. */
  constructor(engine: Engine, options: GuestOptions) {
    const { limits, supervisor, moved, saved = moved, world = REAL_WORLD } = options;
    this.engine = engine;
    this.library = options.library;
    this.compileCache = options.compileCache;
    this.launch = options.launch;
    this.grants = options.grants;
    this.lookup = options.lookup;
    this.fetch = options.fetch;
    this.stdio = options.stdio;
    this.ctrlC = options.ctrlC;
    this.tracer = options.tracer;
    this.world = world;
    this.embedder = options.embedder;
    this.#options = options;
    this.#kept = moved?.kept ?? new Map();
    this.#isTimed = limits.timeMs < Infinity || limits.cpuMs < Infinity || supervisor !== undefined;
    this.budget = new Budget(limits, engine, (reason) => this.halt(reason), options.tally);
    this.budget.supervisor = supervisor;
    const loopState = moved ? { ...moved.loop, now: moved.loop.now + world.steadyTime() - moved.leftAt } : saved?.loop;
    this.loop = new Loop(this, loopState, moved?.queued);
    if (moved !== undefined) {
      this.budget.inherit(moved.cpuMs, moved.clock);
      for (const [, , heldBytes] of moved.queued) this.budget.refund(-heldBytes);
    }
    this.resources = new ResourceTable(
      limits.handles,
      () => this.#depth === 0 && this.loop.wake(),
      options.carrier?.guest.resources,
    );
    if (saved !== undefined) this.resources.nextId = saved.nextResourceId;
    engine.host = this;
    engine.linker.start(options.launch.flags, this.budget);
    engine.prepare(options.stackBytes);
  }

  get fs(): FileSystem {
    const { carrier, fileSystem = { kind: 'sandbox' } } = this.#options;
    this.#fs ??= new FileSystem(carrier?.guest.fs ?? fileSystem, this.launch.cwd, this);
    if (carrier !== undefined) this.#fs.followCwd(carrier.guest.fs.cwd());
    return this.#fs;
  }

  get thread(): Thread {
    this.#thread ??= this.#options.openThread?.(this);
    if (this.#thread === undefined) throw unsupported('A worker of this guest');
    return this.#thread;
  }

  get isWorker(): boolean {
    return this.#thread?.start !== undefined;
  }

  get ending(): Halt | undefined {
    return this.#ending;
  }

  get isInTurn(): boolean {
    return this.#isInTurn;
  }

  /** Whether, between turns, all that the host holds for it is plain data. */
  get canMove(): boolean {
    const isWatched = this.tracer !== undefined || this.engine.sampler !== undefined;
    return this.resources.size === 0 && this.loop.queued !== undefined && !isWatched;
  }

  /** Whether its loop has something to do, or a deadline to notice. */
  get isDue(): boolean {
    const { budget, loop } = this;
    return (
      loop.wasRefused || loop.waitedMs >= 0 || budget.clock() > budget.callDeadline || this.#thread?.isDue === true
    );
  }

  /** Does that now, without waiting for the host's loop. */
  takeTurn(): void {
    this.loop.turnNow();
    this.#thread?.runWorkers();
  }

  get references(): References | undefined {
    return this.embedder?.references;
  }

  get localReferences(): References {
    return addonFunctions(this);
  }

  get copiedBytes(): number {
    return this.engine.argumentPrice;
  }

  /**
   * Lets the guest run. If it has ended, or ends now, the result is undefined and `onEnd` says why. A turn inside another
   * is part of it. `waitedMs` is the longest that the cause of this one may have waited for it.
   */
  runTurn<T>(turn: () => T, waitedMs = Infinity): T | undefined {
    let result: T | undefined;
    if (this.#isInTurn || this.#ending !== undefined) {
      this.guard(() => {
        result = turn();
      });
      return result;
    }
    const { carrier } = this.#options;
    return carrier === undefined ? this.#runOwnTurn(turn, waitedMs) : carrier.carry(() => this.#runOwnTurn(turn, 0));
  }

  #runOwnTurn<T>(turn: () => T, waitedMs: number): T | undefined {
    let result: T | undefined;
    const { budget } = this;
    const { supervisor, carrier } = this.#options;
    budget.excuse(waitedMs);
    supervisor?.onTurnStart(budget.remainingMs);
    this.guard(() => {
      this.#isInTurn = true;
      if (carrier === undefined) budget.startTurn();
      try {
        this.engine.sampler?.onTurnStart();
        this.checkTime();
        this.tracer?.endAll();
        this.#thread?.onTurnStart();
        const value = turn();
        this.settle();
        this.engine.sampler?.onTurnEnd();
        result = value;
      } finally {
        if (carrier === undefined) budget.endTurn();
        this.#isInTurn = false;
      }
    });
    supervisor?.onTurnEnd();
    return result;
  }

  /** The last step of a turn. */
  settle(): void {
    this.loop.settle();
    if (this.#ending === undefined) this.#thread?.onTurnEnd();
    if (this.#ending === undefined) this.#options.afterTurn?.();
    if (!this.tracer?.followsCallbacks || !this.loop.isWaiting || this.#ending !== undefined) return;
    this.tracer.begin('wait', 'wait');
    this.engine.callHook('pending', [this.resources.keepingAlive]);
  }

  startProfile(intervalMs = DEFAULT_INTERVAL_MS): ProfileRecording {
    const { budget, engine, loop } = this;
    return engine.openSampler(budget, this.#isInTurn).start(intervalMs, budget.clock() - loop.now());
  }

  /** Gives the heap a random stream of its own. */
  seedRandom(): void {
    this.engine.seedRandom(this.world.randomWord(), this.world.randomWord());
  }

  /** Seeds the heap, and runs a module of `lib/internal/main`. Call it in a turn. */
  start(main: string): void {
    this.seedRandom();
    this.engine.callHook('start', [main, this.tracer?.followsCallbacks === true]);
  }

  /** Emits `beforeExit` and, unless that gave the loop more to do, `exit`. Returns the exit code if it got that far. */
  finishProcess(): number | undefined {
    const emit = (event: string) =>
      traced(this.tracer, 'callback', event, () => this.engine.callHook('idle', [event === 'exit', !this.tracer]));
    const exitCode = emit('beforeExit');
    return exitCode === undefined && this.loop.isAlive ? undefined : Number(exitCode ?? emit('exit')) | 0;
  }

  /** No guest code may be running, and the host may hold no resource for the guest. */
  save(isShared: boolean): SavedGuest {
    return {
      image: this.engine.save(isShared ? (size) => new SharedArrayBuffer(size) : undefined),
      loop: this.loop.state,
      files: this.fs.save(),
      nextResourceId: this.resources.nextId,
    };
  }

  /** The small parts of what another guest needs to go on from here. */
  standing(): Omit<MovingGuest, 'image' | 'files' | 'launch' | 'queued'> {
    const { budget, loop, resources, world } = this;
    return {
      loop: loop.state,
      nextResourceId: resources.nextId,
      kept: this.#kept.size === 0 ? new Map() : structuredClone(this.#kept),
      cpuMs: budget.cpuMs,
      clock: budget.clock(),
      leftAt: world.steadyTime(),
    };
  }

  /** Only if it `canMove`. It must not run here again. */
  leave(waitedMs: number, hasMessagesWaiting: boolean): MovingGuest {
    const { budget, loop } = this;
    budget.excuse(hasMessagesWaiting ? Infinity : loop.waitedMs);
    const standing = this.standing();
    const { image, files } = occupyThread(() => this.save(false));
    return {
      ...standing,
      image,
      files,
      clock: standing.clock - waitedMs,
      queued: loop.queued ?? [],
      launch: this.launch,
    };
  }

  /** Hands `lib/internal/embed/messages.js` a message, in a turn. */
  send(message: readonly unknown[], name = message[0], wire: Wire = 'crossing'): unknown {
    this.tracer?.begin('callback', `host: ${name}`);
    const result = this.engine.callHook('message', message, wire);
    this.tracer?.end();
    return result;
  }

  guard(callback: () => void): void {
    if (this.#ending !== undefined) return;
    this.#depth++;
    try {
      callback();
    } catch (error) {
      this.#ending ??=
        asHalt(error) ?? new Halt('ERR_MINIRT_ENGINE_FAILURE', `The runtime failed: ${error}`, { cause: error });
    }
    this.#depth--;
    if (this.#ending !== undefined) this.end(this.#ending);
  }

  /** Ends the guest from outside. If it is running, it ends as soon as control returns to it. */
  end(reason: Halt): void {
    this.#ending ??= reason;
    if (this.#depth > 0 || this.#hasEnded) return;
    this.#hasEnded = true;
    this.tracer?.endAll();
    this.engine.sampler?.close();
    this.loop.stop();
    this.resources.closeAll();
    this.#thread?.close();
    this.budget.close();
    this.#options.onEnd(this.#ending);
  }

  halt(reason: Halt): never {
    this.#ending ??= reason;
    throw this.#ending;
  }

  exit(code: number): never {
    return this.halt(new Exit(code));
  }

  state<T>(create: (env: Env) => T): T {
    let value = this.#states.get(create);
    if (value === undefined) {
      value = create(this);
      this.#states.set(create, value);
    }
    return value as T;
  }

  keep<T>(name: string, create: () => T): T {
    if (!this.#kept.has(name)) this.#kept.set(name, create());
    return this.#kept.get(name) as T;
  }

  openBinding(name: string): unknown {
    if (!Object.hasOwn(bindings, name)) throw codedError(Error, 'ERR_INVALID_MODULE', `No such binding: ${name}`);
    const entries = Object.entries(bindings[name as keyof typeof bindings]);
    return Object.fromEntries(entries.map(([key, op]) => [key, this.engine.newFunction(ops.indexOf(op))]));
  }

  emit(id: number, ...args: unknown[]): void {
    this.guard(() => queueEvent(this, id, args));
  }

  deliver(completion: Completion): void {
    const [kind, args, heldBytes] = completion;
    this.budget.refund(heldBytes);
    if (kind !== 'message') this.engine.callHook(kind, args);
    else if (this.#options.onMessage === undefined) this.send(args);
    else this.#options.onMessage(args);
  }

  mayTurn(): boolean {
    return this.#options.supervisor?.mayTurn() ?? true;
  }

  runPhase(phase: 'timers' | 'immediates' | 'closers'): void {
    this.tracer?.begin('phase', PHASE_NAMES[phase]);
    this.engine.callHook(phase, []);
    this.tracer?.end();
  }

  onIdle(): void {
    if (this.#options.onIdle !== undefined) {
      this.#options.onIdle();
      return;
    }
    const exitCode = this.finishProcess();
    if (exitCode !== undefined) this.exit(exitCode);
  }

  lookUp(id: number): Op<Env> {
    return ops[id] as Op<Env>;
  }

  invoke(op: Op<Env>, args: unknown[], request: number): unknown {
    try {
      if (request !== 0) return startRequest(this, op, args, request);
      if (op.run === undefined)
        throw codedError(TypeError, 'ERR_INVALID_STATE', 'This operation has no synchronous form');
      // A call of a host function has two, and spreading them takes as long as the rest of this.
      return args.length === 2 ? op.run(this, args[0], args[1]) : op.run(this, ...args);
    } finally {
      // Even if the op caught the halt, or failed on its own account, an ended guest must not go on.
      this.checkTime();
    }
  }

  checkTime(): void {
    if (this.#ending !== undefined) throw this.#ending;
    if (this.#isTimed || this.budget.calls !== undefined) this.budget.checkTime();
    this.#thread?.check();
  }

  checkCopy(price: number, packedBytes = 0): void {
    this.checkTime();
    this.budget.requireCopy(price, packedBytes);
  }

  interrupted(): boolean {
    this.checkTime();
    this.#thread?.onInterrupt();
    return this.engine.interrupts.isDue();
  }

  outOfMemory(size: number): void {
    if (this.budget.limits.memoryMb < Infinity || size < SURVIVABLE_ALLOCATION) this.budget.exceed('memoryMb');
  }

  timeZoneOffset(time: number, isLocal: boolean): number {
    return timeZoneOffset(this.launch.timeZone, time, isLocal);
  }

  now(): number {
    return this.world.now();
  }
}
