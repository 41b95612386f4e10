import type { Budget } from '../runtime/core/budget.ts';

/** An upper estimate of work that cannot be interrupted once it has begun. */
export interface Cost {
  ms?: number;
  bytes?: number;
}

/** The slowest hashes and block ciphers manage 50 MB a second. */
export const MS_PER_BYTE = 20e-6;

const UNNOTICED_MS = 50;
/** Estimates are several times too high, so work below this takes a neighbour less time than moving away would. */
const BLOCKING_MS = 300;
/** Those of a pass are nearer the truth. */
const BLOCKING_PASS_MS = 100;

export const isTimed = ({ limits, calls }: Budget): boolean =>
  limits.timeMs < Infinity || limits.cpuMs < Infinity || calls !== undefined;

export const isLimited = (budget: Budget): boolean => isTimed(budget) || budget.limits.memoryMb < Infinity;

/** Ends the guest now if the work could take it past a limit. */
export function afford(budget: Budget, { ms = 0, bytes = 0 }: Cost, blockingMs = BLOCKING_MS): void {
  budget.require(bytes);
  budget.checkCallsAhead(ms);
  if (isTimed(budget) && ms > budget.remainingMs)
    budget.exceed(ms > budget.limits.cpuMs - budget.cpuMs && budget.limits.cpuMs < Infinity ? 'cpuMs' : 'timeMs');
  if (ms > blockingMs) budget.supervisor?.beforeBlocking(ms);
}

/** For one pass over a long input. A short one is let through, and the check after the op sees its time. */
export function affordPass(budget: Budget, length: number, nanosecondsEach: number): void {
  const ms = length * nanosecondsEach * 1e-6;
  if (ms > UNNOTICED_MS) afford(budget, { ms }, BLOCKING_PASS_MS);
}
