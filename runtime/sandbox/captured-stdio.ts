import { MB } from '../core/limits.ts';
import type { Stdio } from '../process/stdio.ts';
import type { OutputListener } from './backend.ts';

const NON_ASCII = /[^\0-\x7f]/;

/** A sandbox's standard streams: input given in advance, and output kept as text. */
export class CapturedStdio implements Stdio {
  readonly isReal = false;
  stdout = '';
  stderr = '';
  readonly #listener: OutputListener | undefined;
  readonly #onOverflow: () => never;
  readonly #limit: number;
  /** A character may be split between two writes of bytes. */
  readonly #decoders: (TextDecoder | undefined)[] = [];
  #input: string | Uint8Array;
  #size = 0;

  constructor(
    input: string | Uint8Array,
    limitMb: number,
    listener: OutputListener | undefined,
    onOverflow: () => never,
  ) {
    this.#input = typeof input === 'string' ? input : new Uint8Array(input);
    this.#limit = limitMb * MB;
    this.#listener = listener;
    this.#onOverflow = onOverflow;
  }

  /** Forgets the output so far, which then no longer counts against the limit. */
  clear(): void {
    this.stdout = '';
    this.stderr = '';
    this.#size = 0;
  }

  write(fd: 1 | 2, data: string | Uint8Array): void {
    const room = this.#limit - this.#size;
    const isShortAscii = typeof data === 'string' && data.length <= room && !NON_ASCII.test(data);
    if (isShortAscii) {
      this.#append(fd, data, data.length);
      return;
    }
    const bytes = typeof data === 'string' ? new TextEncoder().encode(data.slice(0, room + 1)) : data;
    const kept = bytes.subarray(0, room);
    this.#decoders[fd] ??= new TextDecoder('utf-8', { ignoreBOM: true });
    this.#append(fd, this.#decoders[fd].decode(kept, { stream: true }), kept.length);
    if (kept.length < bytes.length) this.#onOverflow();
  }

  read(into: Uint8Array): number {
    const input = typeof this.#input === 'string' ? new TextEncoder().encode(this.#input) : this.#input;
    const part = input.subarray(0, into.length);
    into.set(part);
    this.#input = input.subarray(part.length);
    return part.length;
  }

  #append(fd: 1 | 2, text: string, size: number): void {
    if (text !== '') this.#listener?.(fd, text);
    // Someone who takes the output as it comes and sets no limit wants a stream, not a copy that grows for ever.
    if (this.#listener !== undefined && this.#limit === Infinity) return;
    this.#size += size;
    if (fd === 1) this.stdout += text;
    else this.stderr += text;
  }
}
