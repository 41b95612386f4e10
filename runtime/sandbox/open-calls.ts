import { type FatalLimit, type Limits, MB } from '../core/limits.ts';
import { noUsage, type Usage } from '../core/usage.ts';
import type { Collecting } from './collect.ts';
import { type CallTerms, type GuestAction, lastsUntilExit, NO_CALL } from './protocol.ts';

export interface OpenCall {
  id: number;
  action: GuestAction;
  /** Only for a call that was given limits of its own. */
  terms: CallTerms | undefined;
  /** On the clock of the guest's budget. */
  deadline: number;
  /** How much more it may print. */
  outputBytes: number;
  /** For a cell: the sum of the streams, 1 and 2, that have lost output. */
  cutStreams: number;
  /** With `collect`. */
  collecting?: Collecting;
  /** Up to the last time that `CallWatch` booked it. */
  usage: Usage;
  /** A limit that it has passed, and has yet to fail for. */
  passed: FatalLimit | undefined;
}

/** A session's record of the calls into its guest. Its fields are plain data, which moves with the guest. */
export class OpenCalls {
  readonly open = new Map<number, OpenCall>();
  /** The open calls that have the sandbox's limits. In order of age, so the first has the nearest deadline. */
  readonly plain = new Set<OpenCall>();
  readonly withTerms = new Set<OpenCall>();
  /** Those that have failed alone, for as long as the guest has work of theirs. Their usage starts again then. */
  readonly abandoned = new Map<number, OpenCall>();
  /** Those that the guest may still have work of, finished or not. */
  readonly remembered = new Set<number>();
  /** Those of them that have listeners of their own. */
  readonly listened = new Set<number>();
  /** The one that is remembered, if there is just one. */
  only = NO_CALL;
  /** The calls that last until the process exits. */
  untilExit: OpenCall[] = [];

  /** Of the plain calls. */
  get deadline(): number {
    return this.plain.size === 0 ? Infinity : (this.plain.values().next().value as OpenCall).deadline;
  }

  add(id: number, action: GuestAction, terms: CallTerms | undefined, clock: number, limits: Limits): OpenCall {
    const { timeMs, outputMb } = terms ?? limits;
    const deadline = clock + timeMs;
    const call = {
      id,
      action,
      terms,
      deadline,
      outputBytes: outputMb * MB,
      cutStreams: 0,
      usage: noUsage(),
      passed: undefined,
    };
    this.open.set(id, call);
    if (action === 'port') return call;
    (terms === undefined ? this.plain : this.withTerms).add(call);
    this.remembered.add(id);
    this.only = this.remembered.size === 1 ? id : NO_CALL;
    if (terms?.hasListener) this.listened.add(id);
    if (lastsUntilExit(action)) this.untilExit.push(call);
    return call;
  }

  close(call: OpenCall): void {
    this.open.delete(call.id);
    (call.terms === undefined ? this.plain : this.withTerms).delete(call);
    if (lastsUntilExit(call.action)) this.untilExit = this.untilExit.filter((other) => other !== call);
  }

  /** Returns whether it was remembered. */
  forget(id: number): boolean {
    const { remembered } = this;
    const wasRemembered = remembered.delete(id);
    if (this.listened.size > 0) this.listened.delete(id);
    if (this.abandoned.size > 0) this.abandoned.delete(id);
    this.only = remembered.size === 1 ? (remembered.values().next().value as number) : NO_CALL;
    return wasRemembered;
  }

  /** For a guest that has gone back to when it remembered these. Gives the calls that it knows nothing of. */
  rewind(remembered: number[]): number[] {
    const known = new Set(remembered);
    const lost = [...this.remembered].filter((id) => !known.has(id));
    for (const id of remembered) this.remembered.add(id);
    for (const id of [NO_CALL, ...lost]) this.forget(id);
    return lost;
  }

  /** The call that gets the output of `owner`. A process takes that of the callbacks made during it, and what has no owner. */
  keeperFor(owner: number): OpenCall | undefined {
    const own = this.open.get(owner);
    const process = this.untilExit[0];
    if (process === undefined || (own !== undefined && (own.action !== 'function' || own.terms))) return own;
    return owner === NO_CALL || owner > process.id ? process : own;
  }
}
