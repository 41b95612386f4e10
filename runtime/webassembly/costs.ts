/**
 * What a rewritten function costs the host's engine, which cannot be stopped or metered. It compiles a function at its
 * first call, and optimises a hot one on another thread. Both copy the state of every value wherever paths part.
 */

export interface Size {
  bytes: number;
  /** Locals and operands. */
  values: number;
  branches: number;
  /** Calls and checks of bounds, after which no path comes back to merge. */
  exits: number;
}

export const FUEL_PER_POLL = 200_000;

const MAX_BYTES = 7_654_321;
const MAX_STATES = 200_000_000;
/** The most that V8's optimiser was seen to need, on functions made to be hard. Real ones need a fraction. */
const OptimiserBytes = { perByte: 300, perBranchState: 200, perExitState: 40 };
const SHARE_OF_THE_WORST = 1 / 4;
const PerFuel = { bytes: 512, states: 512, values: 16 };
/** Up to this many first calls, even of the least functions, are over soon enough with no look at the clock. */
const FEW_FUNCTIONS = 20_000;
const FUEL_OF_A_FIRST_CALL = 16;

const statesOf = ({ values, branches, exits }: Size): number => values * (branches + exits);

export function excessOf(size: Size): string | undefined {
  if (size.bytes > MAX_BYTES) return `a function with its checks exceeds ${MAX_BYTES} bytes`;
  return statesOf(size) > MAX_STATES ? `a function's branches times its locals exceed ${MAX_STATES}` : undefined;
}

/** What the guest must have free. */
export function bytesToCompile({ bytes, values, branches, exits }: Size): number {
  const { perByte, perBranchState, perExitState } = OptimiserBytes;
  return (bytes * perByte + values * (branches * perBranchState + exits * perExitState)) * SHARE_OF_THE_WORST;
}

/** No call knows whether it is the first, so each pays for that. */
export const fuelToCompile = (size: Size): number =>
  Math.floor(size.bytes / PerFuel.bytes + statesOf(size) / PerFuel.states + size.values / PerFuel.values);

export function fuelToEnter(fuel: number, isSlight: boolean, functions: number): number {
  if (isSlight && functions <= FEW_FUNCTIONS) return 0;
  return Math.min(FUEL_PER_POLL, functions > FEW_FUNCTIONS ? fuel + FUEL_OF_A_FIRST_CALL : fuel);
}
