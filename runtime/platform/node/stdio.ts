import { readSync, writeSync } from 'node:fs';
import type { Stdio } from '../../core/stdio.ts';

/** Someone else may have made the descriptor non-blocking, and the guest's call must still finish. */
function untilReady(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** The host process's own standard streams. */
export const realStdio: Stdio = {
  isReal: true,
  write(fd, data) {
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    for (let written = 0; written < bytes.length; ) written += untilReady(() => writeSync(fd, bytes, written));
  },
  read: (into) => untilReady(() => readSync(0, into)),
};
