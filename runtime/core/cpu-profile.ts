/** A function. Lines and columns count from 0, and are -1 for what has no source. */
export interface CallFrame {
  functionName: string;
  scriptId: string;
  url: string;
  lineNumber: number;
  columnNumber: number;
}

/** A function as it was reached by one chain of calls. */
export interface CpuProfileNode {
  id: number;
  callFrame: CallFrame;
  /** How many samples found it on top of the stack. */
  hitCount: number;
  children?: number[];
  /** Those samples by line, counted from 1. */
  positionTicks?: { line: number; ticks: number }[];
}

/** The `.cpuprofile` format, which is `Profiler.Profile` of the DevTools protocol. Times are in microseconds. */
export interface CpuProfile {
  /** The root comes first. */
  nodes: CpuProfileNode[];
  startTime: number;
  endTime: number;
  /** The node that was on top at each sample. */
  samples: number[];
  /** The time before each sample. */
  timeDeltas: number[];
}

/** A profile that is being taken. It can be stopped once, before its guest ends or after. */
export interface ProfileRecording {
  stop(): CpuProfile;
}

export const DEFAULT_INTERVAL_MS = 1;
/** What the name of a node starts with if its time was spent in the host. */
export const HOST_PREFIX = 'host: ';
