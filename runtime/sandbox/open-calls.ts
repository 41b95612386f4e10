import { type Limits, MB } from '../core/limits.ts';
import { type GuestAction, lastsUntilExit, NO_CALL } from './protocol.ts';

/** What is left of one call's limits. */
export interface Allowance {
  /** On the clock of the guest's budget. */
  deadline: number;
  outputBytes: number;
}

export interface OpenCall extends Allowance {
  id: number;
  action: GuestAction;
}

/** A session's record of the calls into its guest. Its fields are plain data, which moves with the guest. */
export class OpenCalls {
  /** In order of age, so the first has the nearest deadline. */
  readonly open = new Map<number, OpenCall>();
  /** Those that the guest may still have work of, finished or not. */
  readonly remembered = new Set<number>();
  /** The one that is remembered, if there is just one. */
  only = NO_CALL;
  /** The calls that last until the process exits. */
  untilExit: OpenCall[] = [];

  get deadline(): number {
    return this.open.size === 0 ? Infinity : (this.open.values().next().value as OpenCall).deadline;
  }

  add(id: number, action: GuestAction, clock: number, { timeMs, outputMb }: Limits): void {
    const call = { id, action, deadline: clock + timeMs, outputBytes: outputMb * MB };
    this.open.set(id, call);
    this.remembered.add(id);
    this.only = this.remembered.size === 1 ? id : NO_CALL;
    if (lastsUntilExit(action)) this.untilExit.push(call);
  }

  close(call: OpenCall): void {
    this.open.delete(call.id);
    if (lastsUntilExit(call.action)) this.untilExit = this.untilExit.filter((other) => other !== call);
  }

  /** Returns whether it was remembered. */
  forget(id: number): boolean {
    const { remembered } = this;
    const wasRemembered = remembered.delete(id);
    this.only = remembered.size === 1 ? (remembered.values().next().value as number) : NO_CALL;
    return wasRemembered;
  }

  /** The call that gets the output of `owner`. A process takes that of the callbacks made during it, and what has no owner. */
  keeperFor(owner: number): OpenCall | undefined {
    const own = this.open.get(owner);
    const process = this.untilExit[0];
    if (process === undefined || (own !== undefined && own.action !== 'function')) return own;
    return owner === NO_CALL || owner > process.id ? process : own;
  }
}
