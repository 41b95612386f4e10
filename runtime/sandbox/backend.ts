import type { Launch } from '../../builtins/env.ts';
import type { SavedFunction } from '../core/function-table.ts';
import type { Limits } from '../core/limits.ts';
import type { LoopState } from '../core/loop.ts';
import type { TraceEvent } from '../core/trace.ts';
import type { Grants } from '../policy/grants.ts';
import type { SavedFiles } from '../vfs/config.ts';
import type { NetworkHooks } from './network-hooks.ts';
import type { SandboxOptions } from './types.ts';

/** What a `Snapshot` really is. All of it can be posted to another thread, and the image is not copied. */
export interface SavedGuest {
  buildId: string;
  image: Uint8Array;
  loop: LoopState;
  files: SavedFiles;
  lastFunctionId: number;
  nextResourceId: number;
}

/** The part of a sandbox's options that is plain data. */
export interface Config {
  launch: Launch;
  grants: Grants;
  limits: Limits;
  files: Record<string, string | Uint8Array>;
  mounts: Record<string, { from: string; write: boolean }>;
  stdin: string | Uint8Array;
  saved: SavedGuest | undefined;
  isTraced: boolean;
}

/** The part that holds functions. */
export interface Attachments extends Pick<SandboxOptions, 'globals' | 'modules'>, NetworkHooks {
  savedFunctions?: SavedFunction[];
}

/** Trace events travel with the output, which keeps the two in order. */
export type Output = [fd: 1 | 2, text: string] | [channel: 'trace', event: TraceEvent];
export type OutputListener = (...output: Output) => void;
export type Method = 'ready' | 'run' | 'eval' | 'import' | 'runFile' | 'fs' | 'snapshot';
export type SnapshotResult = [SavedGuest, SavedFunction[]];

/** A sandbox, on this thread or on another. */
export interface Backend {
  invoke(method: Method, args: unknown[]): Promise<unknown>;
  /** Calls under way reject with `reason`. Resolves once all that the guest had open is closed. */
  stop(reason: Error): Promise<void>;
}

export interface BackendListeners {
  onOutput: OutputListener | undefined;
  /** No later call can succeed. */
  onEnd(): void;
}
