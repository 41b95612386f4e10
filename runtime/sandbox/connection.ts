import { type AsyncContext, currentContext } from '#platform/async-context';
import { disposed, isThenable, thrownByHost } from '../core/errors.ts';
import { FunctionTable } from '../core/function-table.ts';
import { Offered } from '../values/instances.ts';
import { Call, copyOf, originOf, withDetails } from './call.ts';
import { collectGarbage } from './garbage.ts';
import { NetworkHooks } from './network-hooks.ts';
import {
  type Config,
  type EmbedderEnd,
  type FromGuest,
  type GuestAction,
  type GuestEnd,
  lastsUntilExit,
  type NetworkRequest,
  PENDING,
  type SavedSandbox,
  type Service,
} from './protocol.ts';
import {
  type Attachments,
  inheritFunctions,
  type Place,
  placesOf,
  registerSnapshot,
  type SnapshotData,
} from './snapshots.ts';
import type { SandboxError, SandboxOptions } from './types.ts';

/** An error is dear to make, so an ordinary end has none until a call needs it. */
interface Ending {
  reason: Error | undefined;
  origin: SandboxError['origin'];
}

const ignore = (): void => {};
const asError = (thrown: unknown): Error =>
  thrown instanceof Error ? thrown : new Error(thrownByHost(thrown).message);

export const aborted = (signal: AbortSignal): Error =>
  Object.assign(new Error('The operation was aborted', { cause: signal.reason }), {
    name: 'AbortError',
    code: 'ABORT_ERR',
  });

/** The embedder's end of a sandbox, wherever its guest runs: the calls into it, and the callbacks that it causes. */
export class Connection implements EmbedderEnd {
  references: FunctionTable;
  readonly #guest: GuestEnd;
  readonly #options: Pick<SandboxOptions, 'onStdout' | 'onStderr' | 'onTrace' | 'onDenied' | 'signal'>;
  readonly #attachments: Attachments | undefined;
  readonly #snapshot: SnapshotData | undefined;
  readonly #network: NetworkHooks | undefined;
  /** Someone who takes the output as it comes and sets no limit wants a stream, not a copy that grows for ever. */
  readonly #keepsOutput: boolean;
  /** For callbacks that no call caused. */
  readonly #context: AsyncContext = currentContext();
  readonly #calls = new Map<number, Call>();
  #places: Place[] = [];
  #openCalls = 0;
  #lastCall: number;
  /** The call that is being made at this moment, whose context is therefore the present one. */
  #calling: number | undefined;
  #hasNewStubs = false;
  /** While dropped stubs are looked for, nothing that could give the guest more to do is passed on. */
  #collecting: Promise<void> | undefined;
  #ending: Ending | undefined;
  #hasEnded = false;
  #stopped: Promise<void> | undefined;
  #onEnded: () => void = ignore;

  constructor(options: SandboxOptions, config: Config, open: (connection: Connection) => GuestEnd) {
    const { globals, modules, onStdout, onStderr, onTrace, onDenied, signal } = options;
    this.#options = { onStdout, onStderr, onTrace, onDenied, signal };
    this.#attachments = globals === undefined && modules === undefined ? undefined : new Offered(globals, modules);
    this.#snapshot = options.snapshot as SnapshotData | undefined;
    this.#network = config.has.fetch || config.has.lookup ? new NetworkHooks(options) : undefined;
    this.#keepsOutput = !config.has.listener || config.limits.outputMb < Infinity;
    this.#lastCall = this.#snapshot?.lastCall ?? 0;
    this.references = this.#newFunctionTable();
    this.#guest = open(this);
    if (this.#attachments !== undefined) this.#guest.receive(['attach', this.#attachments]);
    signal?.addEventListener('abort', this);
  }

  /** Whether the embedder is waiting to hear from the guest. */
  get isWaiting(): boolean {
    return this.#openCalls > 0 || this.#ending !== undefined;
  }

  call(action: GuestAction, args: unknown[]): Promise<unknown> {
    return this.#begin('call', action, args);
  }

  service(service: Service, args: unknown[]): Promise<unknown> {
    return this.#begin('service', service, args);
  }

  /** Calls under way reject with `reason`. Resolves once all that the guest had open is closed. */
  stop(reason?: Error, origin: SandboxError['origin'] = 'host'): Promise<void> {
    if (this.#ending === undefined) {
      this.#ending = { reason, origin };
      this.#stopped = new Promise((resolve) => {
        this.#onEnded = resolve;
      });
      this.#guest.receive(['stop']);
    }
    return this.#stopped ?? Promise.resolve();
  }

  /** The signal was aborted. */
  handleEvent(): void {
    this.stop(aborted(this.#options.signal as AbortSignal));
  }

  receive(message: FromGuest): void {
    if (this.#hasEnded) return;
    switch (message[0]) {
      case 'finish':
        this.#finish(message[1], message[2], message[3]);
        break;
      case 'served':
        this.#served(message[1], message[2]);
        break;
      case 'refuse':
        this.#close(message[1])?.fail(asError(message[2]), 'host');
        break;
      case 'exit':
        this.#exited(message[1], message[2]);
        break;
      case 'forget':
        this.#forget(message[1]);
        break;
      case 'output':
        this.#output(message[1], message[2], message[3], message[4]);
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
        this.references.release(message[1], message[2]);
        break;
      case 'crowded':
        this.#releaseDropped();
        break;
      case 'restart':
        this.#restart(message[1], message[2]);
        break;
      case 'end':
        this.#end(message[1], message[2]);
        break;
    }
  }

  callFunction(owner: number, id: number, args: unknown, promise: number): unknown {
    if (owner === this.#calling) return this.callHere(id, args as unknown[], promise);
    return this.#contextOf(owner).runInAsyncScope(this.callHere, this, id, args as unknown[], promise);
  }

  /** Runs `work` in the asynchronous context of a call. */
  within<T>(owner: number, work: () => T): T {
    return this.#contextOf(owner).runInAsyncScope(work);
  }

  /** Gives the guest the outcome of a host function. */
  settle(promise: number, succeeded: boolean, value: unknown): void {
    if (this.#ending !== undefined) return;
    try {
      this.#guest.receive(['settle', promise, succeeded, succeeded ? value : thrownByHost(value)]);
    } catch (error) {
      this.settle(promise, false, error);
    }
  }

  #contextOf(owner: number): AsyncContext {
    return this.#calls.get(owner)?.context ?? this.#context;
  }

  #newFunctionTable(): FunctionTable {
    const table = new FunctionTable({
      makeStub: (id) => {
        this.#hasNewStubs = true;
        return (...args) => {
          const result =
            table === this.references
              ? this.call('function', [id, ...args])
              : Promise.reject(withDetails(disposed(), 'host'));
          // A host that drops the result of a guest's callback must not be brought down when the callback throws.
          result.catch(ignore);
          return result;
        };
      },
      release: (id, count) => {
        if (table === this.references && this.#ending === undefined) this.#guest.receive(['release', id, count]);
      },
    });
    this.#places = this.#snapshot?.places ?? [];
    if (this.#snapshot !== undefined) inheritFunctions(table, this.#snapshot, this.#attachments ?? {});
    return table;
  }

  #restart(reason: Error, lastCall: number): void {
    for (const id of this.#calls.keys()) {
      if (id > lastCall) continue;
      this.#close(id)?.fail(copyOf(reason), 'guest');
      this.#calls.delete(id);
    }
    this.references = this.#newFunctionTable();
    try {
      this.#guest.receive(['attach', this.#attachments]);
    } catch (error) {
      this.stop(asError(error));
    }
  }

  #begin(type: 'call' | 'service', action: GuestAction | Service, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.#ending !== undefined) throw withDetails(this.#tooLate(), 'host');
      const call = new Call(action, resolve, reject);
      const id = ++this.#lastCall;
      const outer = this.#calling;
      call.isForgotten = type === 'service';
      this.#calls.set(id, call);
      this.#openCalls++;
      this.#calling = id;
      try {
        this.#guest.receive([type, id, action, args] as Parameters<GuestEnd['receive']>[0]);
      } catch (error) {
        call.isForgotten = true;
        this.#close(id)?.fail(asError(error), 'host');
      }
      this.#calling = outer;
    });
  }

  /** Gives the call to settle, unless it has been already. */
  #close(id: number): Call | undefined {
    const call = this.#calls.get(id);
    if (!call?.isOpen) return undefined;
    this.#openCalls--;
    if (call.isForgotten) this.#calls.delete(id);
    return call;
  }

  #forget(id: number): void {
    const call = this.#calls.get(id);
    if (call?.isOpen) call.isForgotten = true;
    else this.#calls.delete(id);
  }

  #finish(id: number, succeeded: boolean, value: unknown): void {
    const call = this.#calls.get(id);
    if (!call?.isOpen) return;
    if (!succeeded) this.#close(id)?.fail(value instanceof Error ? value : new Error('The guest failed'), 'guest');
    // Resolving with a guest's `then` would let the guest leave the host waiting, with no limit running.
    else if (isThenable(value))
      this.#close(id)?.fail(new TypeError('A guest value with a `then` method cannot be a result'), 'guest');
    else if (lastsUntilExit(call.action)) call.value = value;
    else this.#close(id)?.succeed(this.#collecting?.then(() => value) ?? value);
  }

  #exited(id: number, exitCode: number): void {
    const call = this.#close(id);
    if (call === undefined) return;
    const { value, stdout, stderr } = call;
    call.succeed(call.action === 'run' ? { value, stdout, stderr, exitCode } : { stdout, stderr, exitCode });
  }

  #served(id: number, value: unknown): void {
    const call = this.#close(id);
    // The guest has just been given its functions, and the embedder may change the objects that they were in.
    if (call?.action === 'ready') this.#notePlaces();
    call?.succeed(call.action === 'snapshot' ? this.#completeSnapshot(value as SavedSandbox) : value);
  }

  #notePlaces(): Place[] {
    if (this.#attachments !== undefined && this.references.lastId > 0)
      this.#places = placesOf(this.references, this.#attachments, this.#places);
    return this.#places;
  }

  async #completeSnapshot(saved: SavedSandbox): Promise<SnapshotData> {
    const { references } = this;
    const places = this.#notePlaces();
    const snapshot = Object.freeze({ saved, places, lastCall: this.#lastCall, lastFunctionId: references.lastId });
    await registerSnapshot(snapshot, references.save());
    return snapshot;
  }

  #output(owner: number, keeper: number, fd: 1 | 2, text: string): void {
    const call = this.#calls.get(keeper);
    if (call?.isOpen && this.#keepsOutput) call[fd === 1 ? 'stdout' : 'stderr'] += text;
    this.#notify(this.#contextOf(owner), fd === 1 ? this.#options.onStdout : this.#options.onStderr, text);
  }

  #notify<T>(context: AsyncContext, listener: ((content: T) => void) | undefined, content: T): void {
    try {
      if (listener !== undefined) context.runInAsyncScope(listener, undefined, content);
    } catch (error) {
      this.stop(asError(error));
    }
  }

  /** Calls a host function in the present asynchronous context. */
  callHere(id: number, args: unknown[], promise: number): unknown {
    const { references } = this;
    let result: unknown;
    try {
      if (this.#ending !== undefined) throw disposed();
      result = references.invoke(id, args);
      if (!isThenable(result)) return result;
    } catch (error) {
      throw thrownByHost(error);
    }
    const settle = (succeeded: boolean, value: unknown): void => {
      if (this.#collecting !== undefined) this.#collecting.then(() => settle(succeeded, value));
      else if (references === this.references) this.settle(promise, succeeded, value);
    };
    Promise.resolve(result).then(
      (value) => settle(true, value),
      (error) => settle(false, error),
    );
    return PENDING;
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

  #releaseDropped(): void {
    if (!this.#hasNewStubs || this.#collecting !== undefined) return;
    this.#hasNewStubs = false;
    this.#collecting = collectGarbage().then(() => {
      this.#collecting = undefined;
      this.references.releaseCollected();
    });
  }

  #tooLate(): Error {
    const { reason, origin } = this.#ending as Ending;
    return disposed(reason && withDetails(copyOf(reason), origin));
  }

  #end(reported: Error | undefined, lastCall: number): void {
    const wasStopped = this.#ending !== undefined;
    this.#ending ??= { reason: reported, origin: reported === undefined ? 'host' : originOf(reported) };
    this.#hasEnded = true;
    const { reason, origin } = this.#ending;
    // The embedder gets its own reason back as it is, where only one call has it.
    let isFirst = wasStopped;
    for (const [id, call] of this.#calls) {
      if (!call.isOpen) continue;
      if (reason === undefined || (id > lastCall && !wasStopped)) call.fail(this.#tooLate(), 'host');
      else call.fail(isFirst ? reason : copyOf(reason), origin);
      isFirst = false;
    }
    this.#calls.clear();
    this.#options.signal?.removeEventListener('abort', this);
    this.#network?.close();
    this.#onEnded();
  }
}
