import type { Budget } from '../core/budget.ts';
import { codedError } from '../core/errors.ts';
import type { Resource } from '../core/resources.ts';
import { type Change, CURRENT, Kind, kindOfMode, type OpenFile, type Stat } from '../files/backend.ts';
import { call, callLater } from '../files/errors.ts';

const MAX_FILE_BYTES = 2 ** 31 - 1;
const CHUNK_BYTES = 64 * 1024;
/** Little enough for the time limit to end a long read. */
const SLICE_BYTES = 16 * 1024 * 1024;

const tooLarge = (size: number): Error =>
  codedError(RangeError, 'ERR_FS_FILE_TOO_LARGE', `File size (${size}) is greater than 2 GiB`);

const changeName = (change: Change): string => ('mode' in change ? 'chmod' : 'uid' in change ? 'chown' : 'utime');

/** The system call that makes `change`, with Node's prefix for a descriptor or a link. */
export const changeCall = (change: Change, prefix: '' | 'f' | 'l'): string => prefix + changeName(change);

/** What it takes to open a sandbox's file again, as plain data. */
export interface SavedDescriptor {
  path: string;
  flags: number;
  ino: number;
  position: number;
}

/** An open file, with errors as Node words them and memory on the guest's account. */
export class Descriptor implements Resource {
  readonly file: OpenFile;
  /** Only for a file that has a number. */
  origin: Pick<SavedDescriptor, 'path' | 'flags'> | undefined;
  #position = 0;
  /** No back end can seek, so one that was opened again names its position each time. */
  #namesPosition = false;
  readonly #budget: Budget;
  readonly #refuseChange: (() => Error) | undefined;

  /** The system lets an owner change a file's mode and times through any descriptor, hence `refuseChange`. */
  constructor(file: OpenFile, budget: Budget, refuseChange?: () => Error) {
    this.file = file;
    this.#budget = budget;
    this.#refuseChange = refuseChange;
  }

  save(): SavedDescriptor | undefined {
    return this.origin && { ...this.origin, ino: Number(this.stat(false).ino), position: this.#position };
  }

  seek(position: number): void {
    this.#position = position;
    this.#namesPosition = true;
  }

  #at(position: number): number {
    return position === CURRENT && this.#namesPosition ? this.#position : position;
  }

  read(into: Uint8Array, position: number): number {
    const count = call('read', undefined, () => this.file.read(into, this.#at(position)));
    if (position === CURRENT) this.#position += count;
    return count;
  }

  readChunk(length: number, position: number): Uint8Array {
    this.#budget.require(length);
    const bytes = new Uint8Array(length);
    return bytes.subarray(0, this.read(bytes, position));
  }

  /** Like every method named so, this gives undefined if the plain form would not have to wait. */
  readChunkWaiting(length: number, position: number): Promise<Uint8Array> | undefined {
    const { waiting } = this.file;
    if (waiting === undefined) return undefined;
    this.#budget.charge(length);
    const bytes = new Uint8Array(length);
    return callLater('read', undefined, waiting.read(bytes, position))
      .then((count) => bytes.slice(0, count))
      .finally(() => this.#budget.refund(length));
  }

  /** 0 if it is not known, as for a pipe, or a file in `/proc`, which claims to be empty. */
  sizeToRead(): number {
    const { mode, size } = this.stat(false);
    const expected = kindOfMode(mode) === Kind.file ? Number(size) : 0;
    if (expected > MAX_FILE_BYTES) throw tooLarge(expected);
    return expected;
  }

  /** Reads until `into` is full or the file ends. */
  fill(into: Uint8Array): number {
    for (let length = 0; ; this.#budget.checkTime()) {
      const count = this.read(into.subarray(length, length + SLICE_BYTES), CURRENT);
      length += count;
      if (count === 0 || length === into.length) return length;
    }
  }

  /** From the current position to the end. */
  readAll(expected = this.sizeToRead()): Uint8Array {
    let bytes = this.#grow(undefined, expected || CHUNK_BYTES);
    for (let length = 0; ; bytes = this.#grow(bytes, length * 2)) {
      length += this.fill(bytes.subarray(length));
      if (length < bytes.length || expected > 0) return bytes.subarray(0, length);
    }
  }

  async readAllWaiting(): Promise<Uint8Array> {
    let bytes = this.#grow(undefined, CHUNK_BYTES);
    for (let length = 0; ; ) {
      const chunk = (await this.readChunkWaiting(CHUNK_BYTES, CURRENT)) ?? this.readChunk(CHUNK_BYTES, CURRENT);
      if (chunk.length === 0) return bytes.subarray(0, length);
      if (length + chunk.length > bytes.length) bytes = this.#grow(bytes, bytes.length * 2);
      bytes.set(chunk, length);
      length += chunk.length;
    }
  }

  #grow(old: Uint8Array | undefined, size: number): Uint8Array {
    if (size > MAX_FILE_BYTES) throw tooLarge(size);
    this.#budget.require(size);
    const bytes = new Uint8Array(size);
    if (old !== undefined) bytes.set(old);
    return bytes;
  }

  write(bytes: Uint8Array, position: number): number {
    const count = call('write', undefined, () => this.file.write(bytes, this.#at(position)));
    if (position === CURRENT) this.#position += count;
    // A sandbox's devices and standard streams, which are no files, refuse changes.
    if (this.#refuseChange === undefined) this.#budget.tally.writtenBytes += count;
    return count;
  }

  writeWaiting(bytes: Uint8Array, position: number): Promise<number> | undefined {
    const { waiting } = this.file;
    return waiting && callLater('write', undefined, waiting.write(bytes, position));
  }

  writeAll(bytes: Uint8Array): void {
    for (let done = 0; done < bytes.length; ) done += this.write(bytes.subarray(done), CURRENT);
  }

  async writeAllWaiting(bytes: Uint8Array): Promise<void> {
    for (let done = 0; done < bytes.length; ) {
      const rest = bytes.subarray(done);
      done += (await this.writeWaiting(rest, CURRENT)) ?? this.write(rest, CURRENT);
    }
  }

  stat(bigint: boolean): Stat {
    return call('fstat', undefined, () => this.file.stat(bigint));
  }

  truncate(length: number): void {
    call('ftruncate', undefined, () => this.file.truncate(length));
  }

  change(change: Change): void {
    if (this.#refuseChange !== undefined) throw this.#refuseChange();
    call(changeCall(change, 'f'), undefined, () => this.file.change(change));
  }

  flush(dataOnly: boolean): void {
    call(dataOnly ? 'fdatasync' : 'fsync', undefined, () => this.file.flush(dataOnly));
  }

  close(): void {
    call('close', undefined, () => this.file.close());
  }
}
