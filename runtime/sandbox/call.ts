import { type AsyncContext, currentContext } from '#platform/async-context';
import type { CpuProfile } from '../core/cpu-profile.ts';
import { noUsage, type Usage } from '../core/usage.ts';
import { setOwn } from '../values/objects.ts';
import type { GuestAction, Service } from './protocol.ts';
import type { CallOptions, RunResult, SandboxError } from './types.ts';

/** One call into a sandbox, on the embedder's thread. It outlives its result for as long as the guest has work of its. */
export class Call {
  readonly action: GuestAction | Service;
  /** Where the embedder's callbacks run, when this call has caused them. */
  readonly context: AsyncContext = currentContext();
  /** Only for a call with terms of its own, whose result is a `RunResult`. */
  options: CallOptions | undefined;
  /** Someone who takes the output as it comes and sets no limit wants a stream, not a copy that grows for ever. */
  keepsOutput = true;
  /** Set once its signal has been aborted. It fails with this, whatever else the guest has to say. */
  abortion: Error | undefined;
  /** Why nobody waits for it any more, though the guest may go on with it. */
  abandonedFor: Error | undefined;
  /** What must live as long as the guest has work of it. */
  kept: object[] | undefined;
  onClose: (() => void) | undefined;
  usage: Usage | undefined;
  /** What a durable sandbox adds to its result. */
  stored: (Partial<RunResult> & { state: Uint8Array }) | undefined;
  /** With `collect`. */
  files: Record<string, Uint8Array> | undefined;
  profile: CpuProfile | undefined;
  /** Makes the stack of an error of the guest's or of a limit's ready to be read. */
  explain: ((error: Error) => void) | undefined;
  isOpen = true;
  isForgotten = false;
  stdout = '';
  stderr = '';
  /** Of a call that lasts until the process exits. */
  value: unknown;
  #resolve: ((value: unknown) => void) | undefined;
  #reject: ((error: Error) => void) | undefined;

  constructor(action: GuestAction | Service, resolve: (value: unknown) => void, reject: (error: Error) => void) {
    this.action = action;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  succeed(value: unknown): void {
    if (this.abortion === undefined) this.#resolve?.(value);
    else this.fail(this.abortion, 'host');
    this.#close();
  }

  /** What it gives the embedder, once its usage is known. */
  resultOf(value: unknown, exitCode: number): object {
    const { stdout, stderr, usage } = this;
    const profiled = this.profile && { profile: this.profile };
    if (this.action === 'runFile') return { stdout, stderr, exitCode, ...profiled };
    const result = { value, stdout, stderr, exitCode, usage, ...(this.files && { files: this.files }), ...profiled };
    return this.stored === undefined ? result : { ...result, ...this.stored };
  }

  fail(error: Error, origin: SandboxError['origin']): void {
    if (origin !== 'host') this.explain?.(error);
    if (this.stored !== undefined) setOwn(error, 'state', this.stored.state, false);
    if (this.profile !== undefined) setOwn(this.abortion ?? error, 'profile', this.profile, false);
    this.#reject?.(
      this.abortion ? withDetails(this.abortion, originOf(this.abortion), this) : withDetails(error, origin, this),
    );
    this.#close();
  }

  #close(): void {
    this.onClose?.();
    this.onClose = undefined;
    this.isOpen = false;
    this.stdout = '';
    this.stderr = '';
    this.value = undefined;
    this.files = undefined;
    this.profile = undefined;
    this.explain = undefined;
    this.stored = undefined;
    this.#resolve = undefined;
    this.#reject = undefined;
  }
}

/** Replaces whatever the guest put under these names. They are not enumerable, or printing it would print megabytes. */
export function withDetails(
  error: Error,
  origin: SandboxError['origin'],
  { stdout = '', stderr = '', usage = noUsage() }: Partial<Pick<Call, 'stdout' | 'stderr' | 'usage'>> = {},
): Error {
  for (const [key, value] of Object.entries({ origin, stdout, stderr, usage }))
    Reflect.defineProperty(error, key, { value, enumerable: false, writable: true, configurable: true });
  return error;
}

/** Each call that one reason fails gets an error of its own, to hold its own output. */
export function copyOf(error: Error): Error {
  const copy = Object.setPrototypeOf(new Error(), Object.getPrototypeOf(error));
  for (const key of new Set(['message', 'stack', ...Object.getOwnPropertyNames(error)]))
    setOwn(copy, key, Reflect.get(error, key), Object.prototype.propertyIsEnumerable.call(error, key));
  return copy;
}

/** Of the reason for a sandbox's end, which the guest has no say in. */
export function originOf({ code }: Error & { code?: unknown }): SandboxError['origin'] {
  if (code === 'ERR_MINIRT_EXIT') return 'guest';
  return /^ERR_MINIRT_\w+_LIMIT$/.test(String(code)) ? 'limit' : 'host';
}
