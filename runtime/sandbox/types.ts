import type { CpuProfile } from '../core/cpu-profile.ts';
import type { Limits } from '../core/limits.ts';
import type { TraceEvent } from '../core/trace.ts';
import type { Usage } from '../core/usage.ts';

export type { CpuProfile, Limits, TraceEvent, Usage };

/** A real folder, shown to the guest at some path. */
export interface Mount {
  /** The folder on the host. A relative path starts at the host's working folder. */
  from: string | URL;
  /** Lets the guest change it. With `overlay` its edits stay in memory, and the disk never changes. Default `false`. */
  write?: boolean | 'overlay';
}

export interface CodeOptions {
  /** Strips TypeScript's types from the code before it runs. */
  typescript?: boolean;
  /** The name that stacks show for the code. Default `[eval]`, and `[cell-1]` and so on for cells. */
  filename?: string;
}

/** What one call has to itself. */
export interface CallOptions {
  /** Fails the call with an `AbortError` when aborted. The sandbox goes on. */
  signal?: AbortSignal;
  /** `timeMs` and `outputMb` take the place of the sandbox's. `cpuMs` counts only this call's own code. */
  limits?: Partial<Pick<Limits, 'timeMs' | 'cpuMs' | 'outputMb'>>;
  /** Gets the standard output that the call causes, as it is written, even after the call has finished. */
  onStdout?: (text: string) => void;
  /** The same for standard error. */
  onStderr?: (text: string) => void;
  /** In place of the sandbox's `profile`. */
  profile?: boolean;
}

export interface CellOptions extends CodeOptions, CallOptions {
  /** In place of the sandbox's `collect`. */
  collect?: string;
}

export interface SandboxOptions extends CodeOptions {
  /** In-memory files by guest path. A relative path starts at `cwd`. */
  files?: Record<string, string | Uint8Array>;
  /** Real folders by guest path. */
  mounts?: Record<string, Mount>;
  /** A guest folder, made if need be. The result of `run` or of a cell has the files that it made or changed there. */
  collect?: string;
  /** The guest's working folder, which is made if need be. Default `/app`. */
  cwd?: string;
  /** The guest's `process.env`. Nothing of the host's is inherited. */
  env?: Record<string, string | undefined>;
  /** What the guest finds in `process.argv.slice(2)`. */
  argv?: readonly string[];
  /** All of the guest's standard input. */
  stdin?: string | Uint8Array;
  /** An IANA name such as `Europe/Paris`. Default `UTC`. */
  timeZone?: string;
  /**
   * Globals for the guest. Data is copied; functions stay on the host and are called from the guest. A class instance
   * here, or in a plain object here, keeps the methods of its class.
   */
  globals?: object;
  /** Like `globals`, but for `require(name)` and `import name`. */
  modules?: object;
  /** The fields of a host function's error that the guest gets besides its name, message and code, such as `status`. */
  errorFields?: readonly string[];
  /** Hosts that the guest may connect to, such as `api.example.com:443` or `*.example.com`. None by default. */
  net?: readonly string[];
  /**
   * Makes the requests of the guest's `fetch`, to log them, mock them or add credentials. It is called for each hop,
   * with `redirect: 'manual'`, and only for hosts that `net` lists. Which address it connects to is up to it.
   */
  fetch?: (url: string, init: RequestInit & { headers: Headers }) => Response | Promise<Response>;
  /**
   * Resolves names in place of the system, for every connection and `dns.lookup`. It gives IP addresses, or none for a
   * name that does not exist. It is asked only about names that `net` lists, and `net` still judges its answers.
   */
  lookup?: (hostname: string) => readonly string[] | Promise<readonly string[]>;
  /** Lets the guest start programs with the host's rights, which gives it everything. */
  childProcess?: boolean;
  /** Lets the guest load `.node` addons from its mounts into the host, which gives it everything. */
  addons?: boolean;
  limits?: Partial<Limits>;
  /** Gets the guest's standard output as it is written. */
  onStdout?: (text: string) => void;
  /** Gets the guest's standard error as it is written. */
  onStderr?: (text: string) => void;
  /**
   * Gets what `--trace-boot` and `--trace-loop` show, up to 100,000 events. Each comes when it ends, so after those
   * that lie within it. A traced guest runs its callbacks more slowly.
   */
  onTrace?: (event: TraceEvent) => void;
  /** Gives each result, and each call's error, a CPU profile. */
  profile?: boolean;
  /** Hears once of each thing that the guest was denied, even if the guest caught the error. */
  onDenied?: (denial: { permission: string; resource: string }) => void;
  /** Ends the sandbox when aborted. Calls under way reject with an `AbortError`. */
  signal?: AbortSignal;
  /** Starts from the heap, modules and in-memory files of an earlier sandbox. Grants and limits are not inherited. */
  snapshot?: Snapshot;
  /** Keeps a journal, so that a host function can `pause()` and the sandbox can be saved. */
  durable?: boolean;
  /** For `createSandbox`: brings back the durable sandbox that `save()` gave this for. */
  state?: Uint8Array;
  /** `worker`, the default, keeps the host responsive. `inline` runs on this thread, for the cheapest calls. */
  thread?: 'worker' | 'inline';
  /** `false` compiles no hot code or pattern to WebAssembly. The strings are for testing the compiler. */
  jit?: boolean | 'eager' | 'failing';
}

export interface ResumeOptions extends SandboxOptions {
  /** By the ids in `paused`. An `Error` makes the guest's call fail. Those that are left out go on waiting. */
  answers?: Record<string, unknown>;
}

export interface ProcessResult {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** Only with `profile`. As JSON it is a `.cpuprofile` file. */
  profile?: CpuProfile;
}

export interface RunResult<T = unknown> extends ProcessResult {
  /** A copy of the code's value. */
  value: T;
  /** Only with `collect`: by guest path. */
  files?: Record<string, Uint8Array>;
  /** Only while a durable run waits for answers. It then has no value yet. */
  paused?: { id: string; detail: unknown }[];
  /** With `paused`, for `resume`. When a resumed call of a lasting sandbox has ended, for `createSandbox`. */
  state?: Uint8Array;
  usage: Usage;
}

/** How a call rejects: with the guest's own error, or with a limit's. */
export interface SandboxError extends Error {
  /** Whose doing it was. The host sets it, so a guest that throws the code of a limit cannot pass for one. */
  origin: 'guest' | 'limit' | 'host';
  code?: string;
  /** For `createSandbox`, if this is how a resumed call of a lasting sandbox has ended. */
  state?: Uint8Array;
  stdout: string;
  stderr: string;
  /** Of the call, up to its failure. */
  usage: Usage;
  /** The same, with `profile`. */
  profile?: CpuProfile;
}

declare const snapshotBrand: unique symbol;

/** A frozen sandbox. It can be sent to another thread with `postMessage`, which leaves its host functions behind. */
export interface Snapshot {
  readonly [snapshotBrand]: true;
}

/** These arrive as the same class. */
type Whole =
  Date | RegExp | Error | ArrayBuffer | ArrayBufferView | URL | Headers | Blob | Request | Response | AbortSignal;

/** Symbols, and objects whose content is out of sight, such as a `WeakMap` or a `FormData`. */
type Uncopyable =
  | symbol
  | { readonly [Symbol.toStringTag]: string }
  | FormData
  | URLSearchParams
  | AbortController
  | IterableIterator<unknown>;

type RemoteObject<T> =
  T extends Map<infer Key, infer Value>
    ? Map<Remote<Key>, Remote<Value>>
    : T extends Set<infer Member>
      ? Set<Remote<Member>>
      : T extends Promise<infer Value>
        ? Promise<Remote<Value>>
        : T extends ReadableStream<infer Chunk>
          ? ReadableStream<Remote<Chunk>>
          : T extends WritableStream
            ? T
            : T extends AsyncIterableIterator<infer Item>
              ? AsyncIterableIterator<Remote<Item>>
              : T extends AsyncIterable<infer Item>
                ? AsyncIterable<Remote<Item>>
                : T extends Uncopyable
                  ? never
                  : { [Key in keyof T]: Remote<T[Key]> };

/** A guest value as the host sees it: every function returns a promise, and what cannot cross is `never`. */
export type Remote<T> = T extends (...args: infer Args) => infer Result
  ? (...args: Args) => Promise<Remote<Awaited<Result>>>
  : T extends Whole
    ? T
    : T extends object | symbol
      ? RemoteObject<T>
      : T;

export interface FileStats {
  type: 'file' | 'directory' | 'other';
  size: number;
  mtimeMs: number;
}

export interface FileChange {
  /** The guest's absolute path. */
  path: string;
  kind: 'added' | 'changed' | 'removed';
}

/**
 * The guest's file system, with the guest's paths and rights. No guest code runs. It can still be read after the
 * sandbox has ended, until `dispose`.
 */
export interface SandboxFileSystem {
  readFile(path: string): Promise<Uint8Array>;
  readFile(path: string, encoding: 'utf8' | 'utf-8'): Promise<string>;
  /** Makes the folders above the file too. */
  writeFile(path: string, data: string | Uint8Array): Promise<void>;
  readdir(path: string): Promise<string[]>;
  stat(path: string): Promise<FileStats>;
  /** Makes the folders above it too. */
  mkdir(path: string): Promise<void>;
  /** Removes a file, or a folder with all that is in it. */
  rm(path: string): Promise<void>;
  /** How the overlays differ from the disk, in the order of the paths. A new folder is listed only if it is empty. */
  changes(): Promise<FileChange[]>;
}

export interface Sandbox extends AsyncDisposable {
  /**
   * Runs a cell of a notebook until the work that it started is done. Its declarations and imports stay for the next cell.
   * After a limit, an abort or `process.exit`, the sandbox goes on as it was before the cell.
   */
  run<T = unknown>(code: string, options?: CellOptions): Promise<RunResult<T>>;
  /** Runs code and gives its value as soon as that is known. Globals and declarations stay for the next call. */
  eval<T = unknown>(code: string, options?: CodeOptions): Promise<T>;
  /** Imports a file or package, and gives its exports. */
  import<T = any>(specifier: string): Promise<unknown extends T ? any : Remote<T>>;
  /** Runs a file as the main module until the loop is idle, and reports its end as a process would. */
  runFile(path: string): Promise<ProcessResult>;
  /**
   * Calls a function that the guest handed out, with limits, a signal, output and usage of its own. If it passes a limit
   * while it is only waiting, it fails alone.
   */
  call<Args extends unknown[], T>(
    guestFunction: (...args: Args) => T,
    args?: Args,
    options?: CallOptions,
  ): Promise<RunResult<Awaited<T>>>;
  // biome-ignore lint/complexity/noBannedTypes: it takes a function of which nothing more is known.
  call<T = unknown>(guestFunction: Function, args?: unknown[], options?: CallOptions): Promise<RunResult<T>>;
  /** What the sandbox has used so far, also after it has ended. */
  usage(): Promise<Usage>;
  /** Gives the reason once the sandbox has ended. It never rejects. */
  readonly closed: Promise<SandboxError>;
  readonly fs: SandboxFileSystem;
  /** Freezes the heap and the in-memory files. No call, file or socket may be open. */
  snapshot(): Promise<Snapshot>;
  /** The journal of a durable sandbox, for the `state` option. No call may be under way. */
  save(): Promise<Uint8Array>;
  /** Ends the sandbox and closes all that it has open. Calls under way reject. */
  dispose(): Promise<void>;
}
