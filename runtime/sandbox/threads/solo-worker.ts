import { sandboxWorker } from '#platform/assets';
import { later } from '#platform/scheduler';
import { startThread, type Thread } from '#platform/threads';
import { disposed } from '../../core/errors.ts';
import { engineModule } from '../engine-module.ts';
import { GRACE_MS, stuck, workerDied } from './errors.ts';
import type { FromWorker, Start, ToWorker } from './protocol.ts';
import type { RemoteSession, SessionWorker } from './remote-session.ts';

/** How long a guest has to end by itself, which saves its worker for the next. */
const STOP_MS = 50;

/** A worker that shares no memory with this thread, and so can only be terminated once a guest holds it. */
export class SoloWorker implements SessionWorker {
  session: RemoteSession | undefined;
  hasStarted = false;
  isDead = false;
  readonly #thread: Thread;
  readonly #onChange: () => void;
  #unansweredPings = 1;
  #cancelWatch: (() => void) | undefined;

  /** `onChange` hears when the worker has started, become free or died. */
  constructor(onChange: () => void) {
    const module = engineModule();
    this.#onChange = onChange;
    this.#thread = startThread(
      sandboxWorker(),
      (message) => this.#receive(message),
      (cause) => this.terminate(workerDied(cause)),
    );
    this.post(['init', module]);
  }

  add(session: RemoteSession): void {
    const start = session.start as Start;
    this.session = session;
    session.placeOn(this);
    this.post(['start', session.id, 0, start]);
    this.#watch(session);
  }

  post(message: ToWorker, transfer?: ArrayBuffer[]): void {
    this.#thread.post(message, transfer);
  }

  update(): void {}

  stop(session: RemoteSession): void {
    this.post(['message', session.id, ['stop', session.keepsFiles]]);
    this.#cancelWatch?.();
    this.#cancelWatch = later(() => this.terminate(disposed()), STOP_MS, true);
  }

  remove(): void {
    this.#cancelWatch?.();
    this.session = undefined;
    this.#onChange();
  }

  terminate(reason: Error): void {
    this.isDead = true;
    this.#thread.terminate();
    if (this.session === undefined) this.#onChange();
    else this.session.close(reason);
  }

  #receive(message: FromWorker): void {
    if (message[0] === 0) {
      this.#unansweredPings--;
      this.hasStarted = true;
      this.#onChange();
    } else if (!this.isDead && message[0] === this.session?.id) this.session.onMessage(message);
  }

  #ping(): void {
    this.#unansweredPings++;
    this.post(['ping']);
  }

  /** The worker answers between turns, none of which may last longer than its session allows. */
  #watch(session: RemoteSession): void {
    const { longestTurnMs } = session;
    if (longestTurnMs === Infinity) return;
    const check = () => {
      const isSilent = this.hasStarted && this.#unansweredPings > 0;
      if (isSilent && session.longestTurnMs === longestTurnMs) return this.terminate(stuck());
      this.#ping();
      this.#watch(session);
    };
    this.#cancelWatch = later(check, longestTurnMs + GRACE_MS, false);
  }
}
