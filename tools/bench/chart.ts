/** A bar for each row that has a target: how minirt compares with the rival, on a logarithmic scale. */
import type { Row } from './measure.ts';
import { advantage, comparison } from './report.ts';

const WIDTH = 920;
const ROW_HEIGHT = 34;
const LEVEL_X = 500;
const PIXELS_PER_DOUBLING = 44;

export function chart(rows: Row[]): string {
  const bars = rows
    .flatMap((row) => (row.target === undefined ? [] : [{ row, ...row.target }]))
    .map(({ row, rival, ratio }, index) => {
      const y = 20 + index * ROW_HEIGHT;
      const measured = advantage(row, rival);
      const [end, target] = [measured, ratio].map((value) =>
        Math.round(LEVEL_X + Math.log2(value) * PIXELS_PER_DOUBLING),
      ) as [number, number];
      return `<text x="12" y="${y + 15}">${row.title.replaceAll('`', '')}</text>
<rect x="${Math.min(LEVEL_X, end)}" y="${y}" width="${Math.abs(end - LEVEL_X)}" height="20" fill="${measured >= 1 ? '#2b7bba' : '#d9822b'}"/>
<path d="M${target} ${y - 3}v26" stroke="#111" stroke-width="2"/>
<text x="${Math.max(LEVEL_X, end, target) + 8}" y="${y + 15}">${comparison(measured)} as ${rival}</text>`;
    });
  const bottom = 14 + bars.length * ROW_HEIGHT;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 30}" font-family="sans-serif" font-size="13">
<title>minirt against the rival of each target</title>
<rect width="100%" height="100%" fill="#fff"/>
<path d="M${LEVEL_X} 10V${bottom}" stroke="#999"/>
${bars.join('\n')}
<text x="${LEVEL_X}" y="${bottom + 18}" text-anchor="middle" fill="#555">slower ← level → faster, on a log scale; the black tick is the target</text>
</svg>
`;
}
