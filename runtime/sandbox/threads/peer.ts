import { type AnyFunction, setOwn } from '../../core/clone.ts';
import { thrownByHost } from '../../core/errors.ts';
import { FunctionTable } from '../../core/function-table.ts';
import type { Method, SavedGuest } from '../backend.ts';
import type { PeerMessage } from './protocol.ts';
import { type Packed, pack, packArguments, unpack } from './wire.ts';

interface Waiting {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

type SandboxFailure = Error & { stdout?: string; stderr?: string };

/** One end of one guest's connection between threads: asynchronous calls, their results, and function references. */
export abstract class Peer {
  protected readonly guest: number;
  protected readonly functions: FunctionTable;
  readonly #isWorker: boolean;
  readonly #waiting = new Map<number, Waiting>();
  #lastCall = 0;

  constructor(guest: number, isWorker: boolean) {
    this.guest = guest;
    this.#isWorker = isWorker;
    this.functions = new FunctionTable(isWorker ? 1 : -1, {
      makeStub: (id, isAsync) => this.makeStub(id, isAsync),
      release: (id, count) => this.post(['release', guest, id, count]),
    });
  }

  protected abstract post(message: PeerMessage): void;
  protected abstract makeStub(id: number, isAsync: boolean): AnyFunction;
  protected abstract perform(call: number, target: number | Method, args: unknown[]): void;

  protected get isWaiting(): boolean {
    return this.#waiting.size > 0;
  }

  protected get lastCall(): number {
    return this.#lastCall;
  }

  protected nextCall(): number {
    return ++this.#lastCall;
  }

  protected packArguments(args: unknown[]): Packed {
    return packArguments(args, this.functions, this.#isWorker);
  }

  protected expect(call: number): Promise<unknown> {
    return new Promise((resolve, reject) => this.#waiting.set(call, { resolve, reject }));
  }

  protected call(target: number | Method, args: unknown[]): Promise<unknown> {
    try {
      const packed = this.packArguments(args);
      const call = this.nextCall();
      const result = this.expect(call);
      this.post(['call', this.guest, call, target, packed]);
      return result;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  protected settleWhenDone(call: number, result: unknown): void {
    Promise.resolve(result).then(
      (value) => this.settle(call, true, value),
      (error) => this.settle(call, false, error),
    );
  }

  protected settle(call: number, succeeded: boolean, value: unknown, saved?: SavedGuest): void {
    let packed: Packed;
    try {
      packed = pack(succeeded ? value : this.#packFailure(value), this.functions, this.#isWorker);
    } catch (error) {
      this.settle(call, false, error);
      return;
    }
    this.post(['settle', this.guest, call, succeeded, packed, saved]);
  }

  protected receiveFromPeer(message: PeerMessage): void {
    if (message[0] === 'release') {
      this.functions.release(message[2], message[3]);
    } else if (message[0] === 'call') {
      const [, , call, target, args] = message;
      try {
        this.perform(call, target, unpack(args, this.functions) as unknown[]);
      } catch (error) {
        this.settle(call, false, error);
      }
    } else {
      const [, , call, succeeded, value, saved] = message;
      const waiting = this.#waiting.get(call);
      this.#waiting.delete(call);
      try {
        if (!succeeded) throw this.unpackFailure(unpack(value, this.functions));
        waiting?.resolve(
          saved === undefined ? unpack(value, this.functions) : [saved, unpack(value, this.functions.withHolders)],
        );
      } catch (error) {
        waiting?.reject(error);
      }
    }
  }

  protected failAll(error: Error): void {
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }

  #packFailure(error: unknown): unknown {
    return this.#isWorker
      ? [error, (error as SandboxFailure).stdout, (error as SandboxFailure).stderr]
      : thrownByHost(error);
  }

  protected unpackFailure(failure: unknown): unknown {
    if (this.#isWorker) return failure;
    const [error, stdout, stderr] = failure as [Error, string?, string?];
    if (stdout !== undefined) setOwn(error, 'stdout', stdout, false);
    if (stderr !== undefined) setOwn(error, 'stderr', stderr, false);
    return error;
  }
}
