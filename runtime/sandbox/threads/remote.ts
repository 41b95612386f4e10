import { type AnyFunction, setOwn } from '../../core/clone.ts';
import { disposed, isThenable, thrownByHost } from '../../core/errors.ts';
import type { Attachments, Backend, BackendListeners, Config, Method } from '../backend.ts';
import { Peer } from './peer.ts';
import { newGuestNumber, place } from './pool.ts';
import type { FromWorker, Offer, PeerMessage } from './protocol.ts';
import { placeAlone } from './solo-pool.ts';
import type { Seat, Tenant } from './tenant.ts';
import { encode, type Packed, pack, unpack } from './wire.ts';

const ignore = (): void => {};

function addOutput(error: Error, output: Record<string, unknown>): void {
  if (Object.isExtensible(error))
    for (const stream of ['stdout', 'stderr']) setOwn(error, stream, output[stream], false);
}

/** The embedder's end of a sandbox that lives on a worker. */
export class RemoteSandbox extends Peer implements Backend, Tenant {
  readonly isSingleUse: boolean;
  readonly #listeners: BackendListeners;
  /** Kept until the worker is first heard from, because until then the guest can still move to another. */
  #offer: (Omit<Offer, 'ticket' | 'firstCall'> & { firstCall?: PeerMessage }) | undefined;
  #worker: Seat | undefined;
  #isLoopAlive = false;
  #ending: Error | undefined;
  /** Set when the end was asked for here, so that calls reject with this and not with the worker's word for it. */
  #stopReason: Error | undefined;
  #closed: Promise<void> | undefined;
  #onClosed: () => void = ignore;

  constructor(config: Config, attachments: Attachments, listeners: BackendListeners, isSingleUse: boolean) {
    super(newGuestNumber(), false);
    const isBare = Object.values(attachments).every((value) => value === undefined);
    this.isSingleUse = isSingleUse;
    this.#listeners = listeners;
    this.#offer = {
      config,
      attachments: pack(isBare ? undefined : attachments, this.functions, false),
      wantsOutput: listeners.onOutput !== undefined,
    };
  }

  get number(): number {
    return this.guest;
  }

  get offer(): Omit<Offer, 'ticket'> | undefined {
    return this.#offer as Omit<Offer, 'ticket'> | undefined;
  }

  get isActive(): boolean {
    return this.isWaiting || this.#isLoopAlive || this.#ending !== undefined;
  }

  invoke(target: Method | number, args: unknown[]): Promise<unknown> {
    return this.#ending === undefined ? this.call(target, args) : Promise.reject(disposed(this.#ending));
  }

  stop(reason: Error): Promise<void> {
    if (this.#ending === undefined) {
      this.#ending = reason;
      this.#stopReason = reason;
      this.#closed = new Promise((resolve) => {
        this.#onClosed = resolve;
      });
      this.#worker?.stop(this);
    }
    return this.#closed ?? Promise.resolve();
  }

  movedTo(worker: Seat): void {
    this.#worker = worker;
  }

  receive([message, status]: FromWorker): void {
    this.#offer = undefined;
    this.#isLoopAlive = status === true;
    const worker = this.#worker as Seat;
    if (message[0] === 'callAndWait')
      worker.mailbox?.send(message[5], this.#answerNow(message[2], message[3], message[4]));
    else if (message[0] === 'nextPart') worker.mailbox?.sendNextPart(message[2]);
    else if (message[0] === 'output') for (const output of message[2]) this.#listeners.onOutput?.(...output);
    else if (message[0] !== 'status') this.receiveFromPeer(message);
    if (typeof status === 'object') this.close(Object.assign(new Error(status.message), { code: status.code }));
    else worker.update(this);
  }

  close(reason: Error): void {
    this.#ending ??= reason;
    this.#worker?.remove(this);
    this.#worker = undefined;
    this.failAll(this.#stopReason ?? disposed(reason));
    this.#listeners.onEnd();
    this.#onClosed();
  }

  fail(error: Error, stdout = '', stderr = ''): void {
    this.#stopReason ??= error;
    addOutput(this.#stopReason, { stdout, stderr });
    this.close(error);
  }

  protected override post(message: PeerMessage): void {
    if (this.#offer !== undefined && this.#offer.firstCall === undefined) {
      this.#offer.firstCall = message;
      (typeof SharedArrayBuffer === 'function' ? place : placeAlone)(this);
    } else {
      this.#worker?.post(message);
      this.#worker?.update(this);
    }
  }

  protected override makeStub(id: number): AnyFunction {
    return (...args) => {
      const result = this.invoke(id, args);
      // As on the guest's own thread, a dropped result must not bring the host down.
      result.catch(ignore);
      return result;
    };
  }

  protected override perform(call: number, target: number | Method, args: unknown[]): void {
    if (this.#ending === undefined) this.settleWhenDone(call, this.functions.invoke(target as number, args));
  }

  protected override unpackFailure(failure: unknown): unknown {
    const error = super.unpackFailure(failure) as Record<string, unknown>;
    const reason = this.#stopReason;
    if (reason === undefined || error.code !== 'ERR_MINIRT_DISPOSED') return error;
    addOutput(reason, error);
    return reason;
  }

  /** The answer for a waiting guest: our last call to it, then `true, value`, `false, error`, or nothing for a promise. */
  #answerNow(call: number, target: number, args: Packed): Uint8Array {
    const answer = (...outcome: unknown[]) => encode([this.lastCall, ...outcome], this.functions, false);
    try {
      if (this.#ending !== undefined) throw disposed();
      const result = this.functions.invoke(target, unpack(args, this.functions) as unknown[]);
      if (!isThenable(result)) return answer(true, result);
      this.settleWhenDone(call, result);
      return answer();
    } catch (error) {
      return answer(false, thrownByHost(error));
    }
  }
}
