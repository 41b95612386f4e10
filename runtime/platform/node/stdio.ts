import { fstatSync, readSync, type Stats, writeSync } from 'node:fs';
import type { SocketConstructorOpts } from 'node:net';
import type { Readable } from 'node:stream';
import type { ReadStream, WriteStream } from 'node:tty';
import { INPUT_CHUNK, type Stdio } from '../../process/stdio.ts';
import { builtin } from './builtin.ts';
import { block } from './scheduler.ts';

/** Someone else may have made the descriptor non-blocking, and the guest's call must still finish. */
function untilReady(transfer: () => number, atEnd?: number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // This is how Windows ends a pipe.
      if (code === 'EOF' && atEnd !== undefined) return atEnd;
      if (code !== 'EAGAIN') throw error;
      block(1);
    }
  }
}

const consoles = new Map<1 | 2, WriteStream | undefined>();

/** A console of Windows reads plain writes in its own code page, and only Node's terminal stream converts for it. */
function consoleAt(fd: 1 | 2): WriteStream | undefined {
  if (!consoles.has(fd)) consoles.set(fd, builtin('tty').isatty(fd) ? new (builtin('tty').WriteStream)(fd) : undefined);
  return consoles.get(fd);
}

/** The host process's own standard streams. */
export const realStdio: Stdio = {
  isReal: true,
  write(fd, data) {
    const terminal = process.platform === 'win32' ? consoleAt(fd) : undefined;
    if (terminal !== undefined) return void terminal.write(typeof data === 'string' ? data : Buffer.from(data));
    // Text nearly always goes out whole, and then needs no buffer.
    let written = typeof data === 'string' ? untilReady(() => writeSync(fd, data)) : 0;
    if (written === Buffer.byteLength(data)) return;
    const bytes = typeof data === 'string' ? Buffer.from(data) : data;
    while (written < bytes.length) written += untilReady(() => writeSync(fd, bytes, written));
  },
  read: (into) => untilReady(() => readSync(0, into), 0),
};

/** Windows cannot describe every handle that it can read or write. */
function statsOf(fd: number): Stats | undefined {
  try {
    return fstatSync(fd);
  } catch {
    return undefined;
  }
}

export function kindOfDescriptor(fd: 0 | 1 | 2): 'terminal' | 'pipe' | 'file' {
  const stats = statsOf(fd);
  if (stats === undefined) return builtin('tty').isatty(fd) ? 'terminal' : 'file';
  if (stats.isFIFO() || stats.isSocket()) return 'pipe';
  return stats.isCharacterDevice() && builtin('tty').isatty(fd) ? 'terminal' : 'file';
}

/** Columns and rows. A stream learns them only when it is made, and closing one leaves a standard descriptor open. */
export function terminalSize(fd: 1 | 2): [number, number] {
  const stream = new (builtin('tty').WriteStream)(fd);
  stream.destroy();
  return stream.getWindowSize();
}

export interface Input {
  readonly stream: Readable;
  /** While this is off, nothing is taken from the descriptor, so a child process or a synchronous read gets it all. */
  setReading(isReading: boolean): void;
  setRawMode(isRaw: boolean): void;
}

function openSource(options: SocketConstructorOpts): Readable {
  // What comes through the channel to the parent is messages, not input.
  if ((process.channel as { fd?: number } | undefined)?.fd === 0) return new (builtin('stream').PassThrough)();
  if (kindOfDescriptor(0) === 'terminal') return new (builtin('tty').ReadStream)(0, options);
  return new (builtin('net').Socket)({ fd: 0, readable: true, writable: false, ...options });
}

/** Standard input, which must not be a file. */
export function openInput(): Input {
  let isWanted = false;
  const stream = new (builtin('stream').Readable)({
    read: () => void (isWanted && source.resume()),
    destroy(error, done) {
      source.destroy();
      done(error);
    },
  });
  // Only a socket with `onread` stops reading when it is paused.
  const buffer = Buffer.allocUnsafe(INPUT_CHUNK);
  const onread = { buffer, callback: (length: number) => stream.push(Buffer.from(buffer.subarray(0, length))) };
  const source = openSource({ onread });
  source.pause();
  source.on('end', () => stream.push(null)).on('error', (error) => stream.destroy(error));
  return {
    stream,
    setReading(isReading) {
      isWanted = isReading;
      if (isReading) source.resume();
      else source.pause();
    },
    setRawMode: (isRaw) => void (source as ReadStream).setRawMode(isRaw),
  };
}
