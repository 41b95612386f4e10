/** What a guest has used, as the host measures it. */
export interface Usage {
  /** Time spent running the guest, and in the synchronous host functions that it called. */
  cpuMs: number;
  /** The most that the sandbox has taken so far, since its calls share one heap. It counts what `memoryMb` does. */
  peakMemoryMb: number;
  /** Calls of the functions that the host gave it. */
  hostCalls: number;
  /** To files, in memory or on a mount. */
  writtenBytes: number;
  /** Sent and received: the data of sockets, and the headers and bodies of `fetch`. */
  networkBytes: number;
}

export const noUsage = (): Usage => ({ cpuMs: 0, peakMemoryMb: 0, hostCalls: 0, writtenBytes: 0, networkBytes: 0 });

/** Runs work of the embedder's own on a guest's files. */
export function unbooked<T>(tally: Usage, work: () => T): T {
  const { writtenBytes } = tally;
  try {
    return work();
  } finally {
    tally.writtenBytes = writtenBytes;
  }
}
