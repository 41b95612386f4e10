import { MB } from '../runtime/core/limits.ts';
import type { Env } from './env.ts';

/** Below this much, dropped resources cost less than a collection does. */
const FEWEST_BYTES = 32 * MB;
const FEWEST_HANDLES = 64;

/** One thing that resources use up, with its lowest level since the last collection. Any more may be garbage. */
export class Gauge {
  #settled = 0;

  isHigh(level: number, room: number, fewest: number): boolean {
    this.#settled = Math.min(this.#settled, level);
    return level - this.#settled > Math.min(room / 2, this.#settled + fewest);
  }

  settle(level: number): void {
    this.#settled = level;
  }
}

const createGauges = () => ({ bytes: new Gauge(), handles: new Gauge() });

/**
 * The engine collects garbage as its own heap grows, so it does not notice small objects that were dropped with much
 * of the host's behind them. This collects before those could reach a limit, and says whether it did.
 */
export function collectIfCrowded(env: Env): boolean {
  const { budget, engine, resources } = env;
  const { bytes, handles } = env.state(createGauges);
  const isCrowded = [
    bytes.isHigh(budget.heldBytes, budget.availableBytes, Math.max(FEWEST_BYTES, engine.usedBytes)),
    handles.isHigh(resources.handleCount, budget.limits.handles - resources.handleCount, FEWEST_HANDLES),
  ].includes(true);
  if (isCrowded) engine.collectGarbage();
  return isCrowded;
}

/** What is still held after a collection is in use. */
export function settleGauges(env: Env): void {
  const { bytes, handles } = env.state(createGauges);
  bytes.settle(env.budget.heldBytes);
  handles.settle(env.resources.handleCount);
}
