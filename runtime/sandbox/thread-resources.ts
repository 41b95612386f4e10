import { openLibrary } from '#platform/library';
import { randomFill } from '#platform/random';
import type { Library } from '../code/library.ts';
import { codedError } from '../core/errors.ts';
import { Engine } from '../engine/engine.ts';
import { BORROWED_THREAD_STACK_BYTES } from '../platform/stack.ts';
import { engineModule } from './engine-module.ts';

const MAX_IDLE_ENGINES = 8;
const SEEDS_PER_REFILL = 256;

let borrowed: ThreadResources | undefined;

/** What the sandboxes of one thread share. None of it holds anything of a guest once the next has started. */
export class ThreadResources {
  readonly library: Library;
  readonly stackBytes: number;
  readonly #module: WebAssembly.Module;
  readonly #image: Uint8Array;
  readonly #idle: Engine[] = [];
  readonly #seeds = new Int32Array(SEEDS_PER_REFILL * 2);
  #seedsLeft = 0;
  #buildId: string | undefined;

  constructor(module: WebAssembly.Module, stackBytes: number) {
    const { library, image } = openLibrary(module);
    this.library = library;
    this.#image = image;
    this.#module = module;
    this.stackBytes = stackBytes;
  }

  /** For the embedder's own thread. */
  static borrowed(): ThreadResources {
    borrowed ??= new ThreadResources(engineModule(), BORROWED_THREAD_STACK_BYTES);
    return borrowed;
  }

  get buildId(): string {
    this.#buildId ??= this.library.manifest.buildId;
    return this.#buildId;
  }

  /** An engine wiped and reset from an image, with a random stream of its own. */
  acquire(image: Uint8Array = this.#image): Engine {
    const engine = this.#idle.pop() ?? this.#newEngine();
    engine.restore(image);
    if (this.#seedsLeft === 0) {
      randomFill(new Uint8Array(this.#seeds.buffer));
      this.#seedsLeft = this.#seeds.length;
    }
    engine.seedRandom(this.#seeds[--this.#seedsLeft] as number, this.#seeds[--this.#seedsLeft] as number);
    return engine;
  }

  release(engine: Engine): void {
    engine.forgetHost();
    if (!engine.hasGrown && this.#idle.length < MAX_IDLE_ENGINES) this.#idle.push(engine);
  }

  #newEngine(): Engine {
    try {
      return new Engine(this.#module);
    } catch (cause) {
      const message = 'The host has no memory or address space left for another sandbox';
      throw Object.assign(codedError(Error, 'ERR_MINIRT_TOO_MANY_SANDBOXES', message), { cause });
    }
  }
}
