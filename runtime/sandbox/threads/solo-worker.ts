import { sandboxWorker } from '#platform/assets';
import { later } from '#platform/scheduler';
import { startThread, type Thread } from '#platform/threads';
import { disposed } from '../../core/errors.ts';
import { MB } from '../../core/limits.ts';
import { engineModule } from '../engine-module.ts';
import type { FromWorker, Offer, ToWorker } from './protocol.ts';
import { GRACE_MS, type Seat, stuck, type Tenant, workerDied } from './tenant.ts';

/** How long a guest has to end by itself, which saves its worker for the next. */
const STOP_MS = 50;

/** A worker that shares no memory with this thread, and so can only be terminated once a guest holds it. */
export class SoloWorker implements Seat {
  tenant: Tenant | undefined;
  hasStarted = false;
  isDead = false;
  readonly #thread: Thread;
  readonly #onChange: () => void;
  #unansweredPings = 0;
  #openCalls = 0;
  /** A copy of the output of the calls under way, which would be lost with the worker. */
  #output = { 1: '', 2: '' };
  #outputLimit = 0;
  #cancelWatch: (() => void) | undefined;

  /** `onChange` hears when the worker has started, become free or died. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
    this.#thread = startThread(
      sandboxWorker(),
      (message) => this.#receive(message),
      (cause) => this.terminate(workerDied(cause)),
    );
    this.post(['init', engineModule()]);
    this.#ping();
  }

  add(tenant: Tenant): void {
    const offer = tenant.offer as Omit<Offer, 'ticket'>;
    const { timeMs, outputMb } = offer.config.limits;
    this.tenant = tenant;
    this.#openCalls = 1;
    this.#output = { 1: '', 2: '' };
    this.#outputLimit = outputMb === Infinity && offer.wantsOutput ? 0 : outputMb * MB;
    tenant.movedTo(this);
    this.post(['offer', tenant.number, { ...offer, ticket: 0, wantsOutput: true }]);
    if (timeMs < Infinity) this.#watch(timeMs + GRACE_MS);
  }

  post(message: ToWorker): void {
    if (message[0] === 'call' && this.#openCalls++ === 0) this.#output = { 1: '', 2: '' };
    this.#thread.post(message);
  }

  update(): void {}

  stop(tenant: Tenant): void {
    this.post(['stop', tenant.number]);
    this.#cancelWatch?.();
    this.#cancelWatch = later(() => this.terminate(disposed()), STOP_MS, true);
  }

  remove(): void {
    this.#cancelWatch?.();
    this.tenant = undefined;
    this.#onChange();
  }

  terminate(reason: Error): void {
    this.isDead = true;
    this.#thread.terminate();
    if (this.tenant === undefined) this.#onChange();
    else this.tenant.fail(reason, this.#output[1], this.#output[2]);
  }

  #receive(received: FromWorker): void {
    const [message] = received;
    if (message[1] === 0) {
      this.#unansweredPings--;
      this.hasStarted = true;
      this.#onChange();
    }
    if (this.isDead || message[1] !== this.tenant?.number) return;
    if (message[0] === 'settle') this.#openCalls--;
    if (message[0] === 'output') {
      for (const [fd, text] of message[2])
        if (fd !== 'trace' && this.#output[fd].length < this.#outputLimit) this.#output[fd] += text;
    }
    this.tenant.receive(received);
  }

  #ping(): void {
    this.#unansweredPings++;
    this.post(['ping']);
  }

  /** No turn may last as long as `patienceMs`, and the worker answers between turns. */
  #watch(patienceMs: number): void {
    const check = () => {
      if (this.hasStarted && this.#unansweredPings > 0) return this.terminate(stuck());
      this.#ping();
      this.#watch(patienceMs);
    };
    this.#cancelWatch = later(check, patienceMs, false);
  }
}
