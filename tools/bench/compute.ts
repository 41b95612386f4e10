/** Pure computation: the programs of `programs/`, each in fresh processes. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runChild } from './child.ts';
import { type Figure, geometricMean, type Row, summarise } from './measure.ts';
import type { RuntimeName } from './runtimes.ts';

const ROUNDS = 3;
const NAMES: RuntimeName[] = ['minirt inline', 'quickjs-emscripten', 'node'];
const FOLDER = join(import.meta.dirname, 'programs');

type Times = { cold: number; warm: number; result: unknown };

function measure(program: string): Times[][] {
  const times = NAMES.map((): Times[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, name] of NAMES.entries())
      times[index]?.push(runChild('compute-child.ts', name, join(FOLDER, program)));
  }
  if (new Set(times.flat().map(({ result }) => result)).size > 1) throw new Error(`The results of ${program} differ`);
  return times;
}

export async function* compute(): AsyncGenerator<Row> {
  const figures = { cold: [] as Figure[][], warm: [] as Figure[][] };
  for (const program of readdirSync(FOLDER)) {
    const times = measure(program);
    for (const state of ['cold', 'warm'] as const) {
      const row = NAMES.map((name, index) => summarise(name, times[index]?.map((time) => time[state]) ?? []));
      figures[state].push(row);
      yield { title: `${program}, ${state}`, unit: 'ms', figures: row };
    }
  }
  for (const [state, rows] of Object.entries(figures)) {
    const means = NAMES.map((name, index) => {
      const column = rows.map((row) => row[index] as Figure);
      const spread = column.reduce((sum, figure) => sum + figure.spread, 0) / column.length;
      return { name, median: geometricMean(column.map(({ median }) => median)), spread };
    });
    const title = `Pure computation, ${state}: geometric mean of ${rows.length} programs`;
    yield { title, unit: 'ms', figures: means, target: { rival: 'quickjs-emscripten', ratio: 1.15 } };
  }
}
