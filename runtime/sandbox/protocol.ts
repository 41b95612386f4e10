/**
 * What the two ends of a sandbox say to each other: a `Connection` on the embedder's thread, and a `Session` on the
 * guest's. Inline, a message is a function call. `threads/` carries the same messages to and from a worker.
 */
import type { Launch } from '../../builtins/env.ts';
import type { CpuProfile } from '../core/cpu-profile.ts';
import type { Limits } from '../core/limits.ts';
import type { TraceEvent } from '../core/trace.ts';
import type { Usage } from '../core/usage.ts';
import type { Engine } from '../engine/engine.ts';
import type { Guest, GuestOptions, SavedGuest } from '../guest/guest.ts';
import type { Grants } from '../policy/grants.ts';
import type { Packed } from '../values/packed.ts';
import type { References } from '../values/references.ts';
import type { SavedFiles } from '../vfs/config.ts';
import type { Collected } from './collect.ts';

/** What a session puts in a snapshot. All of it can be posted to another thread, and the image is not copied. */
export interface SavedSandbox extends SavedGuest {
  buildId: string;
  /** Tells its image from every other, so that an engine can be made ready with it. */
  id: string;
  hasTimers: boolean;
}

/** The part of a sandbox's options that is plain data. */
export interface Config {
  launch: Launch;
  grants: Grants;
  limits: Limits;
  files: Record<string, string | Uint8Array>;
  mounts: Record<string, { from: string; write: boolean | 'overlay' }>;
  stdin: string | Uint8Array;
  saved: SavedSandbox | undefined;
  collect: string | undefined;
  /** For the calls whose terms do not say. */
  profile: boolean;
  /** Only for a durable sandbox. With a `state`, it goes on from there. */
  durable: { state: Uint8Array | undefined } | undefined;
  /** Which of the embedder's callbacks there are. */
  has: { listener: boolean; trace: boolean; denials: boolean; fetch: boolean; lookup: boolean };
}

/** A value of the embedder's or the guest's: as it is on the embedder's thread, and packed on a worker. */
export type Crossing = unknown;

/** What `lib` does for a call. `function` calls one that the guest handed out. So does `port`, but for an earlier call,
 * and with no limit on how long it waits: see `live/ports.ts`. */
export type GuestAction = 'run' | 'cell' | 'runFile' | 'eval' | 'import' | 'function' | 'port';
/** What a session does without running the guest's code. */
export type Service = 'ready' | 'fs' | 'snapshot' | 'save' | 'usage';
export type NetworkRequest = 'lookup' | 'open' | 'head' | 'read' | 'write' | 'abort';

/** Whether it belongs to the process that is running now. */
export const callsFunction = (action: GuestAction | Service): boolean => action === 'function' || action === 'port';

/** Whether it goes on until its work is done, as a process does. */
export const lastsUntilExit = (action: GuestAction | Service): boolean =>
  action === 'run' || action === 'runFile' || action === 'cell';

/** What a call with options of its own is held to, as plain data. Its result has its output and usage. */
export interface CallTerms extends Pick<Limits, 'timeMs' | 'cpuMs' | 'outputMb'> {
  hasListener: boolean;
  profile?: boolean | undefined;
  /** See `call-watch.ts`. Otherwise passing a limit always halts the guest. */
  failsAlone: boolean;
  /** For a cell: the folder to collect from, and the number of the embedder's last function. */
  collect?: string | undefined;
  lastFunction?: number | undefined;
}

/** The usage of the sandbox, and of each call that was under way, when a process ended. */
export interface LastUsage {
  total: Usage;
  calls: [call: number, usage: Usage][];
}

/** What a guest no longer has, having gone back to before a cell. */
export interface Undone {
  cell: number;
  /** Its own functions and promises from this number on. */
  firstNumber: number;
  /** The embedder's functions after this one, unless a result on its way may still name them. */
  lastFunction: number | undefined;
}

/** Calls are numbered from 1. This stands for work that none of them caused. */
export const NO_CALL = 0;

export type ToGuest =
  /** The `globals` and `modules` for the next process. */
  | [type: 'attach', attachments: Crossing]
  | [type: 'call', call: number, action: GuestAction, args: Crossing, terms?: CallTerms | undefined]
  /** The embedder has given up on the call, and wants a `refuse` with its usage. */
  | [type: 'abandon', call: number]
  /** The embedder has a cell's outcome, and will not abandon it any more. */
  | [type: 'accept', call: number]
  | [type: 'service', call: number, service: Service, args: unknown[]]
  /** A host function's promise has settled. A failure is `ErrorData`. */
  | [type: 'settle', promise: number, succeeded: boolean, value: Crossing]
  /** In place of a `settle`, for a durable sandbox: the host function has put its answer off. */
  | [type: 'pause', promise: number, detail: Crossing]
  /** To a pause in the state. These come before the `run` that resumes it. */
  | [type: 'answer', id: string, succeeded: boolean, value: Crossing]
  | [type: 'network', request: number, succeeded: boolean, value: unknown]
  | [type: 'release', id: number, count: number]
  | [type: 'stop', keepsFiles?: boolean];

/** An `owner` is the call that caused something, which may have finished long ago. */
export type FromGuest =
  /** A plain call that succeeds has no use for its usage. */
  | [type: 'finish', call: number, succeeded: boolean, value: Crossing, usage?: Usage | undefined]
  | [type: 'served', call: number, value: unknown]
  /** It failed outside the guest, or passed a limit of its own. */
  | [type: 'refuse', call: number, error: Error, usage?: Usage | undefined]
  | [type: 'exit', call: number, exitCode: number, usage: Usage, files?: Collected | undefined]
  /** The guest is again as it was before a cell. The calls in `usage` have failed for `reason`. */
  | [type: 'undo', reason: Error, usage: LastUsage, undone: Undone]
  /** For the result of a durable call, which follows. */
  | [type: 'state', call: number, state: Uint8Array, paused: [id: string, detail: Packed][] | undefined]
  /** Nothing is left in the guest that this call caused. */
  | [type: 'forget', call: number]
  /** `keeper` is the call whose output it is. */
  | [type: 'output', owner: number, keeper: number, fd: 1 | 2, text: string]
  /** It comes before the message that ends the call. */
  | [type: 'profile', call: number, profile: CpuProfile]
  | [type: 'trace', event: TraceEvent]
  | [type: 'denied', owner: number, denial: { permission: string; resource: string }]
  | [type: 'network', owner: number, request: number, what: NetworkRequest, args: unknown[]]
  | [type: 'release', id: number, count: number]
  /** The heap has grown, perhaps by what the embedder's dropped functions keep alive. */
  | [type: 'crowded']
  /**
   * After `restart` the process and its functions are gone, and the next one waits for `attach`. Calls after `lastCall`
   * had not begun. There is no reason for an end that was asked for, or that of a `run`.
   */
  | [type: 'end', reason: Error | undefined, lastCall: number, usage: LastUsage, files?: SavedFiles | undefined]
  | [type: 'restart', reason: Error, lastCall: number, usage: LastUsage];

/** What a host function gives in place of a promise. A `settle` follows. */
export const PENDING = Symbol.for('minirt.pending');

/** The session, as its connection sees it. */
export interface GuestEnd {
  /** Throws if a value in the message cannot cross. */
  receive(message: ToGuest): void;
}

/** The connection, as its session sees it. */
export interface EmbedderEnd {
  /** Undefined on a worker, which passes values on without looking inside. */
  readonly references: References | undefined;
  receive(message: FromGuest): void;
  /** Gives the function's result or `PENDING`, or throws `ErrorData`. */
  callFunction(owner: number, id: number, args: Crossing, promise: number): Crossing;
  /** Whether it holds calls of host functions to `limits.handles` by itself. */
  readonly limitsCalls?: boolean;
  /** For a guest of a kind of its own. */
  createGuest?(engine: Engine, options: GuestOptions): Guest;
}
