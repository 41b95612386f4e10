/** Pure computation: programs from npm, each in fresh processes. */
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runChild } from './child.ts';
import type { Run } from './compute-child.ts';
import { HELD_OUT, NUMERIC, PROGRAMS, sourceOf } from './compute-programs.ts';
import { type Figure, geometricMean, type Row, summarise } from './measure.ts';
import { advantage, markdownTable, medianOf, shortNumber } from './report.ts';
import type { RuntimeName } from './runtimes.ts';

const STOCK = 'quickjs-emscripten';
const NAMES: RuntimeName[] = ['minirt', STOCK, 'node'];
const LONG_WORK_MS = 1000;

/** `long` is as many calls in a new process as take stock QuickJS a second. */
type State = 'cold' | 'long' | 'warm';
export type Results = Record<string, Record<State, Row>>;

function measure(program: string, path: string): Record<State, Row> {
  writeFileSync(path, sourceOf(program));
  const stock = runChild<Run>('compute-child.ts', STOCK, path, '1');
  const last = stock.elapsed.findIndex((ms) => ms >= LONG_WORK_MS);
  const runs = NAMES.map((name) =>
    name === STOCK ? stock : runChild<Run>('compute-child.ts', name, path, `${last + 1}`),
  );
  if (new Set(runs.flatMap(({ digests }) => digests)).size > 1) throw new Error(`The results of ${program} differ`);
  const row = (state: State, samples: (run: Run) => number[]): Row => ({
    title: `${program}, ${state}`,
    unit: 'ms',
    figures: NAMES.map((name, index) => summarise(name, samples(runs[index] as Run))),
  });
  return {
    cold: row('cold', ({ elapsed }) => elapsed.slice(0, 1)),
    long: row('long', ({ elapsed }) => elapsed.slice(last, last + 1)),
    warm: row('warm', ({ warm }) => warm),
  };
}

function meanOf(rows: Row[]): Figure[] {
  return NAMES.map((name, index) => {
    const column = rows.map(({ figures }) => figures[index] as Figure);
    const spread = column.reduce((sum, figure) => sum + figure.spread, 0) / column.length;
    return { name, median: geometricMean(column.map(({ median }) => median)), spread };
  });
}

function* targets(results: Results): Generator<Row> {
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

/** Yields each program's rows, which it also leaves in `results`, and then the rows that have a target. */
export async function* compute(only: RegExp, results: Results): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-bench-'));
  for (const program of PROGRAMS.filter((name) => only.test(name))) {
    results[program] = measure(program, join(folder, 'program.js'));
    yield* Object.values(results[program]);
  }
  rmSync(folder, { recursive: true });
  yield* targets(results);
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
