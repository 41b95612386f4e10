import { steadyTime } from '#platform/clock';
import { type Bridge, createBridge, type Outcome } from '../../builtins/bridge.ts';
import { isGuestRunning, type Supervisor } from '../core/budget.ts';
import { setOwn } from '../core/clone.ts';
import { asHalt, codedError, disposed, Halt } from '../core/errors.ts';
import { Tracer, traced } from '../core/trace.ts';
import type { Engines } from '../guest/engines.ts';
import { Exit, Guest } from '../guest/guest.ts';
import type { SavedFiles, Written } from '../vfs/config.ts';
import type { Attachments, Backend, BackendListeners, Config, Method, SavedGuest, SnapshotResult } from './backend.ts';
import { CapturedStdio } from './captured-stdio.ts';
import { useFileSystem } from './file-access.ts';
import type { ProcessResult } from './types.ts';

export interface LocalListeners extends BackendListeners {
  supervisor?: Supervisor;
  /** The guest's loop has nothing left to wait for. */
  onIdle?(): void;
}

const MAX_TRACE_EVENTS = 100_000;

const tracerFor = ({ onOutput }: BackendListeners): Tracer =>
  new Tracer(
    { onEnd: (event) => onOutput?.('trace', event) },
    { origin: steadyTime(), followsCallbacks: true, maxEvents: MAX_TRACE_EVENTS },
  );

const busy = (what: string): Error =>
  codedError(Error, 'ERR_MINIRT_SNAPSHOT_BUSY', `A snapshot cannot be taken while the guest has ${what}`);

/** A sandbox on the current thread. A worker thread serves its sandboxes with this class too. */
export class LocalSandbox implements Backend {
  readonly #thread: Engines;
  readonly #config: Config;
  readonly #attachments: Attachments;
  readonly #listeners: LocalListeners;
  readonly #stdio: CapturedStdio;
  readonly #tracer: Tracer | undefined;
  /** The calls of `run` and `runFile`, which last until the loop is idle. */
  readonly #awaitingExit = new Set<number>();
  #env: Guest | undefined;
  /** What outlives a process that `runFile` saw exit, for the next one. */
  #leftovers: { files: SavedFiles; written: Written | undefined; cpuMs: number } | undefined;
  #isSingleUse = false;
  #ending: Error | undefined;

  constructor(thread: Engines, config: Config, attachments: Attachments, listeners: LocalListeners) {
    this.#thread = thread;
    this.#config = config;
    this.#attachments = attachments;
    this.#listeners = listeners;
    this.#tracer = config.isTraced ? tracerFor(listeners) : undefined;
    this.#stdio = new CapturedStdio(config.stdin, config.limits.outputMb, listeners.onOutput, () =>
      (this.#env as Guest).budget.exceed('outputMb'),
    );
  }

  get isAlive(): boolean {
    return this.#env?.loop.isAlive === true;
  }

  get ending(): Error | undefined {
    return this.#ending;
  }

  /** Throws if the guest must end. For a host function that keeps it waiting. */
  checkTime(): void {
    this.#env?.checkTime();
  }

  /** Keeps the guest's loop alive until the returned function is called. */
  hold(): () => void {
    const post = this.#env?.loop.beginRequest();
    return () => post?.(() => {});
  }

  async invoke(method: Method, args: unknown[]): Promise<unknown> {
    // Another guest's host function may be what called, and its engine's stack and clock are still in use.
    if (isGuestRunning()) await undefined;
    if (this.#ending !== undefined) throw disposed(this.#ending);
    if (method === 'run') this.#isSingleUse = true;
    const env = this.#env ?? this.#start();
    const bridge = env.state(createBridge);
    switch (method) {
      case 'ready':
        return undefined;
      case 'run':
        return this.#run(bridge, args);
      case 'runFile':
        return bridge.promise((outcome) => this.#untilExit(bridge, 'runFile', args, outcome, () => {}));
      case 'fs':
        return this.#outsideGuest(env, () => useFileSystem(env, args));
      case 'snapshot':
        return this.#snapshot(env, bridge);
      default:
        return bridge.promise((outcome) => bridge.request(method, args, outcome));
    }
  }

  async stop(reason: Error): Promise<void> {
    if (this.#ending !== undefined) return;
    this.#ending = reason;
    if (this.#env === undefined) this.#listeners.onEnd();
    else this.#env.end(new Halt('ERR_MINIRT_DISPOSED', reason.message));
  }

  #start(): Guest {
    try {
      const env = this.#newGuest();
      const bridge = env.state(createBridge);
      const { globals, modules, savedFunctions = [] } = this.#attachments;
      bridge.functions.restore(this.#config.saved?.lastFunctionId ?? 0, savedFunctions);
      bridge.observer = {
        onCall: (isOnly) => isOnly && this.#stdio.clear(),
        onFailure: (error) => this.#withOutput(error),
      };
      const { files, mounts } = this.#config;
      this.#outsideGuest(env, () => {
        // The file system is made on first use, but a wrong mount or too many files should fail now.
        if (Object.keys(files).length + Object.keys(mounts).length > 0) env.fs.cwd();
        traced(this.#tracer, 'boot', 'apply this start', () => env.start('embedded'));
        if (globals !== undefined || modules !== undefined) bridge.send('attach', [0, globals, modules]);
      });
      return env;
    } catch (error) {
      this.stop(error as Error);
      throw error;
    }
  }

  #newGuest(): Guest {
    const { launch, grants, limits, saved, files, mounts } = this.#config;
    if (saved !== undefined && saved.buildId !== this.#thread.buildId) {
      throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', 'The "snapshot" option comes from another build of minirt');
    }
    const engine = traced(this.#tracer, 'boot', 'restore the heap image', () => this.#thread.restore(saved?.image));
    const leftovers = this.#leftovers;
    const env = new Guest(engine, {
      library: this.#thread.library,
      launch: { ...launch },
      grants,
      fetch: this.#attachments.fetch,
      lookup: this.#attachments.lookup,
      limits,
      tracer: this.#tracer,
      stdio: this.#stdio,
      fileSystem: {
        kind: 'sandbox',
        files: leftovers ? {} : files,
        mounts,
        saved: leftovers?.files ?? saved?.files,
        written: leftovers?.written,
      },
      stackBytes: this.#thread.stackBytes,
      saved,
      supervisor: this.#listeners.supervisor,
      onIdle: () => this.#onIdle(env),
      onEnd: (reason) => this.#onEnd(env, reason),
    });
    env.budget.inherit(leftovers?.cpuMs ?? 0);
    this.#env = env;
    return env;
  }

  /** Runs `work` on the guest's clock and account, and throws what it throws. Only a limit ends the guest. */
  #outsideGuest<T>(env: Guest, work: () => T): T {
    let outcome: { value: T } | { error: unknown } | undefined;
    env.runTurn(() => {
      if (env.budget.availableBytes < 0) env.budget.exceed('memoryMb');
      try {
        outcome = { value: work() };
      } catch (error) {
        if (asHalt(error)) throw error;
        outcome = { error };
      }
    });
    if (outcome === undefined) throw this.#withOutput(this.#ending ?? env.ending);
    if ('error' in outcome) throw outcome.error;
    return outcome.value;
  }

  #run(bridge: Bridge, args: unknown[]): Promise<unknown> {
    let result: unknown;
    return bridge.promise((outcome) => {
      const onExit: Outcome = (succeeded, exit) => {
        if (!succeeded) this.stop(exit as Error);
        outcome(succeeded, succeeded ? { value: result, ...(exit as ProcessResult) } : exit);
      };
      this.#untilExit(bridge, 'run', args, onExit, (value) => {
        result = value;
      });
    });
  }

  /** Sends a request, and reports once the process has exited or the request has failed. */
  #untilExit(
    bridge: Bridge,
    action: string,
    args: unknown[],
    onExit: Outcome,
    onValue: (value: unknown) => void,
  ): void {
    const id = bridge.open((succeeded, value) => {
      this.#awaitingExit.delete(id);
      onExit(succeeded, value);
    });
    this.#awaitingExit.add(id);
    bridge.request(action, args, (succeeded, value) => (succeeded ? onValue(value) : bridge.finish(id, false, value)));
  }

  #reportExit(bridge: Bridge, exitCode: number): void {
    const { stdout, stderr } = this.#stdio;
    for (const id of [...this.#awaitingExit]) bridge.finish(id, true, { stdout, stderr, exitCode });
  }

  #onIdle(env: Guest): void {
    if (this.#awaitingExit.size > 0) {
      const exitCode = env.finishProcess();
      if (exitCode === undefined) return;
      const bridge = env.state(createBridge);
      if (!this.#isSingleUse) bridge.send('endFile', [0]);
      this.#reportExit(bridge, exitCode);
      if (this.#isSingleUse) this.stop(disposed());
    }
    this.#listeners.onIdle?.();
  }

  #onEnd(env: Guest, reason: Halt): void {
    const bridge = env.state(createBridge);
    const isRestartable =
      reason instanceof Exit && this.#awaitingExit.size > 0 && !this.#isSingleUse && this.#ending === undefined;
    if (isRestartable) this.#leftovers = { files: env.fs.save(), written: env.fs.written, cpuMs: env.budget.cpuMs };
    else this.#ending ??= reason;
    if (reason instanceof Exit) this.#reportExit(bridge, reason.exitCode);
    bridge.failAll(this.#ending ?? reason);
    this.#env = undefined;
    this.#thread.release(env.engine);
    if (isRestartable) this.#listeners.onIdle?.();
    else this.#listeners.onEnd();
  }

  #withOutput(error: unknown): unknown {
    for (const stream of ['stdout', 'stderr'] as const) {
      // Not enumerable, or printing the error would print megabytes.
      if (Object.isExtensible(error)) setOwn(error as object, stream, this.#stdio[stream], false);
    }
    return error;
  }

  #snapshot(env: Guest, bridge: Bridge): SnapshotResult {
    return this.#outsideGuest(env, () => {
      if (bridge.hasCalls) throw busy('a call under way');
      // The first collection closes what the guest has abandoned, and the second frees what that lets go of.
      env.engine.collectGarbage();
      bridge.send('drain', [0]);
      env.engine.collectGarbage();
      if (env.loop.hasPendingWork) throw busy('I/O or a host call under way');
      if (env.resources.size > 0) throw busy('a file, socket, hash or other host resource open');
      const saved: SavedGuest = {
        buildId: this.#thread.buildId,
        ...env.save(),
        lastFunctionId: bridge.functions.lastId,
      };
      return [saved, bridge.functions.save()];
    });
  }
}
