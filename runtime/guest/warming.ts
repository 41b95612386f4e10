/**
 * Lets the guests of a snapshot start warm. Short ones never get hot by themselves, so now and then one takes notes on
 * all that it runs. From the notes of those that have ended, the thread makes a second image, with compiled code.
 */
import { steadyTime } from '#platform/clock';
import { Budget, occupyThread } from '../core/budget.ts';
import { Halt } from '../core/errors.ts';
import { MB, NO_LIMITS } from '../core/limits.ts';
import type { Engine, Lessons } from '../engine/engine.ts';
import type { Engines, Image } from './engines.ts';

/** The second image is a copy, which no guest pays for. */
const MAX_IMAGE_BYTES = 32 * MB;
const MAX_SNAPSHOTS = 16;
/** A guest with less room than this beside the snapshot does without the code, which would count against it. */
const FEWEST_SPARE_MB = 32;
const FIRST_SCOUT = 16;
const SCOUTS_IN_A_ROW = 2;
/** Each time, this many times as many guests go by before the next ones take notes. */
const BACK_OFF = 4;

const MAX_TEACHING_MS = 1000;
/** The thread has other guests to serve, so each start does only this much of the teaching. */
const SLICE_MS = 16;

/** Yields after each slice. Gives nothing if it takes too long or too much memory, or if the snapshot is damaged. */
function* teach(engine: Engine, lessons: Lessons): Generator<void, Uint8Array | undefined> {
  let sliceStart = steadyTime();
  let leftMs = MAX_TEACHING_MS;
  const giveUp = (): never => {
    throw new Halt('ERR_MINIRT_ENGINE_FAILURE', 'The snapshot could not be warmed');
  };
  const checkTime = () => steadyTime() - sliceStart > leftMs && giveUp();
  engine.host = { checkTime, outOfMemory: giveUp } as unknown as Engine['host'];
  engine.linker.start(
    {},
    new Budget({ ...NO_LIMITS, memoryMb: engine.usedBytes / MB + FEWEST_SPARE_MB }, engine, giveUp),
  );
  try {
    engine.tiering.start();
    for (const _ of engine.tiering.teach(lessons)) {
      checkTime();
      if (steadyTime() - sliceStart < SLICE_MS) continue;
      leftMs -= steadyTime() - sliceStart;
      yield;
      sliceStart = steadyTime();
    }
    return engine.save();
  } catch (error) {
    if ([Halt, RangeError, WebAssembly.RuntimeError].some((type) => error instanceof type)) return undefined;
    throw error;
  }
}

interface Progress {
  readonly lessons: Lessons;
  starts: number;
  nextScout: number;
  nextImage: number;
  hasNews: boolean;
  warmed: Image | undefined;
}

/** Stands in front of a thread's `Engines` for the guests that start from a snapshot. */
export class Warming {
  readonly #engines: Engines;
  /** By the snapshot's id, the least recently used first. */
  readonly #progress = new Map<string | undefined, Progress>();
  /** There is one at a time, since it holds an engine. */
  #renewal: Generator<void> | undefined;

  constructor(engines: Engines) {
    this.#engines = engines;
  }

  static suits({ image }: Image, memoryMb: number): boolean {
    return image.length <= MAX_IMAGE_BYTES && memoryMb >= image.length / MB + FEWEST_SPARE_MB;
  }

  restore(snapshot: Image): Engine {
    const progress = this.#progressOf(snapshot);
    const isScout = ++progress.starts >= progress.nextScout;
    if (progress.starts >= progress.nextScout + SCOUTS_IN_A_ROW - 1) progress.nextScout *= BACK_OFF;
    if (!isScout && progress.hasNews && progress.starts >= progress.nextImage)
      this.#renewal ??= this.#renew(snapshot, progress);
    if (this.#renewal?.next().done) this.#renewal = undefined;
    const engine = this.#engines.restore(progress.warmed ?? snapshot);
    engine.tiering.isScout = isScout;
    return engine;
  }

  release(engine: Engine, snapshot: Image): void {
    const progress = this.#progressOf(snapshot);
    if (occupyThread(() => engine.tiering.learn(progress.lessons, snapshot.image.length))) progress.hasNews = true;
    this.#engines.release(engine, progress.warmed ?? snapshot);
  }

  #progressOf({ id }: Image): Progress {
    const fresh = { starts: 0, nextScout: FIRST_SCOUT, nextImage: 0, hasNews: false, warmed: undefined };
    const progress = this.#progress.get(id) ?? { lessons: new Map(), ...fresh };
    this.#progress.delete(id);
    this.#progress.set(id, progress);
    if (this.#progress.size > MAX_SNAPSHOTS) this.#progress.delete(this.#progress.keys().next().value);
    return progress;
  }

  *#renew(snapshot: Image, progress: Progress): Generator<void> {
    progress.hasNews = false;
    progress.nextImage = progress.starts * 2;
    const engine = this.#engines.restore(snapshot);
    const slices = teach(engine, progress.lessons);
    const advance = () => occupyThread(() => slices.next());
    let slice = advance();
    for (; !slice.done; slice = advance()) yield;
    const image = slice.value;
    if (image !== undefined) progress.warmed = { image, id: `${snapshot.id} ${progress.starts}` };
    this.#engines.release(engine, progress.warmed ?? snapshot);
    let bytes = 0;
    for (const each of [...this.#progress.values()].reverse()) {
      bytes += each.warmed?.image.length ?? 0;
      if (bytes > 2 * MAX_IMAGE_BYTES) each.warmed = undefined;
    }
  }
}
