import { readAsset } from '#platform/assets';
import { randomFill } from '#platform/random';
import { codedError } from '../core/errors.ts';
import { Library } from '../core/library.ts';
import { BORROWED_THREAD_STACK_BYTES } from '../core/stack.ts';
import { Engine } from '../engine/engine.ts';

const MAX_IDLE_ENGINES = 8;
const SEEDS_PER_REFILL = 256;

let compiled: WebAssembly.Module | undefined;
let borrowed: ThreadResources | undefined;

/** One compiled module serves every thread, and so does the optimised code that it gains as it runs. */
export function engineModule(): WebAssembly.Module {
  compiled ??= new WebAssembly.Module(readAsset('engine.wasm'));
  return compiled;
}

/** What the sandboxes of one thread share. None of it holds anything of a guest once the next has started. */
export class ThreadResources {
  readonly library = new Library(readAsset);
  readonly stackBytes: number;
  readonly #module: WebAssembly.Module;
  readonly #image = readAsset('image.bin');
  readonly #idle: Engine[] = [];
  readonly #seeds = new Int32Array(SEEDS_PER_REFILL * 2);
  #seedsLeft = 0;
  #buildId: string | undefined;

  constructor(module: WebAssembly.Module, stackBytes: number) {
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
