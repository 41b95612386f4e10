import { once } from 'node:events';
import { Readable, type Writable } from 'node:stream';
import { CompareError } from './outcome.ts';
import { digestOf } from './recording.ts';

const LARGEST_INPUT_MB = 256;

/**
 * Standard input, kept so that every run gets all of it. Runs do not wait for its end, because a caller may leave a
 * pipe open that it never means to write to.
 */
export class SharedInput {
  readonly #source: Readable;
  readonly #chunks: Buffer[] = [];
  readonly #readers = new Set<Writable>();
  readonly #ended: Promise<unknown>;
  #size = 0;

  constructor(source: Readable = Readable.from([])) {
    this.#source = source;
    source.on('data', (chunk: Buffer) => {
      this.#chunks.push(chunk);
      this.#size += chunk.length;
      for (const reader of this.#readers) reader.write(chunk);
      if (this.#size > LARGEST_INPUT_MB * 2 ** 20) source.destroy(new Error(`it is over ${LARGEST_INPUT_MB} MB`));
    });
    this.#ended = once(source, 'end')
      .catch(() => {})
      .then(() => {
        for (const reader of this.#readers) reader.end();
      });
  }

  feed(reader: Writable): void {
    // A script need not read its input.
    reader.on('error', () => {});
    for (const chunk of this.#chunks) reader.write(chunk);
    if (this.#source.readable) this.#readers.add(reader.on('close', () => this.#readers.delete(reader)));
    else reader.end();
  }

  /** Throws if the runs were given only part of the input. */
  check(): void {
    const { errored } = this.#source;
    if (errored) throw new CompareError(`cannot read standard input: ${errored.message}`);
  }

  /** Undefined if there is no input. Waits up to `patienceMs` for it to begin, and then for its end. */
  async digest(patienceMs: number): Promise<string | undefined> {
    if (this.#size === 0) {
      await Promise.race([this.#ended, new Promise((resolve) => setTimeout(resolve, patienceMs).unref())]);
    }
    if (this.#size === 0) return undefined;
    await this.#ended;
    return digestOf(Buffer.concat(this.#chunks));
  }
}
