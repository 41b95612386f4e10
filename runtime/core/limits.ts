import { Halt } from './errors.ts';

/** What one guest may use. `Infinity` lifts a limit. */
export interface Limits {
  /** Wall time of each call into the guest, and of each background turn. Default 10,000. */
  timeMs: number;
  /** Time spent running the guest over its whole life. No limit by default. */
  cpuMs: number;
  /** The heap, in-memory files and whatever the host holds for the guest. Default 128. */
  memoryMb: number;
  /** Captured stdout and stderr together. Default 8. */
  outputMb: number;
  /** Bytes written to real mounts. Default 256. */
  writeMb: number;
  /** Open files, sockets and pending host calls. More host calls wait their turn. Default 1,024. */
  handles: number;
}

export const MB = 1024 * 1024;

/** Of a durable sandbox's journal, whatever its other limits. */
export const MAX_STATE_MB = 64;

export const DEFAULT_LIMITS: Limits = {
  timeMs: 10_000,
  cpuMs: Infinity,
  memoryMb: 128,
  outputMb: 8,
  writeMb: 256,
  handles: 1024,
};

export const NO_LIMITS: Limits = {
  timeMs: Infinity,
  cpuMs: Infinity,
  memoryMb: Infinity,
  outputMb: Infinity,
  writeMb: Infinity,
  handles: Infinity,
};

const FATAL_LIMITS = {
  timeMs: ['ERR_MINIRT_TIME_LIMIT', 'time', 'ms'],
  cpuMs: ['ERR_MINIRT_CPU_LIMIT', 'CPU', 'ms'],
  memoryMb: ['ERR_MINIRT_MEMORY_LIMIT', 'memory', 'MB'],
  outputMb: ['ERR_MINIRT_OUTPUT_LIMIT', 'output', 'MB'],
} as const;
export type FatalLimit = keyof typeof FATAL_LIMITS;

export function limitReached(limits: Limits, limit: FatalLimit): Halt {
  const [code, name, unit] = FATAL_LIMITS[limit];
  const message =
    limits[limit] === Infinity
      ? `The guest ran out of ${name}`
      : `The guest reached its ${name} limit of ${limits[limit]} ${unit} (limits.${limit})`;
  // Where the host noticed it is of no use to anyone.
  return Object.assign(new Halt(code, message), { stack: `Error: ${message}` });
}
