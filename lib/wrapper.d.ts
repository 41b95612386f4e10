/** What js2c's wrapper gives every module of `lib`, besides `require`, `module` and `exports`. */
import type { GuestBindings } from '../build/types/builtins/registry.ts';
import type { BUILD as BuildSwitches } from '../build/types/tools/js2c/config.ts';

type StandardStream = Stream & { isTTY?: boolean; columns?: number };

/** The members that `lib` itself uses. Scripts add others. */
interface Process extends Emitter, Fields {
  arch: string;
  argv: string[];
  env: Record<string, string | undefined>;
  execArgv: string[];
  execPath: string;
  get exitCode(): number | undefined;
  set exitCode(code: unknown);
  pid: number;
  platform: string;
  stderr: StandardStream;
  stdin: StandardStream;
  stdout: StandardStream;
  title: string;
  version: string;
  versions: Record<string, string>;
  hrtime: { (previous?: number[]): number[]; bigint(): bigint };
  cpuUsage(): { user: number; system: number };
  threadCpuUsage(): { user: number; system: number };
  memoryUsage: { (): Record<'rss' | 'heapTotal' | 'heapUsed' | 'external' | 'arrayBuffers', number>; rss(): number };
  release: Fields;
  _eval?: string;
  cwd(): string;
  dlopen(module: object, filename: string): void;
  emitWarning(warning: string | Error, typeOrOptions?: string | object, code?: string, origin?: Callable): void;
  exit(code?: unknown): never;
  reallyExit(code?: number): never;
  kill(pid: number, signal?: string | number): boolean;
  _kill(pid: number, signal: number): number;
  nextTick(callback: unknown, ...args: unknown[]): void;
}

declare global {
  /** For ids that are computed. The checker follows a literal id to its file by itself. */
  function require(id: string): Fields;
  function internalBinding<Name extends keyof GuestBindings>(name: Name): GuestBindings[Name];
  const process: Process;
  const BUILD: typeof BuildSwitches;

  /** Only `primordials.js` and `loaders.js` are given these. */
  const openBinding: typeof internalBinding;
  function protectRealm(global: object): void;
}
