import { type CodecOptions, MODES, type Mode } from '../../runtime/bytes/compression.ts';
import { t } from '../../runtime/core/codecs.ts';
import { codedError } from '../../runtime/core/errors.ts';
import { Holding } from '../../runtime/core/holding.ts';
import { MB } from '../../runtime/core/limits.ts';
import { constants, crc32, NativeCodec } from '../../runtime/platform/native.ts';
import { type Env, op } from '../env.ts';
import { limitedPlan, type Plan, type Progress, unlimitedPlan } from './costs.ts';

/** All three formats use these numbers. */
const CONTINUE = 0;
const FLUSH = 1;

/** One compressor or decompressor, which works in slices and pays for its memory as that grows. */
class Codec extends Holding {
  readonly #mode: Mode;
  readonly #plan: Plan;
  readonly #progress: Progress = { bytesIn: 0, bytesOut: 0, firstByte: 0 };
  #native: NativeCodec;
  #bytesUntilFlush: number;

  constructor(env: Env, mode: Mode, options: CodecOptions) {
    const { budget } = env;
    super(budget, 0);
    const { timeMs, cpuMs, memoryMb } = budget.limits;
    const isLimited = Math.min(timeMs, cpuMs, memoryMb) < Infinity;
    this.#mode = mode;
    this.#plan = isLimited ? limitedPlan(mode, options, memoryMb * MB) : unlimitedPlan(options);
    this.#bytesUntilFlush = this.#plan.flushEveryBytes ?? Infinity;
    budget.require(this.#stateBytes(0));
    this.#native = new NativeCodec(mode, this.#plan.options);
    this.grow(this.#stateBytes(0));
  }

  /** Returns how much of the input and of the output is left. */
  write(flush: number, input: Uint8Array, output: Uint8Array): [number, number] {
    if (flush > 3 && /^(Brotli|Zstd)/.test(this.#mode)) {
      throw codedError(RangeError, 'ERR_OUT_OF_RANGE', `${this.#mode} has no flush mode ${flush}`);
    }
    const native = this.#native;
    const progress = this.#progress;
    if (progress.bytesIn === 0) progress.firstByte = input[0] ?? 0;
    for (let read = 0, written = 0; ; this.budget.checkTime()) {
      const slice = input.subarray(read, read + Math.min(this.#plan.sliceBytes, this.#bytesUntilFlush));
      const isLast = read + slice.length === input.length;
      const mustFlush = slice.length === this.#bytesUntilFlush;
      this.grow(this.#stateBytes(slice.length));
      native.write(mustFlush ? FLUSH : isLast ? flush : CONTINUE, slice, output.subarray(written));
      const used = slice.length - native.inputLeft;
      read += used;
      progress.bytesIn += used;
      progress.bytesOut += output.length - native.outputLeft - written;
      written = output.length - native.outputLeft;
      this.#bytesUntilFlush -= used;
      const isStuck = native.outputLeft === 0 || native.inputLeft > 0;
      if (isStuck || (isLast && !mustFlush)) return [input.length - read, native.outputLeft];
      if (mustFlush) this.#bytesUntilFlush = this.#plan.flushEveryBytes ?? Infinity;
    }
  }

  setParams(level: number, strategy: number): void {
    if (!/^(Deflate|Gzip)/.test(this.#mode)) return;
    this.#native.setParams(level, strategy);
    Object.assign(this.#plan.options, { level, strategy });
  }

  /** The host's own reset would forget brotli's parameters, on which the plan rests. */
  reset(): void {
    const fresh = new NativeCodec(this.#mode, this.#plan.options);
    this.#native.close();
    this.#native = fresh;
    this.#bytesUntilFlush = this.#plan.flushEveryBytes ?? Infinity;
    Object.assign(this.#progress, { bytesIn: 0, bytesOut: 0 });
  }

  override close(): void {
    this.#native.close();
    super.close();
  }

  #stateBytes(moreInput: number): number {
    const state = this.#plan.stateBytes({ ...this.#progress, bytesIn: this.#progress.bytesIn + moreInput });
    return Math.ceil(state) + 2 * (this.#plan.options.dictionary?.length ?? 0);
  }
}

const options = t.record({
  windowBits: t.optional(t.int32),
  level: t.optional(t.int32),
  memLevel: t.optional(t.int32),
  strategy: t.optional(t.int32),
  dictionary: t.optional(t.bytes),
  pledgedSrcSize: t.optional(t.uint32),
  /** Pairs, so that a parameter has one spelling, and the plan reads the value that the host will use. */
  params: t.array(t.record({ key: t.uint32, value: t.int32 })),
});

export const zlib = {
  constants: op.pure([], t.data<Record<string, number>>(), constants),
  crc32: op.pure([t.stringOrBytes, t.uint32], t.uint32, (_, data, value) => crc32(data, value)),

  open: op.pure([t.oneOf(...MODES), options], t.uint32, (env, mode, given) => {
    const params = Object.fromEntries(given.params.map(({ key, value }) => [key, value]));
    return env.resources.add(new Codec(env, mode, { ...given, params }));
  }),
  write: op
    .pure(
      [t.uint32, t.oneOf(0, 1, 2, 3, 4, 5), t.bytes, t.bytes],
      t.data<[inputLeft: number, outputLeft: number]>(),
      (env, id, flush, input, output) => env.resources.get(id, Codec).write(flush, input, output),
    )
    .fills(3),
  setParams: op.pure([t.uint32, t.int32, t.int32], t.void, (env, id, level, strategy) =>
    env.resources.get(id, Codec).setParams(level, strategy),
  ),
  reset: op.pure([t.uint32], t.void, (env, id) => env.resources.get(id, Codec).reset()),
  /** As a request, this lets the loop take a turn between two steps. */
  pause: op.pure([], t.void, () => {}),
};
