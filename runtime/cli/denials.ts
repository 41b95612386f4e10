/** A script may catch a denial and carry on to a wrong result, so the user is told of each one at exit. */
import type { Refusal } from '../core/trace.ts';
import { flagsGranting } from './granting-flags.ts';

const MOST_LISTED = 100;
const LONGEST_NAME = 4096;
const LIST_BYTES = 1 << 20;
const ACTIONS: Record<string, string> = {
  FileSystemRead: 'reading',
  FileSystemWrite: 'writing',
  Net: 'reaching',
  ChildProcess: 'starting',
  Addon: 'loading',
  Inspector: 'the inspector:',
  WorkerThreads: 'starting a worker',
  System: 'using',
};

/** Lines in shared memory, so that a worker's are there at exit however that worker ends. */
export interface Denials {
  cwd: string;
  text: Uint8Array;
  /** How much of `text` has been handed out, which is more than all of it if a line found no room. */
  taken: Int32Array;
}

export const newDenials = (): Denials => ({
  cwd: process.cwd(),
  text: new Uint8Array(new SharedArrayBuffer(LIST_BYTES)),
  taken: new Int32Array(new SharedArrayBuffer(4)),
});

const linesOf = ({ text, taken }: Denials): Set<string> =>
  new Set(
    Buffer.from(text.slice(0, Atomics.load(taken, 0)))
      .toString()
      .match(/[^\0\n]+(?=\n)/g),
  );

export function denialNoter(denials: Denials): (refusal: Refusal) => void {
  const { cwd, text, taken } = denials;
  let known: Set<string> | undefined;
  return ({ reason, resource }) => {
    const action = ACTIONS[reason];
    if (action === undefined) return;
    known ??= linesOf(denials);
    if (known.size > MOST_LISTED || Atomics.load(taken, 0) > LIST_BYTES) return;
    const name = resource.slice(0, LONGEST_NAME);
    const grant = flagsGranting([{ reason, resource: name }], cwd).join(' ') || 'no flag grants it';
    // The names are the script's own text, and must not steer the terminal.
    const line = `${`${action} ${name}`.trimEnd()} (${grant})`.replace(/\p{Cc}/gu, encodeURIComponent);
    if (known.has(line)) return;
    known.add(line);
    const bytes = Buffer.from(`${line}\n`);
    const start = Atomics.add(taken, 0, bytes.length);
    if (start + bytes.length <= LIST_BYTES) text.set(bytes, start);
  };
}

export function denialReport(denials: Denials): string {
  const lines = [...linesOf(denials)];
  const hasMore = lines.length > MOST_LISTED || Atomics.load(denials.taken, 0) > LIST_BYTES;
  const listed = [...lines.slice(0, MOST_LISTED), ...(hasMore ? ['more than is listed here'] : [])];
  return listed.map((line) => `minirt: denied ${line}\n`).join('');
}
