/** Where a guest's descriptors 0, 1 and 2 lead. */
export interface Stdio {
  /** Whether they are the host process's own, which may be terminals and can be inherited. */
  readonly isReal: boolean;
  /** Returns once all of `data` is written, and keeps no reference to it. */
  write(fd: 1 | 2, data: string | Uint8Array): void;
  /** Waits for some input and returns its length: 0 at the end. */
  read(into: Uint8Array): number;
}

/** How much of standard input is read at a time. */
export const INPUT_CHUNK = 64 * 1024;
