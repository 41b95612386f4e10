/** Pure computation: programs from npm, each in fresh processes. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HELD_OUT, NUMERIC, PROGRAMS, sourceOf } from './compute-programs.ts';
import { NAMES, STOCK, type State, timeProgram } from './compute-timing.ts';
import { type Figure, geometricMean, type Row } from './measure.ts';
import { advantage, markdownTable, medianOf, shortNumber } from './report.ts';

export type Results = Record<string, Record<State, Row>>;

function meanOf(rows: Row[]): Figure[] {
  return NAMES.map((name, index) => {
    const column = rows.map(({ figures }) => figures[index] as Figure);
    const spread = column.reduce((sum, figure) => sum + figure.spread, 0) / column.length;
    return { name, median: geometricMean(column.map(({ median }) => median)), spread };
  });
}

export function* computeTargets(results: Results): Generator<Row> {
  function* target(title: string, programs: string[], state: State, rival: string, ratio: number): Generator<Row> {
    const rows = programs.flatMap((program) => results[program]?.[state] ?? []);
    if (rows.length === programs.length) yield { title, unit: 'ms', figures: meanOf(rows), target: { rival, ratio } };
  }
  const gain = (program: string) => advantage(results[program]?.warm as Row, STOCK);
  const [worst = ''] = Object.keys(results).sort((a, b) => gain(a) - gain(b));
  yield* target(`Computation, warm: mean of ${PROGRAMS.length} programs`, PROGRAMS, 'warm', STOCK, 4);
  yield* target(`The ${HELD_OUT.length} of them that were held out`, HELD_OUT, 'warm', STOCK, 4);
  yield* target(`The one that gains least, \`${worst}\``, [worst], 'warm', STOCK, 1.5);
  yield* target('Computation, cold: loading and the first call', PROGRAMS, 'cold', STOCK, 1.3);
  yield* target('Computation, cold: a second of work or more', PROGRAMS, 'long', STOCK, 2);
  yield* target('Loops over numbers and typed arrays, warm', NUMERIC, 'warm', 'node', 1 / 3);
  yield* target('`marked` on 100 KB, warm', ['marked'], 'warm', 'node', 1 / 10);
}

/** Yields each program's rows, which it also leaves in `results`. */
export async function* compute(only: RegExp, results: Results): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-bench-'));
  const path = join(folder, 'program.js');
  for (const program of PROGRAMS.filter((name) => only.test(name))) {
    writeFileSync(path, sourceOf(program));
    results[program] = await timeProgram(program, path);
    yield* Object.values(results[program]);
  }
  rmSync(folder, { recursive: true });
}

export function programsTable(results: Results): string {
  const lines = Object.entries(results).map(([program, { cold, long, warm }]) => [
    HELD_OUT.includes(program) ? `${program} (held out)` : program,
    NAMES.map((name) => shortNumber(medianOf(warm, name))).join(' / '),
    ...[warm, cold, long].map((row) => shortNumber(advantage(row, STOCK))),
    shortNumber(1 / advantage(warm, 'node')),
  ]);
  const heading = ['Warm ms: minirt / stock / Node', 'Times stock’s speed', 'Cold', 'Cold, 1 s', 'Times Node’s time'];
  return markdownTable(['Program', ...heading], lines);
}
