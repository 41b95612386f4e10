/** The clocks and the chance of a durable guest, which follow from its journal. */
import { createHasher } from '#platform/hash';
import { REAL_WORLD, type World } from '../../core/world.ts';
import { ByteWriter } from './bytes.ts';
import type { Journal } from './journal.ts';

/** Each has draws of its own, so that what `lib` takes for itself leaves the program's as they were. */
export const Stream = { bytes: 0, uuids: 1, words: 2, runtime: 3 } as const;

const SECRET_BYTES = 32;
export const MATH_SEED_BYTES = 8;

function freshBytes(count: number): Uint8Array {
  const bytes = new Uint8Array(count);
  REAL_WORLD.fillRandom(bytes);
  return bytes;
}

export const newMathSeed = (): Uint8Array => freshBytes(MATH_SEED_BYTES);

export class DurableWorld implements World {
  readonly isRecorded = true;
  readonly #journal: Journal;
  /** The step that began this sitting. Each has a secret of its own, so two resumes of one state share no new value. */
  #sitting = 0;
  #secret: Uint8Array | undefined;

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  beginSitting(): void {
    this.#sitting = this.#journal.steps;
    this.#secret = undefined;
  }

  now(): number {
    return this.#journal.clock;
  }

  steadyTime(): number {
    return this.#journal.clock;
  }

  draw(stream: number, length: number): Uint8Array {
    const journal = this.#journal;
    this.#secret = journal.recall(`secret ${this.#sitting}`, () => this.#secret ?? freshBytes(SECRET_BYTES));
    const input = new ByteWriter();
    input.raw(this.#secret);
    for (const number of [journal.steps, stream, journal.count(stream)]) input.number(number);
    if (stream !== Stream.runtime) journal.deeds++;
    const hasher = createHasher({ algorithm: 'shake256', key: undefined, outputLength: length });
    hasher.update(input.written);
    return hasher.digest(undefined) as Uint8Array;
  }

  fillRandom(bytes: Uint8Array): void {
    bytes.set(this.draw(Stream.runtime, bytes.length));
  }

  randomUUID(): string {
    const digits = Array.from(this.draw(Stream.uuids, 16), (byte, index) => {
      const marked = index === 6 ? (byte & 0x0f) | 0x40 : index === 8 ? (byte & 0x3f) | 0x80 : byte;
      return marked.toString(16).padStart(2, '0');
    });
    return digits.join('').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
  }

  randomWord(): number {
    return wordAt(this.draw(Stream.words, 4), 0);
  }
}

export const wordAt = (bytes: Uint8Array, place: number): number =>
  new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getInt32(place, true);
