import { type AsyncContext, currentContext } from '#platform/async-context';
import { later } from '#platform/scheduler';
import { type CpuProfile, nameHostFunctions } from '../core/cpu-profile.ts';
import { codedError, disposed, type ErrorData, isThenable, thrownByHost } from '../core/errors.ts';
import type { FunctionTable } from '../core/function-table.ts';
import { limitReached, MB } from '../core/limits.ts';
import type { Usage } from '../core/usage.ts';
import { Offered } from '../values/instances.ts';
import { type AnyFunction, tagOf, toBuffer } from '../values/objects.ts';
import { unpack } from '../values/packed.ts';
import { Call, copyOf, originOf, withDetails } from './call.ts';
import type { Collected } from './collect.ts';
import { Excerpts } from './excerpts.ts';
import { Functions, type FunctionsOwner } from './functions.ts';
import { ignore, type Period } from './live/ports.ts';
import { NetworkHooks } from './network-hooks.ts';
import { detailOf, isPause } from './pause.ts';
import {
  type CallTerms,
  type Config,
  type EmbedderEnd,
  type FromGuest,
  type GuestAction,
  type GuestEnd,
  type LastUsage,
  lastsUntilExit,
  type NetworkRequest,
  NO_CALL,
  PENDING,
  type SavedSandbox,
  type Service,
  type Undone,
} from './protocol.ts';
import type { Remains } from './remains.ts';
import type { Attachments, SnapshotData } from './snapshots.ts';
import type { CallOptions, CellOptions, SandboxError, SandboxOptions } from './types.ts';

/** An error is dear to make, so an ordinary end has none until a call needs it. */
interface Ending {
  reason: Error | undefined;
  origin: SandboxError['origin'];
}

/** How long an aborted call waits to hear its usage from a guest that is busy. */
const ABANDON_MS = 50;

const MOST_KEPT = 16;

const NO_CELL: Period = { cell: NO_CALL, isUndone: false };

const isError = (value: unknown): boolean => value instanceof Error || tagOf(value as object) === 'Error';
const asError = (thrown: unknown): Error =>
  thrown instanceof Error ? thrown : new Error(thrownByHost(thrown).message);

export const aborted = (signal: AbortSignal): Error =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });

/** The embedder's end of a sandbox, wherever its guest runs: the calls into it, and the callbacks that it causes. */
export class Connection implements EmbedderEnd, FunctionsOwner {
  readonly #guest: GuestEnd;
  readonly #options: Pick<SandboxOptions, 'onStdout' | 'onStderr' | 'onTrace' | 'onDenied' | 'signal'>;
  readonly #attachments: Attachments | undefined;
  readonly #snapshot: SnapshotData | undefined;
  readonly #network: NetworkHooks | undefined;
  readonly #config: Pick<Config, 'limits' | 'has' | 'mounts'> & { cwd: string };
  readonly #errorFields: readonly string[] | undefined;
  #excerpts: Excerpts | undefined;
  /** Of the latest cell, and of the one before, which may yet be undone if it was aborted. */
  #period: Period = NO_CELL;
  #formerPeriod = NO_CELL;
  readonly #isDurable: boolean;
  /** For callbacks that no call caused. */
  readonly #context: AsyncContext = currentContext();
  readonly #calls = new Map<number, Call>();
  #functions: Functions;
  #openCalls = 0;
  #lastCall: number;
  /** The call that is being made at this moment, whose context is therefore the present one. */
  #calling: number | undefined;
  #ending: Ending | undefined;
  #hasEnded = false;
  #lastUsage: Usage | undefined;
  #remains: Remains | undefined;
  #isDisposed = false;
  #ended: Promise<void> | undefined;
  #onEnded: () => void = ignore;

  constructor(options: SandboxOptions, config: Config, open: (connection: Connection) => GuestEnd) {
    const { globals, modules, onStdout, onStderr, onTrace, onDenied, signal } = options;
    this.#options = { onStdout, onStderr, onTrace, onDenied, signal };
    this.#attachments = globals === undefined && modules === undefined ? undefined : new Offered(globals, modules);
    this.#snapshot = options.snapshot as SnapshotData | undefined;
    this.#network = config.has.fetch || config.has.lookup ? new NetworkHooks(options) : undefined;
    this.#config = { limits: config.limits, has: config.has, mounts: config.mounts, cwd: config.launch.cwd };
    this.#errorFields = options.errorFields && [...options.errorFields];
    this.#isDurable = config.durable !== undefined;
    this.#lastCall = this.#snapshot?.lastCall ?? 0;
    this.#functions = new Functions(this, this.#attachments, this.#snapshot);
    this.#guest = open(this);
    if (this.#attachments !== undefined) this.#guest.receive(['attach', this.#attachments]);
    signal?.addEventListener('abort', this);
  }

  get references(): FunctionTable {
    return this.#functions.table;
  }

  /** Whether the embedder is waiting to hear from the guest. */
  get isWaiting(): boolean {
    return this.#openCalls > 0 || this.#ending !== undefined;
  }

  /** Resolves once the sandbox has ended, and all that the guest had open is closed. */
  get ended(): Promise<void> {
    this.#ended ??= new Promise((resolve) => {
      this.#onEnded = resolve;
      if (this.#hasEnded) resolve();
    });
    return this.#ended;
  }

  /** How many calls the snapshot that it started from has had. */
  get inheritedCalls(): number {
    return this.#snapshot?.lastCall ?? 0;
  }

  /** Why the sandbox has ended. */
  get reason(): Error {
    const { reason, origin } = this.#ending as Ending;
    return withDetails(reason ? copyOf(reason) : disposed(), origin, { usage: this.#lastUsage });
  }

  call(action: GuestAction, args: unknown[]): Promise<unknown> {
    return this.#begin('call', action, args);
  }

  /** A call with limits, a signal and listeners of its own. It gives a `RunResult`. */
  callWithTerms(action: GuestAction, args: unknown[], options: CellOptions, failsAlone: boolean): Promise<unknown> {
    const { limits } = this.#config;
    const { timeMs = limits.timeMs, cpuMs = Infinity, outputMb = limits.outputMb } = options.limits ?? {};
    const { signal, onStdout, onStderr } = options;
    const terms: CallTerms = { timeMs, cpuMs, outputMb, hasListener: (onStdout ?? onStderr) !== undefined, failsAlone };
    terms.profile = options.profile;
    const begin = () => this.#begin('call', action, args, terms, { signal, onStdout, onStderr } as CallOptions);
    if (action !== 'cell') return begin();
    terms.collect = options.collect;
    terms.lastFunction = this.references.lastId;
    const cell = this.#lastCall + 1;
    this.#formerPeriod = this.#period;
    this.#period = { cell, isUndone: false };
    return begin().finally(() => this.#ending === undefined && this.#guest.receive(['accept', cell]));
  }

  /** For a limit that is noticed on this thread. It ends the sandbox, unless a cell can fail for it. */
  exceed(reason: Error): void {
    const { cell } = this.#period;
    if (this.#calls.get(cell)?.isOpen) this.#abandon(cell, reason);
    else this.stop(reason, 'limit');
  }

  /** What the guest gets for something that a host function threw. */
  errorDataOf(thrown: unknown): ErrorData {
    return thrownByHost(thrown, this.#errorFields);
  }

  /** Goes on with the call that has paused in the state. An `Error` among the answers is a failure. */
  async resume(answers: Record<string, unknown>): Promise<unknown> {
    try {
      for (const [id, answer] of Object.entries(answers)) {
        const hasFailed = isError(answer);
        this.#guest.receive(['answer', id, !hasFailed, hasFailed ? this.errorDataOf(answer) : answer]);
      }
    } catch (error) {
      this.dispose();
      throw withDetails(asError(error), 'host');
    }
    return this.call('run', []);
  }

  /** The guest's number for a function that it handed out. */
  idOf(guestFunction: AnyFunction): number {
    const id = this.references.idOfStub(guestFunction);
    if (id !== undefined) return id;
    const message = 'The "guestFunction" argument must be a function that this sandbox\'s running process handed out';
    throw codedError(TypeError, 'ERR_INVALID_ARG_VALUE', message);
  }

  async usage(): Promise<Usage> {
    const usage = await this.service('usage', []).catch(() => this.ended);
    return (usage as Usage | undefined) ?? { ...(this.#lastUsage as Usage) };
  }

  service(service: Service, args: unknown[]): Promise<unknown> {
    return this.#begin('service', service, args);
  }

  /** Calls under way reject with `reason`. Resolves once all that the guest had open is closed. */
  stop(reason?: Error, origin: SandboxError['origin'] = 'host'): Promise<void> {
    if (this.#ending === undefined) {
      this.#ending = { reason, origin };
      this.#guest.receive(['stop', !this.#isDisposed]);
    }
    return this.ended;
  }

  dispose(): Promise<void> {
    this.#isDisposed = true;
    this.#remains = undefined;
    return this.stop();
  }

  /** The files of a sandbox that has ended or is about to, until it is disposed of. */
  async remains(): Promise<Remains | undefined> {
    if (this.#ending !== undefined) await this.ended;
    return this.#remains;
  }

  /** The signal was aborted. */
  handleEvent(): void {
    this.stop(aborted(this.#options.signal as AbortSignal));
  }

  receive(message: FromGuest): void {
    if (this.#hasEnded) return;
    switch (message[0]) {
      case 'finish':
        this.#finish(message[1], message[2], message[3], message[4]);
        break;
      case 'served':
        this.#served(message[1], message[2]);
        break;
      case 'refuse':
        this.#refused(message[1], asError(message[2]), message[3]);
        break;
      case 'exit':
        this.#exited(message[1], message[2], message[3], message[4]);
        break;
      case 'undo':
        this.#undo(message[1], message[2], message[3]);
        break;
      case 'state':
        this.#noteState(message);
        break;
      case 'forget':
        this.#forget(message[1]);
        break;
      case 'output':
        this.#output(message[1], message[2], message[3], message[4]);
        break;
      case 'profile':
        this.#noteProfile(message[1], message[2]);
        break;
      case 'trace':
        this.#notify(this.#context, this.#options.onTrace, message[1]);
        break;
      case 'denied':
        this.#notify(this.#contextOf(message[1]), this.#options.onDenied, message[2]);
        break;
      case 'network':
        this.#useNetwork(message[1], message[2], message[3], message[4]);
        break;
      case 'release':
        this.#functions.onDropped(message[1], message[2]);
        break;
      case 'crowded':
        this.#functions.releaseDropped();
        break;
      case 'restart':
        this.#restart(message[1], message[2], message[3]);
        break;
      case 'end':
        if (message[4] !== undefined && !this.#isDisposed) this.#remains = { ...this.#config, files: message[4] };
        this.#end(message[1], message[2], message[3]);
        break;
    }
  }

  callFunction(owner: number, id: number, args: unknown, promise: number): unknown {
    if (owner === this.#calling) return this.callHere(owner, id, args as unknown[], promise);
    return this.#contextOf(owner).runInAsyncScope(this.callHere, this, owner, id, args as unknown[], promise);
  }

  /** Runs `work` in the asynchronous context of a call. */
  within<T>(owner: number, work: () => T): T {
    return this.#contextOf(owner).runInAsyncScope(work);
  }

  /** Gives the guest the outcome of a host function. */
  settle(promise: number, succeeded: boolean, value: unknown): void {
    if (this.#ending !== undefined) return;
    try {
      if (succeeded && isPause(value)) this.#pause(promise, detailOf(value));
      else this.#guest.receive(['settle', promise, succeeded, succeeded ? value : this.errorDataOf(value)]);
    } catch (error) {
      this.settle(promise, false, error);
    }
  }

  #pause(promise: number, detail: unknown): void {
    if (!this.#isDurable) throw codedError(Error, 'ERR_INVALID_STATE', 'pause() needs the "durable" option');
    this.#guest.receive(['pause', promise, detail]);
  }

  #noteState([, id, state, waiting]: Extract<FromGuest, [type: 'state', ...unknown[]]>): void {
    const call = this.#calls.get(id);
    if (call === undefined) return;
    const paused = waiting?.map(([id, detail]) => ({ id, detail: unpack(detail, this.references) }));
    call.stored = paused === undefined ? { state } : { value: undefined, paused, state };
  }

  #contextOf(owner: number): AsyncContext {
    return this.#calls.get(owner)?.context ?? this.#context;
  }

  release(id: number, count: number): void {
    if (this.#ending === undefined) this.#guest.receive(['release', id, count]);
  }

  abandonmentOf(call: number): Error | undefined {
    return this.#calls.get(call)?.abandonedFor;
  }

  keepWithCall(object: object): void {
    const call = this.#calls.get(this.#calling ?? this.#lastCall);
    if (call !== undefined) call.kept = [...(call.kept?.slice(1 - MOST_KEPT) ?? []), object];
  }

  checkHeld(bytes: number): void {
    const { limits } = this.#config;
    if (bytes > limits.memoryMb * MB) this.exceed(limitReached(limits, 'memoryMb'));
  }

  period(): Period {
    return this.#period;
  }

  #restart(reason: Error, lastCall: number, usage: LastUsage): void {
    this.#noteUsage(usage);
    for (const id of this.#calls.keys()) {
      if (id > lastCall) continue;
      this.#close(id)?.fail(copyOf(reason), 'guest');
      this.#calls.delete(id);
    }
    this.#functions.isReplaced = true;
    this.#functions.end(() => disposed(reason), false);
    this.#functions = new Functions(this, this.#attachments, this.#snapshot);
    try {
      this.#guest.receive(['attach', this.#attachments]);
    } catch (error) {
      this.stop(asError(error));
    }
  }

  #begin(
    type: 'call' | 'service',
    action: GuestAction | Service,
    args: unknown[],
    terms?: CallTerms,
    options?: CallOptions,
  ): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#ending !== undefined) throw withDetails(this.#tooLate(), 'host');
      if (options?.signal?.aborted) throw withDetails(aborted(options.signal), 'host');
      const call = new Call(action, resolve, reject);
      const id = ++this.#lastCall;
      const outer = this.#calling;
      call.isForgotten = type === 'service' || action === 'port';
      call.options = options;
      call.explain = this.#explainer(action, args);
      call.keepsOutput =
        (terms ?? this.#config.limits).outputMb < Infinity || !(this.#config.has.listener || terms?.hasListener);
      if (options?.signal !== undefined) this.#follow(id, call, options.signal);
      this.#calls.set(id, call);
      this.#openCalls++;
      this.#calling = id;
      try {
        this.#guest.receive(
          (terms ? [type, id, action, args, terms] : [type, id, action, args]) as Parameters<GuestEnd['receive']>[0],
        );
      } catch (error) {
        call.isForgotten = true;
        this.#close(id)?.fail(asError(error), 'host');
      }
      this.#calling = outer;
    });
  }

  #follow(id: number, call: Call, signal: AbortSignal): void {
    const onAbort = () => this.#abandon(id, aborted(signal));
    signal.addEventListener('abort', onAbort);
    call.onClose = () => signal.removeEventListener('abort', onAbort);
  }

  /** Fails a call with `error`, and leaves the sandbox running. */
  #abandon(id: number, error: Error): void {
    const call = this.#calls.get(id);
    if (!call?.isOpen || call.abortion !== undefined) return;
    call.abortion = error;
    this.#giveUp(id, error);
    call.onClose?.();
    call.onClose = later(() => this.#refused(id, error), ABANDON_MS, true);
    this.#guest.receive(['abandon', id]);
  }

  #refused(id: number, error: Error, usage?: Usage): void {
    if (usage !== undefined) this.#giveUp(id, error);
    this.#close(id, usage)?.fail(error, usage === undefined ? 'host' : originOf(error));
  }

  /** Tells the host functions that a call has caused, now and later. */
  #giveUp(id: number, reason: Error): void {
    const call = this.#calls.get(id);
    if (call === undefined || call.abandonedFor !== undefined) return;
    call.abandonedFor = reason;
    this.#functions.signals.abort(reason, id);
  }

  #noteProfile(id: number, profile: CpuProfile): void {
    const call = this.#calls.get(id);
    if (call?.isOpen) call.profile = nameHostFunctions(profile, (number) => this.references.nameOf(number));
  }

  #noteUsage({ total, calls }: LastUsage): void {
    this.#lastUsage = total;
    for (const [id, usage] of calls) {
      const call = this.#calls.get(id);
      if (call !== undefined) call.usage = usage;
    }
  }

  /** Gives the call to settle, unless it has been already. */
  #close(id: number, usage?: Usage): Call | undefined {
    const call = this.#calls.get(id);
    if (!call?.isOpen) return undefined;
    call.usage = usage ?? call.usage;
    this.#openCalls--;
    if (call.isForgotten) this.#calls.delete(id);
    return call;
  }

  #forget(id: number): void {
    const call = this.#calls.get(id);
    if (call?.isOpen) call.isForgotten = true;
    else this.#calls.delete(id);
  }

  #finish(id: number, succeeded: boolean, value: unknown, usage: Usage | undefined): void {
    const call = this.#calls.get(id);
    if (!call?.isOpen) return;
    call.usage = usage;
    // What its host functions still have to say is dropped.
    if (!succeeded && call.action === 'cell' && value instanceof Error) this.#giveUp(id, value);
    if (!succeeded) this.#close(id)?.fail(value instanceof Error ? value : new Error('The guest failed'), 'guest');
    // Resolving with a guest's `then` would let the guest leave the host waiting, with no limit running.
    else if (isThenable(value))
      this.#close(id)?.fail(new TypeError('A guest value with a `then` method cannot be a result'), 'guest');
    else if (lastsUntilExit(call.action)) call.value = value;
    else {
      const result = call.options === undefined ? value : call.resultOf(value, 0);
      this.#close(id)?.succeed(this.#functions.collecting?.then(() => result) ?? result);
    }
  }

  #exited(id: number, exitCode: number, usage: Usage, files: Collected | undefined): void {
    const call = this.#close(id, usage);
    if (call === undefined) return;
    call.files = files && Object.fromEntries(files.map(([path, content]) => [path, toBuffer(content)]));
    call.succeed(call.resultOf(call.value, exitCode));
  }

  #undo(reason: Error, usage: LastUsage, { cell, firstNumber, lastFunction }: Undone): void {
    this.#noteUsage(usage);
    if (this.#formerPeriod.cell === cell) this.#formerPeriod.isUndone = true;
    if (this.#period.cell === cell) {
      this.#period.isUndone = true;
      this.#period = NO_CELL;
    }
    this.#functions.signals.abort(reason, cell);
    for (const [id] of usage.calls) {
      this.#giveUp(id, reason);
      this.#close(id)?.fail(copyOf(reason), originOf(reason));
    }
    this.#functions.live?.outcomes.failFrom(firstNumber, withDetails(copyOf(reason), originOf(reason)));
    if (lastFunction !== undefined && this.#openCalls === 0) this.references.releaseAfter(lastFunction);
  }

  #explainer(action: GuestAction | Service, [code, , filename = '[eval]']: unknown[]): (error: Error) => void {
    const hasCode = typeof code === 'string' && (action === 'run' || action === 'cell' || action === 'eval');
    if (!hasCode) return this.#explain;
    const own: [string, string] = [filename as string, code];
    this.#excerpts ??= new Excerpts();
    if (action !== 'run') this.#excerpts.add(...own);
    return (error) => this.#excerpts?.explain(error, own);
  }

  readonly #explain = (error: Error): void => (this.#excerpts ?? new Excerpts()).explain(error);

  #served(id: number, value: unknown): void {
    const call = this.#close(id);
    // The guest has just been given its functions, and the embedder may change the objects that they were in.
    if (call?.action === 'ready') this.#functions.notePlaces();
    call?.succeed(
      call.action === 'snapshot' ? this.#functions.completeSnapshot(value as SavedSandbox, this.#lastCall) : value,
    );
  }

  #output(owner: number, keeper: number, fd: 1 | 2, text: string): void {
    const call = this.#calls.get(keeper);
    if (call?.isOpen && call.keepsOutput) call[fd === 1 ? 'stdout' : 'stderr'] += text;
    const name = fd === 1 ? 'onStdout' : 'onStderr';
    const context = this.#contextOf(owner);
    const listenerId = call?.options === undefined ? owner : keeper;
    const listener = this.#calls.get(listenerId)?.options?.[name];
    try {
      if (listener !== undefined) context.runInAsyncScope(listener, undefined, text);
    } catch (error) {
      this.#abandon(listenerId, asError(error));
    }
    this.#notify(context, this.#options[name], text);
  }

  #notify<T>(context: AsyncContext, listener: ((content: T) => void) | undefined, content: T): void {
    try {
      if (listener !== undefined) context.runInAsyncScope(listener, undefined, content);
    } catch (error) {
      this.stop(asError(error));
    }
  }

  /** Calls a host function in the present asynchronous context. */
  callHere(owner: number, id: number, args: unknown[], promise: number): unknown {
    const functions = this.#functions;
    let result: unknown;
    try {
      if (this.#ending !== undefined) throw disposed();
      result = functions.invoke(owner, id, args);
      if (!isThenable(result) && !isPause(result)) return result;
    } catch (error) {
      throw this.errorDataOf(error);
    }
    this.#settleLater(functions, promise, result);
    return PENDING;
  }

  /** Apart, or each synchronous call would allocate what these closures share. */
  #settleLater(functions: Functions, promise: number, result: unknown): void {
    const settle = (succeeded: boolean, value: unknown): void => {
      if (functions.collecting !== undefined) functions.collecting.then(() => settle(succeeded, value));
      else if (!functions.isReplaced) this.settle(promise, succeeded, value);
    };
    Promise.resolve(result).then(
      (value) => settle(true, value),
      (error) => settle(false, error),
    );
  }

  #useNetwork(owner: number, request: number, what: NetworkRequest, args: unknown[]): void {
    if (this.#ending !== undefined) return;
    const reply = (succeeded: boolean, value: unknown) =>
      this.#ending === undefined && this.#guest.receive(['network', request, succeeded, value]);
    this.within(owner, () => this.#network?.answer(request, what, args))?.then(
      (value) => reply(true, value),
      (error) => reply(false, thrownByHost(error)),
    );
  }

  #tooLate(): Error {
    const { reason, origin } = this.#ending as Ending;
    return disposed(reason && withDetails(copyOf(reason), origin, { usage: this.#lastUsage }));
  }

  #end(reported: Error | undefined, lastCall: number, usage: LastUsage): void {
    this.#noteUsage(usage);
    const wasStopped = this.#ending !== undefined;
    this.#ending ??= { reason: reported, origin: reported === undefined ? 'host' : originOf(reported) };
    this.#hasEnded = true;
    const { reason, origin } = this.#ending;
    // The embedder gets its own reason back as it is, where only one call has it.
    let isFirst = wasStopped;
    for (const [id, call] of this.#calls) {
      if (!call.isOpen) continue;
      if (call.action === 'run') call.usage ??= usage.total;
      if (reason === undefined || (id > lastCall && !wasStopped)) call.fail(this.#tooLate(), 'host');
      else call.fail(isFirst ? reason : copyOf(reason), origin);
      isFirst = false;
    }
    this.#calls.clear();
    this.#options.signal?.removeEventListener('abort', this);
    this.#network?.close();
    this.#functions.end(() => this.#tooLate(), reason === undefined && !wasStopped);
    this.#onEnded();
  }
}
