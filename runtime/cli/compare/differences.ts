/** Decides where two outcomes differ, leaving out what two runtimes can never agree on. */
import { type Bytes, bytesOf, linesOf, type Outcome, STREAMS, type Stream, TIMED_OUT } from './outcome.ts';

export type Difference =
  | { in: 'exit'; node: string; minirt: string }
  /** `index` is where the two lists of lines first differ, and `line` is its number in Node's output. */
  | { in: Stream; node: Bytes[]; minirt: Bytes[]; index: number; line: number };

export interface Findings {
  differences: Difference[];
  /** What was left out, where that changed the verdict on some line. */
  ignored: Set<string>;
  /** What differs between Node's own runs. */
  unstable: string[];
}

const INTERNAL_FRAME =
  /^(?:\x1b\[90m)? +at (?:(?:async )?(?:node:|\[eval\]-wrapper:)\S+|.* \((?:node:\S+|native|<anonymous>)\))(?:\x1b\[39m)?( \{|,)?\n$/;
const ELIDED_FRAMES = /^(?:\x1b\[90m)? +\.\.\. \d+ lines? matching cause stack trace \.\.\./;
const FRAME = /^ +at .*:\d+:\d+\)?(?: \{|,)?\n$/;

const CRASH_FOOTER = /^(Node\.js|minirt) v\d\S*\n$/;

/** The place, source line and caret above a crash report. Node often quotes its own source there. */
function crashExcerpt(lines: Bytes[]): { start: number; end: number } {
  const isCaret = (line: Bytes, index: number) => /^\s*\^+\n$/.test(line) && /:\d+\n$/.test(lines[index - 2] ?? '');
  const caret = CRASH_FOOTER.test(lines.at(-1) ?? '') ? lines.findLastIndex(isCaret) : -1;
  return caret < 0 ? { start: 0, end: 0 } : { start: caret - 2, end: caret + (lines[caret + 1] === '\n' ? 2 : 1) };
}

type Rewrite = (line: Bytes, outcome: Outcome) => Bytes;

const REWRITES: [what: string, Rewrite][] = [
  ["the executable's path", (line, { executable }) => line.replaceAll(bytesOf(executable), '<executable>')],
  ['process ids', (line) => line.replace(/^\(node:\d+\)/, '(node)')],
  ["the runtime's name", (line) => line.replace(/^(Node\.js|minirt) v\d\S*\n|(?<=^\(Use `)\S+(?= --trace-)/, '')],
  // V8 names a frame after the receiver of the call, and the engines point at different tokens of one expression.
  [
    "the engine's labels and columns in stack frames",
    (line) => (FRAME.test(line) ? line.replace(/at (?:async )?(?:.*? \()?(.*:\d+):\d+\)?/, 'at $1') : line),
  ],
];

/** One stream of one outcome, as it is compared. */
class Lines {
  readonly lines: Bytes[] = [];
  /** The number of each line in the output as it was printed. */
  readonly numbers: number[] = [];
  readonly outcome: Outcome;
  readonly excerpt: Bytes;
  dropped = '';

  constructor(outcome: Outcome, stream: Stream, isStrict: boolean) {
    this.outcome = outcome;
    const all = linesOf(outcome[stream]);
    const { start, end } = crashExcerpt(isStrict ? [] : all);
    this.excerpt = all.slice(start, end).join('');
    for (let index = 0; index < all.length; index++) {
      if (index >= start && index < end) continue;
      const line = all[index] as Bytes;
      const internal = isStrict ? null : (INTERNAL_FRAME.exec(line) ?? ELIDED_FRAMES.exec(line));
      if (internal === null) {
        this.lines.push(line);
        this.numbers.push(index + 1);
        continue;
      }
      this.dropped += line;
      // What follows an inspected error's stack starts on the line of its last frame.
      if (internal[1]) this.lines.push(`${this.lines.pop()?.slice(0, -1) ?? ''}${internal[1]}\n`);
    }
  }
}

/** A process id is excused only opposite the other side's, so a count that passes through one is still compared. */
function differOnlyInPids(a: Bytes, b: Bytes, aPids: string[], bPids: string[]): boolean {
  const [aParts, bParts] = [a.split(/(\d+)/), b.split(/(\d+)/)];
  const isSamePid = (part: string, other?: string) => aPids.includes(part) && bPids[aPids.indexOf(part)] === other;
  return (
    aParts.length === bParts.length &&
    aParts.every((part, index) => part === bParts[index] || isSamePid(part, bParts[index]))
  );
}

/** What must be ignored for line `index` to be the same on both sides. Undefined if nothing makes it so. */
function excusesFor(a: Lines, b: Lines, index: number, isStrict: boolean): string[] | undefined {
  let [left, right] = [a.lines[index], b.lines[index]];
  if (left === right) return [];
  if (isStrict || left === undefined || right === undefined) return undefined;
  const excuses = [];
  for (const [what, rewrite] of REWRITES) {
    const rewritten: [Bytes, Bytes] = [rewrite(left, a.outcome), rewrite(right, b.outcome)];
    if (rewritten[0] !== left && rewritten[1] !== right) excuses.push(what);
    [left, right] = rewritten;
    if (left === right) return excuses;
  }
  return differOnlyInPids(left, right, a.outcome.pids, b.outcome.pids) ? [...excuses, 'process ids'] : undefined;
}

/** The lines on which Node's other runs disagree with its first. If their number varies, all from `from` on do. */
function unstableLines(first: Lines, others: Lines[], isStrict: boolean): { indexes: Set<number>; from: number } {
  const indexes = new Set<number>();
  let from = Infinity;
  for (const other of others) {
    for (let index = 0; index < Math.min(Math.max(first.lines.length, other.lines.length), from); index++) {
      if (excusesFor(first, other, index, isStrict)) continue;
      indexes.add(index);
      if (first.lines.length !== other.lines.length) from = index;
    }
  }
  return { indexes, from };
}

export interface Rules {
  strict: boolean;
  streams?: readonly Stream[];
}

export function findDifferences([node, ...repeats]: [Outcome, ...Outcome[]], minirt: Outcome, rules: Rules): Findings {
  const { strict, streams = STREAMS } = rules;
  const findings: Findings = { differences: [], ignored: new Set(), unstable: [] };
  if (repeats.some(({ ending }) => ending !== node.ending)) findings.unstable.push('how it ends');
  else if (node.ending !== minirt.ending) {
    findings.differences.push({ in: 'exit', node: node.ending, minirt: minirt.ending });
  }
  for (const stream of streams) {
    if ([...repeats, minirt].every((outcome) => outcome[stream] === node[stream])) continue;
    const view = (outcome: Outcome) => new Lines(outcome, stream, strict);
    const [expected, actual] = [view(node), view(minirt)];
    const numberOf = (index: number) => expected.numbers[index] ?? (expected.numbers.at(-1) ?? 0) + 1;
    if (expected.dropped !== actual.dropped) findings.ignored.add('internal stack frames');
    if (expected.excerpt && expected.excerpt !== actual.excerpt) findings.ignored.add('the source quoted in a crash');
    const unstable = unstableLines(expected, repeats.map(view), strict);
    const [firstUnstable] = unstable.indexes;
    if (firstUnstable !== undefined) findings.unstable.push(`${stream} line ${numberOf(firstUnstable)}`);
    // How far an endless script gets before it is stopped says only how fast it ran.
    const bothHung = node.ending === TIMED_OUT && minirt.ending === TIMED_OUT;
    const counts = [expected, actual].map(({ lines }) => lines.length - +(bothHung && !lines.at(-1)?.endsWith('\n')));
    const end = Math.min(bothHung ? Math.min(...counts) : Math.max(...counts), unstable.from);
    for (let index = 0; index < end; index++) {
      if (unstable.indexes.has(index) && index < actual.lines.length) continue;
      const excuses = excusesFor(expected, actual, index, strict);
      if (excuses === undefined) {
        findings.differences.push({
          in: stream,
          node: expected.lines,
          minirt: actual.lines,
          index,
          line: numberOf(index),
        });
        break;
      }
      for (const excuse of excuses) findings.ignored.add(excuse);
    }
  }
  return findings;
}
