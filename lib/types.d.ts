/** Types that all of `lib` shares. */

/** An object whose members are yet to be checked. */
type Fields = { [key: PropertyKey]: unknown };

/** A script's options, which it may leave out. */
type Options = Fields | null | undefined;

/** A script's function, which can be given anything and return anything. */
type Callback = (...args: unknown[]) => unknown;

/** Some function that is only kept or passed on here. */
type Callable = (...args: never[]) => unknown;

/** What an op, or `lib` itself, throws. */
type Failure = Error & { code?: string; errno?: number; syscall?: string; [field: string]: unknown };

/** Whoever listens knows what the event comes with. */
interface Emitter {
  on(name: string | symbol, listener: Callable): this;
  once(name: string | symbol, listener: Callable): this;
  off(name: string | symbol, listener: Callable): this;
  prependListener(name: string | symbol, listener: Callable): this;
  removeListener(name: string | symbol, listener: Callable): this;
  removeAllListeners(name?: string | symbol): this;
  emit(name: string | symbol, ...args: unknown[]): boolean;
  listeners(name: string | symbol): Callback[];
  rawListeners(name: string | symbol): Callback[];
  listenerCount(name: string | symbol): number;
  getMaxListeners(): number;
  setMaxListeners(count: number): this;
}

/** What `lib` uses of a stream, which may be a script's own. */
interface Stream extends Emitter {
  destroyed: boolean;
  errored: Error | null;
  readable: boolean;
  readableEnded: boolean;
  readableFlowing: boolean | null;
  readableLength: number;
  writable: boolean;
  writableEnded: boolean;
  writableFinished: boolean;
  writableLength: number;
  writableNeedDrain: boolean;
  isTTY?: boolean;
  columns?: number;
  destroy(error?: unknown): this;
  read(size?: number): unknown;
  push(chunk: unknown, encoding?: string): boolean;
  unshift(chunk: unknown): void;
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  setEncoding(encoding: string): this;
  pipe<Target>(target: Target, options?: object): Target;
  write(chunk: unknown, encoding?: unknown, callback?: Callable): boolean;
  end(chunk?: unknown, encoding?: unknown, callback?: Callable): this;
  cork(): void;
  uncork(): void;
  [Symbol.asyncIterator](): AsyncIterator<unknown>;
}

/** What `lib` uses of an `AbortSignal`, which may be a script's own. */
interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted(): void;
  addEventListener(type: string, listener: Callable, options?: object): void;
  removeEventListener(type: string, listener: Callable): void;
}
