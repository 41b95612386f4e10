import type { CompileCache } from '../runtime/code/compile-cache.ts';
import type { Library } from '../runtime/code/library.ts';
import type { Budget } from '../runtime/core/budget.ts';
import type { Wire } from '../runtime/core/codecs.ts';
import type { ProfileRecording } from '../runtime/core/cpu-profile.ts';
import type { Halt } from '../runtime/core/errors.ts';
import type { Loop } from '../runtime/core/loop.ts';
import { opsFor } from '../runtime/core/op.ts';
import type { ResourceTable } from '../runtime/core/resources.ts';
import type { Tracer } from '../runtime/core/trace.ts';
import type { World } from '../runtime/core/world.ts';
import type { Engine } from '../runtime/engine/engine.ts';
import type { OpenHop } from '../runtime/http/hop.ts';
import { type Grants, requireGrant } from '../runtime/policy/grants.ts';
import type { Lookup } from '../runtime/policy/network.ts';
import type { CtrlC } from '../runtime/process/ctrl-c.ts';
import type { Stdio } from '../runtime/process/stdio.ts';
import type { References } from '../runtime/values/references.ts';
import type { FileSystem } from '../runtime/vfs/file-system.ts';
import type { Thread } from './workers/thread.ts';

/** What differs from one start to the next, and so is never in a heap image. Plain data. */
export interface Launch {
  /** All of `process.argv`: the executable, the script if there is one, then its arguments. */
  argv: string[];
  execArgv: string[];
  env: Record<string, string>;
  cwd: string;
  /** An IANA name, or undefined for the host's own zone. */
  timeZone: string | undefined;
  /** Command-line options for `lib`, by their long names without dashes in front. */
  flags: Record<string, string | string[] | boolean>;
}

/** Whoever calls into a sandbox, as its guest sees them. Values are as the `crossing` wire has them. */
export interface Embedder {
  readonly references: References | undefined;
  callFunction(id: number, args: unknown): unknown;
  finish(call: number, succeeded: boolean, value: unknown): void;
  /** Returns whether a call has failed with the error. */
  reportUncaught(error: unknown): boolean;
  release(id: number, count: number): void;
  /** Nothing is left in the guest that this call caused. */
  forget(call: number): void;
  /** For a function or a promise of the guest's: above `last`, and above any that an undone cell gave out. */
  nextNumber(last: number): number;
}

/** All that a binding can reach of its guest. */
export interface Env {
  readonly engine: Engine;
  readonly library: Library;
  readonly compileCache: CompileCache | undefined;
  readonly launch: Launch;
  readonly grants: Grants;
  /** Resolves names in place of the system. */
  readonly lookup: Lookup | undefined;
  /** Makes the requests of `fetch` in place of the guest's own connections. See `hopsOver`. */
  readonly fetch: OpenHop | undefined;
  /** The clocks and entropy. */
  readonly world: World;
  readonly embedder: Embedder | undefined;
  readonly budget: Budget;
  readonly resources: ResourceTable;
  readonly loop: Loop;
  readonly stdio: Stdio;
  readonly fs: FileSystem;
  /** What it shares with its workers, or with its main guest. Made on first use. */
  readonly thread: Thread;
  readonly isWorker: boolean;
  readonly tracer: Tracer | undefined;
  readonly ctrlC: CtrlC | undefined;

  /** Why the guest has ended, once it has. */
  readonly ending: Halt | undefined;
  /** Roughly the size of what was copied out of the guest for the op that is running. */
  readonly copiedBytes: number;

  /** Lets the guest run. If it has ended, or ends now, the result is undefined. */
  runTurn<T>(turn: () => T): T | undefined;
  /** Hands `lib/internal/embed/messages.js` a message, in a turn. `name` is for the trace. */
  send(message: readonly unknown[], name?: unknown, wire?: Wire): unknown;
  /** Samples the guest's stack from now on. Any number of profiles can be taken at once. */
  startProfile(intervalMs?: number): ProfileRecording;
  /** The host functions of a binding, by name. */
  openBinding(name: string): unknown;
  /** Calls the guest's listener for resource `id` in the next poll phase. Bytes and text count as its memory until then. */
  emit(id: number, ...args: unknown[]): void;
  /** Runs host code from a host callback, where a `Halt` (from `budget.charge`, say) has nothing to unwind to. */
  guard(callback: () => void): void;
  /** Plain data by name, made on first use. It goes along when the guest moves to another thread. */
  keep<T>(name: string, create: () => T): T;
  /** This guest's one value from `create`, made on first use. Unless it is a resource, a move may lose it between turns. */
  state<T>(create: (env: Env) => T): T;
  /** Ends the guest from outside. If it is running, it ends as soon as control returns to it. */
  end(reason: Halt): void;
  exit(code: number): never;
}

export const op = opsFor<Env>((env, grant, resource) => requireGrant(env.grants, grant, resource));
