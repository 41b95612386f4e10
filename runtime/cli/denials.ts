/** A script may catch a denial and carry on to a wrong result, so the user is told of each one at exit. */
import type { Refusal } from '../core/trace.ts';
import { flagsGranting } from './granting-flags.ts';

const MOST_LISTED = 100;
const ACTIONS: Record<string, string> = {
  FileSystemRead: 'reading',
  FileSystemWrite: 'writing',
  Net: 'reaching',
  ChildProcess: 'starting',
  Addon: 'loading',
  WorkerThreads: 'starting the worker',
  System: 'using',
};

export class Denials {
  readonly #lines = new Set<string>();
  readonly #cwd = process.cwd();
  #hasMore = false;

  readonly note = (refusal: Refusal): void => {
    const action = ACTIONS[refusal.reason];
    if (action === undefined) return;
    const grant = flagsGranting([refusal], this.#cwd).join(' ') || 'no flag grants it';
    // The names are the script's own text, and must not steer the terminal.
    const line = `${action} ${refusal.resource} (${grant})`.replace(/\p{Cc}/gu, encodeURIComponent);
    if (this.#lines.size < MOST_LISTED) this.#lines.add(line);
    else this.#hasMore ||= !this.#lines.has(line);
  };

  get report(): string {
    const lines = [...this.#lines, ...(this.#hasMore ? ['more than is listed here'] : [])];
    return lines.map((line) => `minirt: denied ${line}\n`).join('');
  }
}
