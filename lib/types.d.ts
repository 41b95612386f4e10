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
type Failure = Error & Fields & { code?: string; errno?: number; syscall?: string };

/** Whoever listens knows what the event comes with. */
interface Emitter {
  on(name: PropertyKey, listener: Callable): this;
  once(name: PropertyKey, listener: Callable): this;
  off(name: PropertyKey, listener: Callable): this;
  prependListener(name: PropertyKey, listener: Callable): this;
  removeListener(name: PropertyKey, listener: Callable): this;
  removeAllListeners(name?: PropertyKey): this;
  emit(name: PropertyKey, ...args: unknown[]): boolean;
  listeners(name: PropertyKey): Callable[];
  rawListeners(name: PropertyKey): Callable[];
  listenerCount(name: PropertyKey, listener?: Callable): number;
  getMaxListeners(): number;
  setMaxListeners(count: number): this;
}

/** What `lib` uses of a stream, which may be a script's own, and may only read or only write. */
interface Stream extends StreamBase {
  end(chunk?: unknown, encoding?: unknown, callback?: unknown): this;
}

/** In a file's `ReadStream`, `end` is an offset. */
interface StreamBase extends Emitter {
  get closed(): boolean;
  get destroyed(): boolean;
  set destroyed(value: boolean);
  get errored(): Error | null;
  get readable(): boolean;
  set readable(value: boolean);
  get readableEncoding(): string | null;
  get readableEnded(): boolean;
  get readableFlowing(): boolean | null;
  set readableFlowing(value: boolean | null);
  get readableHighWaterMark(): number;
  get readableLength(): number;
  get readableObjectMode(): boolean;
  get writable(): boolean;
  set writable(value: boolean);
  get writableCorked(): number;
  get writableEnded(): boolean;
  get writableFinished(): boolean;
  get writableHighWaterMark(): number;
  get writableLength(): number;
  get writableNeedDrain(): boolean;
  get writableObjectMode(): boolean;
  allowHalfOpen: boolean;
  get readableDidRead(): boolean;
  get writableBuffer(): { chunk: string | Uint8Array; encoding: string }[];
  _events: Fields;
  _eventsCount: number;
  _readableState: Fields & { pipes: unknown[] };
  _writableState: Fields;
  _read(size: number): void;
  _write(chunk: never, encoding: string, callback: Callback): void;
  _final(callback: Callback): void;
  _destroy(error: unknown, callback: Callback): void;
  _undestroy(): void;
  destroy(error?: unknown, callback?: Callable): unknown;
  read(size?: number): unknown;
  push(chunk: unknown, encoding?: string): boolean;
  unshift(chunk: unknown): void;
  pause(): this;
  resume(): this;
  isPaused(): boolean;
  setEncoding(encoding: string): this;
  setDefaultEncoding(encoding: string): this;
  pipe<Target>(target: Target, options?: object): Target;
  compose(stage: unknown): Stream;
  unpipe(target?: object): this;
  write(chunk: unknown, encoding?: unknown, callback?: unknown): boolean;
  cork(): void;
  uncork(): void;
  [Symbol.asyncIterator](): AsyncIterator<unknown>;
}

interface StreamClass {
  new (options?: unknown): Stream;
  prototype: Stream;
  call(self: object, options?: unknown): void;
  from(source: unknown, options?: object): Stream;
  toWeb(stream: Stream): { readable: unknown; writable: unknown };
}

/** What `lib` uses of an `AbortSignal`, which may be a script's own. */
interface Signal {
  readonly aborted: boolean;
  readonly reason: unknown;
  throwIfAborted(): void;
  addEventListener(type: string, listener: Callable, options?: object): void;
  removeEventListener(type: string, listener: Callable): void;
}

/** The command line's options, by their long names. Those that take no value are true. */
type Flags = Partial<
  Record<
    | 'run'
    | 'test-shard'
    | 'test-global-setup'
    | 'watch-kill-signal'
    | 'channel'
    | 'dns-result-order'
    | 'eval'
    | 'input-type'
    | 'stack-trace-limit'
    | 'title',
    string
  > &
    Record<'disable-warning' | 'conditions' | 'env-file' | 'env-file-if-exists' | 'import' | 'require', string[]> &
    Record<'test-reporter' | 'test-reporter-destination' | 'watch-path' | 'watched-files', string[]> &
    Record<'test-isolation', 'process' | 'none'> &
    Record<'watch' | 'test-only' | 'test-force-exit', boolean> &
    Record<'allow-env' | 'allow-fs-read' | 'allow-fs-write' | 'allow-net', string[]>
> &
  Record<string, unknown>;

/** Hears from the host. Whoever writes one declares what it is given. */
type Handler = { hear(...args: unknown[]): unknown }['hear'];

/** What an op's failure is until `fromHost` has made an error of it. */
type ErrorData = { name: string; message: string; code?: string; errno?: number; syscall?: string };

/** A context's global object, whose built-ins are its own. */
type Realm = typeof globalThis;
