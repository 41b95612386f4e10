import type { Stdio } from '../process/stdio.ts';

const NON_ASCII = /[^\0-\x7f]/;

/** Where a piece of output goes. */
export interface Outlet {
  readonly roomBytes: number;
  write(fd: 1 | 2, text: string, bytes: number): void;
  overflow(fd: 1 | 2): void;
}

/** A sandbox's standard streams: input given in advance, and output as text. */
export class SandboxStdio implements Stdio {
  readonly isReal = false;
  /** What is left to read. */
  input: string | Uint8Array;
  readonly #findOutlet: () => Outlet | undefined;
  /** Kept only while a character may be split between two writes of bytes. */
  readonly #decoders = new Map<1 | 2, TextDecoder>();

  /** `findOutlet` gives nothing for output that nobody wants. */
  constructor(input: string | Uint8Array, findOutlet: () => Outlet | undefined) {
    this.input = typeof input === 'string' ? input : new Uint8Array(input);
    this.#findOutlet = findOutlet;
  }

  get isMidCharacter(): boolean {
    return this.#decoders.size > 0;
  }

  write(fd: 1 | 2, data: string | Uint8Array): void {
    const outlet = data.length === 0 ? undefined : this.#findOutlet();
    if (outlet === undefined) return;
    const room = outlet.roomBytes;
    if (typeof data === 'string' && data.length <= room && !NON_ASCII.test(data)) {
      outlet.write(fd, data, data.length);
      return;
    }
    const bytes = typeof data === 'string' ? new TextEncoder().encode(data.slice(0, room + 1)) : data;
    const kept = bytes.subarray(0, room);
    const decoder = this.#decoders.get(fd) ?? new TextDecoder('utf-8', { ignoreBOM: true });
    if (typeof data === 'string' || (bytes.at(-1) as number) < 0x80) this.#decoders.delete(fd);
    else this.#decoders.set(fd, decoder);
    outlet.write(fd, decoder.decode(kept, { stream: true }), kept.length);
    if (kept.length === bytes.length) return;
    this.#decoders.delete(fd);
    outlet.overflow(fd);
  }

  /** For a guest that goes on from where an earlier one had this left to read. */
  rewind(input: string | Uint8Array): void {
    this.input = input;
    this.#decoders.clear();
  }

  read(into: Uint8Array): number {
    const input = typeof this.input === 'string' ? new TextEncoder().encode(this.input) : this.input;
    const part = input.subarray(0, into.length);
    into.set(part);
    this.input = input.subarray(part.length);
    return part.length;
  }
}
