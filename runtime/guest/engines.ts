import { openLibrary } from '#platform/library';
import type { Library } from '../code/library.ts';
import { codedError } from '../core/errors.ts';
import { Engine } from '../engine/engine.ts';

const MAX_IDLE_ENGINES = 8;

/** Where the guests of one thread get their engines. None holds anything of a guest once the next has started. */
export class Engines {
  readonly library: Library;
  /** How much of the C stack a guest may use. The thread's own stack must be larger: see `platform/stack.ts`. */
  readonly stackBytes: number;
  readonly #module: WebAssembly.Module;
  readonly #image: Uint8Array;
  readonly #idle: Engine[] = [];
  #buildId: string | undefined;

  constructor(module: WebAssembly.Module, stackBytes: number) {
    const { library, image } = openLibrary(module);
    this.library = library;
    this.#image = image;
    this.#module = module;
    this.stackBytes = stackBytes;
  }

  get buildId(): string {
    this.#buildId ??= this.library.manifest.buildId;
    return this.#buildId;
  }

  /** An engine with nothing in it. */
  create(): Engine {
    try {
      return new Engine(this.#module);
    } catch (cause) {
      const message = 'The host has no memory or address space left for another sandbox';
      throw Object.assign(codedError(Error, 'ERR_MINIRT_TOO_MANY_SANDBOXES', message), { cause });
    }
  }

  /** Wipes an engine and resets it from an image: by default, the heap as it is after `node.js`. */
  restore(image = this.#image, engine = this.#idle.pop() ?? this.create()): Engine {
    engine.restore(image);
    return engine;
  }

  release(engine: Engine): void {
    engine.forgetHost();
    if (!engine.hasGrown && this.#idle.length < MAX_IDLE_ENGINES) this.#idle.push(engine);
  }
}
