/** The smallest parts of a state: bytes, whole numbers of any length, and runs of bytes with their length in front. */
import { createHasher } from '#platform/hash';
import type { Hasher } from '../../bytes/hasher.ts';
import { damaged } from './errors.ts';

export const NO_BYTES: Uint8Array = new Uint8Array();

export class ByteWriter {
  bytes: Uint8Array<ArrayBuffer>;
  length = 0;

  constructor(capacity = 64) {
    this.bytes = new Uint8Array(capacity);
  }

  get written(): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(0, this.length);
  }

  /** Adds `size` bytes, and gives the place of the first. It may replace `bytes`. */
  extend(size: number): number {
    const start = this.length;
    this.length += size;
    if (this.length > this.bytes.length) {
      const old = this.bytes;
      this.bytes = new Uint8Array(Math.max(this.length + 64, Math.ceil(old.length * 1.5)));
      this.bytes.set(old);
    }
    return start;
  }

  byte(value: number): void {
    const at = this.extend(1);
    this.bytes[at] = value;
  }

  /** Unsigned LEB128. */
  number(value: number): void {
    let rest = value;
    for (; rest > 0x7f; rest = Math.floor(rest / 0x80)) this.byte((rest % 0x80) | 0x80);
    this.byte(rest);
  }

  raw(bytes: Uint8Array): void {
    const at = this.extend(bytes.length);
    this.bytes.set(bytes, at);
  }

  sized(bytes: Uint8Array): void {
    this.number(bytes.length);
    this.raw(bytes);
  }
}

export class ByteReader {
  readonly bytes: Uint8Array;
  position = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
  }

  get left(): number {
    return this.bytes.length - this.position;
  }

  /** Passes over `size` bytes, and gives the place of the first. */
  skip(size: number): number {
    if (!(size <= this.left)) throw damaged();
    this.position += size;
    return this.position - size;
  }

  byte(): number {
    return this.bytes[this.skip(1)] as number;
  }

  number(): number {
    let value = 0;
    for (let unit = 1; unit <= Number.MAX_SAFE_INTEGER; unit *= 0x80) {
      const byte = this.byte();
      value += (byte & 0x7f) * unit;
      if (byte < 0x80) return value;
    }
    throw damaged();
  }

  raw(size: number): Uint8Array {
    return size === 0 ? NO_BYTES : this.bytes.subarray(this.skip(size), this.position);
  }

  sized(): Uint8Array {
    return this.raw(this.number());
  }
}

export function joined(parts: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const writer = new ByteWriter(parts.reduce((size, part) => size + part.length, 0));
  for (const part of parts) writer.raw(part);
  return writer.bytes;
}

export const areEqual = (a: Uint8Array, b: Uint8Array): boolean =>
  a.length === b.length && a.every((byte, index) => byte === b[index]);

export const DIGEST_BYTES = 8;

export const newHasher = (): Hasher => createHasher({ algorithm: 'sha256', key: undefined, outputLength: undefined });

/** The start of the SHA-256 of the parts, with text as UTF-8. */
export function digestOf(parts: Iterable<string | Uint8Array>): Uint8Array {
  const hasher = newHasher();
  for (const part of parts) hasher.update(part);
  return (hasher.digest(undefined) as Uint8Array).subarray(0, DIGEST_BYTES);
}
