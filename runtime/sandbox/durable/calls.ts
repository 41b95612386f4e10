/**
 * The embedder's calls into a durable guest. A journal notes whether each succeeded, but not its value, whose wording may
 * be `lib`'s. Nor need a call end in the same step each time.
 */
import type { Halt } from '../../core/errors.ts';
import { type GuestAction, lastsUntilExit } from '../protocol.ts';
import { diverged } from './errors.ts';
import { Note } from './format.ts';
import type { Journal } from './journal.ts';

export interface OpenCall {
  /** Its place among the journal's calls, from 1. */
  number: number;
  action: GuestAction;
  /** Whether it gives a `RunResult` that the embedder waits for. */
  mayPause: boolean;
}

export const describeEnd = (name: string, error: Error | undefined): string =>
  `${name} ${error ? `failed with "${String(error.message).slice(0, 500)}"` : 'ended'}, which it had not done then`;

export class Calls {
  /** By the session's numbers. */
  readonly open = new Map<number, OpenCall>();
  /** How many there have been. */
  count = 0;
  /** How many of the open ones last until their work is done. */
  processes = 0;
  readonly #journal: Journal;
  /** How those ended that have done so in the replay, and not yet in the journal. */
  readonly #unmatched = new Map<number, [kind: number, error: Error | undefined]>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** What most likely explains a replay that has stopped short. */
  get surprise(): Halt | undefined {
    const [number, [, error] = []] = this.#unmatched.entries().next().value ?? [];
    return number === undefined ? undefined : diverged(describeEnd(`call ${number} of the sandbox`, error));
  }

  add(id: number, action: GuestAction, mayPause: boolean): void {
    this.open.set(id, { number: this.count, action, mayPause });
    if (lastsUntilExit(action)) this.processes++;
  }

  /** With no note of how it ended. */
  drop(id: number): OpenCall | undefined {
    const call = this.open.get(id);
    if (call !== undefined && lastsUntilExit(call.action)) this.processes--;
    this.open.delete(id);
    return call;
  }

  close(id: number, kind: number, error?: Error): void {
    const call = this.drop(id);
    // Nothing follows the end of a `run`.
    if (call === undefined || call.action === 'run') return;
    if (this.#journal.isReplaying) this.#unmatched.set(call.number, [kind, error]);
    else this.#journal.answered(kind, call.number);
  }

  /** Whether the embedder gave up on it in the step that is being replayed. */
  wasAbandoned({ number }: OpenCall): boolean {
    return this.#journal.outcomes.get(number) === Note.abandoned;
  }

  /** At the end of a replayed step. It throws for a call that has ended in another way, and gives those to abandon. */
  match(): number[] {
    const { outcomes } = this.#journal;
    const abandoned = [];
    for (const [number, kind] of outcomes) {
      const [seen, error] = this.#unmatched.get(number) ?? [];
      if (kind === Note.abandoned) abandoned.push(...[...this.open].filter(([, call]) => call.number === number));
      else if (seen === undefined) continue;
      else if (seen !== kind) throw diverged(describeEnd(`call ${number} of the sandbox`, error));
      outcomes.delete(number);
      this.#unmatched.delete(number);
    }
    return abandoned.map(([id]) => id);
  }

  /** At the end of the replay. */
  requireMatched(): void {
    const [unended] = this.#journal.outcomes.keys();
    if (this.#unmatched.size > 0) throw this.surprise;
    if (unended !== undefined) throw diverged(`call ${unended} of the sandbox did not end this time`);
  }
}
