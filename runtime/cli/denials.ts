/** A script may catch a denial and carry on to a wrong result, so the user is told of each one. */
import type { Refusal } from '../core/trace.ts';
import { flagsGranting } from './granting-flags.ts';

const MOST_LISTED = 100;
const LONGEST_NAME = 4096;
const LIST_BYTES = 1 << 20;
const LISTING_INTERVAL_MS = 1000;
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

/**
 * Returns the function that lists, at exit, what has not been listed. A program that waits is not left until then: a
 * server mostly ends by a signal, and a handler for that would keep Ctrl-C from stopping a busy script.
 */
export function listDenials(denials: Denials, write: (text: string) => void): () => void {
  const listed = new Set<string>();
  function listNew(): void {
    const lines = [...linesOf(denials)];
    const hasMore = lines.length > MOST_LISTED || Atomics.load(denials.taken, 0) > LIST_BYTES;
    for (const line of [...lines.slice(0, MOST_LISTED), ...(hasMore ? ['more than is listed here'] : [])]) {
      if (!listed.has(line)) write(`minirt: denied ${line}\n`);
      listed.add(line);
    }
  }
  const timer = setInterval(() => {
    try {
      listNew();
    } catch {
      // A closed stderr is no reason to end the program.
      clearInterval(timer);
    }
  }, LISTING_INTERVAL_MS).unref();
  return listNew;
}
