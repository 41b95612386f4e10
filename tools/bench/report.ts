/** Rows as Markdown. */
import type { Figure, Row } from './measure.ts';

export const shortNumber = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

const withSpread = ({ median, spread }: Figure): string => `${shortNumber(median)} ±${Math.round(spread * 100)}%`;

export const markdownTable = (heading: string[], rows: string[][]): string =>
  [heading, heading.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

export const comparison = (ratio: number): string =>
  ratio >= 1 ? `${shortNumber(ratio)}× as fast` : `${shortNumber(1 / ratio)}× as slow`;

export function medianOf({ figures }: Row, name: string): number {
  return figures.find((figure) => figure.name === name)?.median ?? Number.NaN;
}

/** How many times as fast as `rival` the row's first figure is. */
export const advantage = (row: Row, rival: string): number => medianOf(row, rival) / (row.figures[0] as Figure).median;

export const progressLine = ({ title, unit, figures }: Row): string =>
  `${title} (${unit}): ${figures.map((figure) => `${figure.name} ${withSpread(figure)}`).join('; ')}`;

function judge(row: Row): [ratio: string, verdict: string] {
  if (row.target === undefined) return ['', ''];
  const { rival, ratio } = row.target;
  const measured = advantage(row, rival);
  return [`${comparison(measured)} as ${rival}`, `${comparison(ratio)}: ${measured >= ratio ? 'met' : '**missed**'}`];
}

export function targetTable(rows: Row[]): string {
  const lines = rows.map((row) => {
    const [ours, ...others] = row.figures.map((figure) => `${figure.name} ${withSpread(figure)}`);
    return [`${row.title} (${row.unit})`, ours as string, others.join('<br>'), ...judge(row)];
  });
  return markdownTable(['Work', 'Ours', 'Others', 'Ratio', 'Target'], lines);
}

/** Rows come in pairs, a usual size and then ten times that, which share a line. The last column sets the first figure against `rival`. */
export function sizesTable(rows: Row[], rival: string): string {
  const names = rows[0]?.figures.map(({ name }) => name) ?? [];
  const lines = [];
  for (let index = 0; index < rows.length; index += 2) {
    const pair = rows.slice(index, index + 2);
    const cell = (valueOfRow: (row: Row) => number) => pair.map((row) => shortNumber(valueOfRow(row))).join(' / ');
    const times = names.map((name) => cell((row) => medianOf(row, name)));
    lines.push([pair[0]?.title ?? '', ...times, cell((row) => 1 / advantage(row, rival))]);
  }
  return markdownTable(['ms, at 1× / 10× the size', ...names, `${names[0]} ÷ ${rival}`], lines);
}
