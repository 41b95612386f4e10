import { fstatSync, readSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { ReadStream } from 'node:tty';
import type { Stdio } from '../../core/stdio.ts';
import { builtin } from './builtin.ts';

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

export function kindOfDescriptor(fd: 0 | 1 | 2): 'terminal' | 'pipe' | 'file' {
  const stats = fstatSync(fd);
  if (stats.isFIFO() || stats.isSocket()) return 'pipe';
  return stats.isCharacterDevice() && builtin('tty').isatty(fd) ? 'terminal' : 'file';
}

/** Columns and rows. A stream learns them only when it is made, and closing one leaves a standard descriptor open. */
export function terminalSize(fd: 1 | 2): [number, number] {
  const stream = new (builtin('tty').WriteStream)(fd);
  stream.destroy();
  return stream.getWindowSize();
}

/** Standard input as a stream that takes nothing from the descriptor until it is read. It must not be a file. */
export function openInput(): Socket {
  const options = { fd: 0, readable: true, writable: false, manualStart: true, highWaterMark: 0 };
  if (kindOfDescriptor(0) === 'terminal') return new (builtin('tty').ReadStream)(0);
  return new (builtin('net').Socket)(options);
}

export function setRawMode(input: Socket, isRaw: boolean): void {
  (input as ReadStream).setRawMode(isRaw);
}
