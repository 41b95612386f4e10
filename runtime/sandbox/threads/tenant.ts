/** What a sandbox and the worker that it lives on know of each other, on the embedder's thread. */
import { codedError } from '../../core/errors.ts';
import type { Mailbox } from './mailbox.ts';
import type { FromWorker, Offer, ToWorker } from './protocol.ts';

export interface Tenant {
  readonly number: number;
  readonly isSingleUse: boolean;
  readonly isActive: boolean;
  /** Undefined once the guest is known to have started. */
  readonly offer: Omit<Offer, 'ticket'> | undefined;
  movedTo(seat: Seat): void;
  receive(message: FromWorker): void;
  /** Ends it from this side, rejecting its calls. */
  fail(error: Error, stdout?: string, stderr?: string): void;
}

export interface Seat {
  /** Only where threads can share memory. */
  readonly mailbox?: Mailbox;
  post(message: ToWorker): void;
  /** The tenant may have become active or idle. */
  update(tenant: Tenant): void;
  stop(tenant: Tenant): void;
  remove(tenant: Tenant): void;
}

/** How far past its limit a turn may run before its worker is given up for stuck. */
export const GRACE_MS = 2000;

export const stuck = (): Error =>
  codedError(
    Error,
    'ERR_MINIRT_TIME_LIMIT',
    'The guest reached its time limit in code that cannot be interrupted (limits.timeMs)',
  );

export function workerDied(cause: unknown): Error {
  const reason = cause instanceof Error ? `: ${cause.message}` : '';
  return Object.assign(codedError(Error, 'ERR_MINIRT_WORKER_DIED', `The sandbox's worker thread died${reason}`), {
    cause,
  });
}
