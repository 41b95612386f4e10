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

/** For the node of an op, or of a host function, which the guest's thread knows only by its number. */
export const nameInHost = (work: string | number): string => `host: ${typeof work === 'number' ? '#' : ''}${work}`;

/** On the embedder's thread. A function that has no name, or is gone already, is just a `function`. */
export function nameHostFunctions(profile: CpuProfile, nameOf: (id: number) => string): CpuProfile {
  const named = (_: string, id: string) => nameInHost(`${nameOf(Number(id)) || 'function'}()`);
  for (const { callFrame } of profile.nodes)
    if (callFrame.url === '') callFrame.functionName = callFrame.functionName.replace(/^host: #(-?\d+)/, named);
  return profile;
}
