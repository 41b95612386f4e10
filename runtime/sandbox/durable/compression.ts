/**
 * Each host's libraries compress to other bytes, so a journal holds those that the guest was given. A compressor gives
 * nothing until it is flushed or finished, since only the program decides when that is.
 */
import type { Hasher } from '../../bytes/hasher.ts';
import type { Budget } from '../../core/budget.ts';
import { areEqual, joined, NO_BYTES, newHasher } from './bytes.ts';

/** The host's own compressor. It gives how much of the input and of the output is left. */
type Write = (flush: number, input: Uint8Array, output: Uint8Array) => [number, number];

export interface CompressorOwner {
  readonly budget: Budget;
  recallCompressed(subject: string, made: Uint8Array): Uint8Array;
}

const SLICE_BYTES = 65_536;
let slice: Uint8Array | undefined;

export const compresses = (mode: string): boolean => /^(Deflate|Gzip)|Compress$/.test(mode);

export class Compressor {
  /** It has given the start of another host's stream, which this one could not go on with. */
  isForeign = false;
  readonly #owner: CompressorOwner;
  readonly #mode: string;
  readonly #dictionary: Uint8Array;
  #input!: Hasher;
  #bytesIn = 0;
  #flushedAt = 0;
  #made: Uint8Array[] = [];
  #ungiven = NO_BYTES;
  #heldBytes = 0;

  constructor(owner: CompressorOwner, mode: string, dictionary = NO_BYTES) {
    this.#owner = owner;
    this.#mode = mode;
    this.#dictionary = new Uint8Array(dictionary);
    this.reset();
  }

  reset(): void {
    this.#input = newHasher();
    this.#input.update(this.#dictionary);
    [this.#bytesIn, this.#flushedAt, this.#made, this.#ungiven, this.isForeign] = [0, 0, [], NO_BYTES, false];
    this.#letGo();
  }

  write(flush: number, input: Uint8Array, output: Uint8Array, write: Write): [number, number] {
    const inputLeft = this.#ungiven.length > 0 ? input.length : this.#take(flush, input, write);
    const given = this.#ungiven.subarray(0, output.length);
    output.set(given);
    this.#ungiven = given.length < this.#ungiven.length ? this.#ungiven.subarray(given.length) : NO_BYTES;
    if (this.#ungiven.length + this.#made.length === 0) this.#letGo();
    return [inputLeft, output.length - given.length];
  }

  #take(flush: number, input: Uint8Array, write: Write): number {
    slice ??= new Uint8Array(SLICE_BYTES);
    let inputLeft = input.length;
    for (let room = 0; room === 0; ) {
      [inputLeft, room] = write(flush, input.subarray(input.length - inputLeft), slice);
      this.#owner.budget.charge(SLICE_BYTES - room);
      this.#heldBytes += SLICE_BYTES - room;
      if (room < SLICE_BYTES) this.#made.push(slice.slice(0, SLICE_BYTES - room));
    }
    this.#input.update(input.subarray(0, input.length - inputLeft));
    this.#bytesIn += input.length - inputLeft;
    if (flush !== 0 && this.#made.length > 0) this.#flush(flush === (this.#mode.endsWith('Compress') ? 2 : 4));
    return inputLeft;
  }

  #flush(isLast: boolean): void {
    const made = joined(this.#made.splice(0));
    const digest = this.#input.copy(undefined).digest('hex');
    this.#ungiven = this.#owner.recallCompressed(`${this.#mode} ${this.#flushedAt} ${digest}`, made);
    this.#flushedAt = this.#bytesIn;
    this.isForeign = !isLast && (this.isForeign || !areEqual(made, this.#ungiven));
  }

  #letGo(): void {
    this.#owner.budget.refund(this.#heldBytes);
    this.#heldBytes = 0;
  }
}
