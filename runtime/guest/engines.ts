import { steadyTime } from '#platform/clock';
import { openLibrary } from '#platform/library';
import { later, soon } from '#platform/scheduler';
import type { Library } from '../code/library.ts';
import { occupyThread } from '../core/budget.ts';
import { codedError } from '../core/errors.ts';
import { Engine } from '../engine/engine.ts';
import { Warming } from './warming.ts';

const MAX_IDLE_ENGINES = 8;
/** After a rest this long between two guests, the next is not expected at once. */
const LONG_REST_MS = 3;

const SETTLED = Promise.resolve();

export interface Image {
  image: Uint8Array;
  /** Only for one that may be used again. */
  id?: string;
}

interface Idle {
  engine: Engine;
  next: Image | undefined;
  readyWith: string | undefined;
}

/** Where the guests of one thread get their engines. None holds anything of a guest once the next has started. */
export class Engines {
  readonly library: Library;
  /** How much of the C stack a guest may use. The thread's own stack must be larger: see `platform/stack.ts`. */
  readonly stackBytes: number;
  readonly warming = new Warming(this);
  readonly #module: WebAssembly.Module;
  readonly #fresh: Image;
  readonly #idle: Idle[] = [];
  #isPreparing = false;
  #releasedAt = Infinity;
  #hasRested = false;
  #buildId: string | undefined;

  constructor(module: WebAssembly.Module, stackBytes: number) {
    const { library, image } = openLibrary(module);
    this.library = library;
    this.#fresh = { image, id: '' };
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

  /** An engine that holds `saved` and nothing else: by default, the heap as it is after `node.js`. */
  restore(saved: Image = this.#fresh): Engine {
    this.#hasRested = steadyTime() - this.#releasedAt > LONG_REST_MS;
    const readyAt = saved.id === undefined ? -1 : this.#idle.findLastIndex(({ readyWith }) => readyWith === saved.id);
    const idle = this.#idle.splice(readyAt, 1)[0];
    if (readyAt !== -1) return (idle as Idle).engine;
    return occupyThread(() => {
      const engine = idle?.engine ?? this.create();
      engine.restore(saved.image);
      return engine;
    });
  }

  /** `next` is what it will most likely be wanted for, which it is made ready for while the thread has nothing to do. */
  release(engine: Engine, next: Image = this.#fresh): void {
    engine.forgetHost();
    if (engine.hasGrown || this.#idle.length === MAX_IDLE_ENGINES) return;
    this.#idle.push({ engine, next, readyWith: undefined });
    if (!this.#isPreparing) SETTLED.then(this.#plan);
    this.#isPreparing = true;
  }

  /** Once the guest's result has been sent. The embedder's thread may need this core to take it, so a wipe waits if it can. */
  readonly #plan = (): void => {
    this.#releasedAt = steadyTime();
    if (this.#hasRested) later(this.#prepare, 1, false);
    else soon(this.#prepare);
  };

  readonly #prepare = (): void => {
    this.#isPreparing = false;
    for (const idle of this.#idle) {
      if (idle.next === undefined) continue;
      idle.engine.restore(idle.next.image);
      idle.readyWith = idle.next.id;
      idle.next = undefined;
    }
  };
}
