import { steadyTime } from '#platform/clock';
import type { Supervisor } from '../../core/budget.ts';
import type { AnyFunction } from '../../core/clone.ts';
import { DISPOSED, disposed, Halt } from '../../core/errors.ts';
import type { Engines } from '../../guest/engines.ts';
import type { Attachments, Method, Output, SnapshotResult } from '../backend.ts';
import { LocalSandbox } from '../local.ts';
import type { Board } from './board.ts';
import type { Mailbox } from './mailbox.ts';
import { Peer } from './peer.ts';
import type { FromWorker, Offer, PeerMessage } from './protocol.ts';
import { decode, unpack } from './wire.ts';

export interface WorkerContext {
  resources: Engines;
  /** Both are missing where threads cannot share memory. */
  board: Board | undefined;
  mailbox: Mailbox | undefined;
  post(message: FromWorker): void;
  forget(guest: number): void;
}

/** Output is posted at once if the last was longer ago than this, and otherwise gathered into one message. */
const OUTPUT_INTERVAL_MS = 5;

/** The worker's end of a sandbox: a local sandbox whose host functions are stubs that call the embedder's thread. */
export class HostedSandbox extends Peer implements Supervisor {
  readonly #context: WorkerContext;
  readonly #ticket: number;
  readonly #sandbox: LocalSandbox;
  #output: Output[] = [];
  #lastOutputAt = 0;
  /** Calls from the embedder that have not been answered. The end is announced with the last answer. */
  #unanswered = 0;
  #lastReceived = 0;
  #awaited: { call: number; release(): void } | undefined;
  #toldIsAlive = false;
  #hasEnded = false;
  #isClosed = false;

  constructor(context: WorkerContext, guest: number, offer: Offer) {
    super(guest, true);
    this.#context = context;
    this.#ticket = offer.ticket;
    const attachments = (unpack(offer.attachments, this.functions) ?? {}) as Attachments;
    this.#sandbox = new LocalSandbox(context.resources, offer.config, attachments, {
      supervisor: this,
      onOutput: offer.wantsOutput ? (...output) => this.#output.push(output) : undefined,
      onIdle: () => this.#toldIsAlive && this.#unanswered === 0 && this.#send(['status', guest]),
      onEnd: () => {
        this.#hasEnded = true;
        if (this.#unanswered === 0) this.#send(['status', guest]);
      },
    });
  }

  receive(message: PeerMessage): void {
    if (message[0] === 'call') {
      this.#unanswered++;
      this.#lastReceived = message[2];
    }
    this.receiveFromPeer(message);
    if (this.#awaited === undefined || this.#lastReceived < this.#awaited.call) return;
    this.#awaited.release();
    this.#awaited = undefined;
  }

  stop(): void {
    this.#sandbox.stop(disposed());
  }

  onTurnStart(allowedMs: number): void {
    this.#context.board?.startTurn(this.guest, allowedMs);
  }

  onTurnEnd(): void {
    this.#context.board?.endTurn();
    this.#flush();
  }

  poll(): Halt | undefined {
    if (this.#output.length > 0 && steadyTime() - this.#lastOutputAt > OUTPUT_INTERVAL_MS) this.#flush();
    return this.#context.board?.isStopped(this.#ticket, this.guest)
      ? new Halt(DISPOSED, 'The sandbox has ended')
      : undefined;
  }

  protected override post(message: PeerMessage): void {
    // Before the count drops, or the end would be announced with the output and the last answer lost.
    this.#flush();
    if (message[0] === 'settle') this.#unanswered--;
    this.#send(message);
  }

  protected override perform(call: number, target: number | Method, args: unknown[]): void {
    if (target !== 'snapshot') {
      this.settleWhenDone(
        call,
        typeof target === 'number' ? this.functions.invoke(target, args) : this.#sandbox.invoke(target, args),
      );
      return;
    }
    // The image goes beside the encoded value, so that it is shared and not copied.
    (this.#sandbox.invoke(target, args) as Promise<SnapshotResult>).then(
      ([saved, functions]) => this.settle(call, true, functions, saved),
      (error) => this.settle(call, false, error),
    );
  }

  protected override makeStub(id: number, isAsync: boolean): AnyFunction {
    const { mailbox } = this.#context;
    if (isAsync || mailbox === undefined) return (...args) => this.call(id, args);
    return (...args) => this.#callAndWait(mailbox, id, args);
  }

  #callAndWait(mailbox: Mailbox, id: number, args: unknown[]): unknown {
    const call = this.nextCall();
    const packed = this.packArguments(args);
    const answer = mailbox.receive(
      (round, isFirst) =>
        this.#send(isFirst ? ['callAndWait', this.guest, call, id, packed, round] : ['nextPart', this.guest, round]),
      () => this.#sandbox.checkTime(),
    );
    const [lastCall, succeeded, value] = decode(answer, this.functions) as [number, boolean?, unknown?];
    // The host function may have called back. That message is still on its way, and the guest must not end before it.
    if (lastCall > this.#lastReceived)
      this.#awaited = { call: lastCall, release: this.#awaited?.release ?? this.#sandbox.hold() };
    if (succeeded === false) throw value;
    return succeeded ? value : this.expect(call);
  }

  #flush(): void {
    const chunks = this.#output;
    if (chunks.length === 0) return;
    this.#output = [];
    this.#lastOutputAt = steadyTime();
    this.#send(['output', this.guest, chunks]);
  }

  #send(message: FromWorker[0]): void {
    this.#flush();
    if (this.#isClosed) return;
    this.#isClosed = this.#hasEnded && this.#unanswered === 0;
    this.#toldIsAlive = this.#sandbox.isAlive;
    const ending = this.#sandbox.ending as Halt;
    this.#context.post([message, this.#isClosed ? { code: ending.code, message: ending.message } : this.#toldIsAlive]);
    if (this.#isClosed) this.#context.forget(this.guest);
  }
}
