/** Results as text for people, and as JSON. */
import type { Result, Verdict } from './comparison.ts';
import type { Difference } from './differences.ts';
import { escapeBytes } from './escapes.ts';
import { type Bytes, bytesOf, TIMED_OUT, textOf } from './outcome.ts';

/** The major version of Node whose behaviour minirt follows. */
const FOLLOWED_NODE = 24;
const CONTEXT_LINES = 2;
const CHANGED_LINES = 6;
const WIDEST_LINE = 160;

const COLORS = { red: 31, green: 32, yellow: 33, dim: 90 };
type Color = keyof typeof COLORS;
export type Paint = (color: Color, text: string) => string;
export const withColor: Paint = (color, text) => `\x1b[${COLORS[color]}m${text}\x1b[39m`;
export const withoutColor: Paint = (_, text) => text;

const VERDICTS: Record<Verdict, [Color, summary: string]> = {
  same: ['green', 'same'],
  different: ['red', 'different'],
  unstable: ['yellow', 'unstable'],
  recorded: ['green', 'recorded'],
  error: ['red', 'could not run'],
};

/** A script chooses its file's name and what its errors say, and must not get to drive the terminal. */
const printable = (text: string): string => text.replace(/\p{Cc}/gu, (control) => escapeBytes(bytesOf(control)));

function describeEnding(ending: string): string {
  if (ending === TIMED_OUT) return 'did not finish in time';
  return ending.startsWith('SIG') ? `was killed by ${ending}` : `exited with ${ending}`;
}

/** A long line is cut to the part from `column` on. */
function showLine(line: Bytes, column: number): string {
  const content = line.replace(/\n$/, '');
  const start = content.length > WIDEST_LINE ? Math.max(column - WIDEST_LINE / 4, 0) : 0;
  const shown = escapeBytes(content.slice(start, start + WIDEST_LINE)).replace(/ $/, '\\x20');
  const cut = `${start > 0 ? '...' : ''}${shown}${content.length > start + WIDEST_LINE ? '...' : ''}`;
  return content === line ? `${cut} (no line feed)` : cut;
}

function diffLines(difference: Difference, paint: Paint): string[] {
  if (difference.in === 'exit') {
    return [`Node ${describeEnding(difference.node)}, minirt ${describeEnding(difference.minirt)}`];
  }
  const { node, minirt, index, line } = difference;
  const [left = '', right = ''] = [node[index], minirt[index]];
  let column = 0;
  while (column < left.length && left[column] === right[column]) column++;
  const ahead = (lines: Bytes[]) => lines.slice(index, index + CHANGED_LINES);
  // The change ends at the first line that both sides print again.
  const shared = ahead(node).find((each) => each.trim() !== '' && ahead(minirt).includes(each));
  const changed = (lines: Bytes[], sign: string, color: Color) =>
    ahead(lines)
      .slice(0, shared === undefined ? undefined : ahead(lines).indexOf(shared))
      .map((each, offset) => paint(color, `${sign} ${showLine(each, offset === 0 ? column : 0)}`.trimEnd()));
  const context = (lines: Bytes[]) => lines.map((each) => paint('dim', `  ${showLine(each, 0)}`.trimEnd()));
  return [
    `${difference.in}, line ${line} (${paint('red', '- Node')}, ${paint('green', '+ minirt')}):`,
    ...context(node.slice(Math.max(index - CONTEXT_LINES, 0), index)),
    ...changed(node, '-', 'red'),
    ...changed(minirt, '+', 'green'),
    ...context(shared === undefined ? [] : [shared]),
  ];
}

const shellWord = (word: string): string =>
  /^[\w=:/.,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function grantLines({ grants, sameWithGrants, verdict }: Result): string[] {
  if (grants === undefined) return [];
  if (grants.length === 0) return ['grants: none needed'];
  const effect = sameWithGrants ? 'with these it is the same as under Node' : 'even with these it differs from Node';
  return [
    `grants: ${printable(grants.map(shellWord).join(' '))}`,
    verdict === 'different' ? effect : 'it asked for these, but its output is the same without them',
  ];
}

export function formatResult(result: Result, paint: Paint): string {
  const details = [
    ...result.differences.flatMap((difference) => diffLines(difference, paint)),
    ...result.unstable.map((part) => `Node's own runs differ in ${part}`),
    ...result.causes.map((cause) => `cause: ${printable(cause)}`),
    ...grantLines(result),
    ...result.notes.map(printable),
  ];
  const heading = `${paint(VERDICTS[result.verdict][0], result.verdict.padEnd(9))} ${printable(result.script)}`;
  return `${[heading, ...details.map((line) => `  ${line}`.trimEnd())].join('\n')}\n`;
}

const unique = (items: string[]): string[] => [...new Set(items)];

function countVerdicts(results: Result[]): Record<Verdict, number> {
  const counts = { same: 0, different: 0, unstable: 0, recorded: 0, error: 0 };
  for (const { verdict } of results) counts[verdict]++;
  return counts;
}

export function formatSummary(results: Result[], paint: Paint): string {
  const counts = (Object.entries(countVerdicts(results)) as [Verdict, number][])
    .filter(([, count]) => count > 0)
    .map(([verdict, count]) => paint(VERDICTS[verdict][0], `${count} ${VERDICTS[verdict][1]}`));
  const nodes = unique(
    results.flatMap(({ node, fromRecording }) => (node ? `Node ${node}${fromRecording ? ' (recorded)' : ''}` : [])),
  );
  const ignored = unique(results.flatMap((result) => result.ignored));
  const lines = [`${counts.join(', ')}${nodes.length > 0 ? `, with ${nodes.join(' and ')}` : ''}`];
  if (ignored.length > 0) lines.push(`Ignored: ${ignored.join('; ')}. --strict compares these too.`);
  if (nodes.some((node) => !node.startsWith(`Node v${FOLLOWED_NODE}.`))) {
    lines.push(paint('yellow', `minirt follows Node ${FOLLOWED_NODE}, so a difference may be Node's own. See --node.`));
  }
  return `\n${lines.join('\n')}\n`;
}

function differenceData(difference: Difference): object {
  if (difference.in === 'exit') return difference;
  const at = (lines: Bytes[]) => (difference.index < lines.length ? textOf(lines[difference.index] as Bytes) : null);
  return { in: difference.in, line: difference.line, node: at(difference.node), minirt: at(difference.minirt) };
}

export function formatJson(results: Result[]): string {
  const data = results.map((result) => ({ ...result, differences: result.differences.map(differenceData) }));
  return `${JSON.stringify({ followsNode: FOLLOWED_NODE, summary: countVerdicts(results), results: data }, null, 2)}\n`;
}

export function progressBar(done: number, total: number): string {
  const width = 30;
  return `[${'#'.repeat(Math.floor((done / total) * width)).padEnd(width, '-')}] ${done}/${total}`;
}
