/** `npm run bench`. `docs/performance.md` describes the method. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT } from '../paths.ts';
import { cells } from './cells.ts';
import { chart } from './chart.ts';
import { commandLine } from './command-line.ts';
import { compute, computeTargets, programsTable, type Results } from './compute.ts';
import { embedding } from './embedding.ts';
import { endurance } from './endurance.ts';
import { features } from './features.ts';
import type { Row } from './measure.ts';
import { pausing } from './pausing.ts';
import { installPeers } from './peers/load.ts';
import { profiling } from './profiling.ts';
import { progressLine, sizesTable, targetTable } from './report.ts';
import { serving } from './serving.ts';
import { webassembly } from './webassembly.ts';

const PAGE = join(ROOT, 'docs/performance.md');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' }, update: { type: 'boolean', default: false } },
});

async function collect(...sources: AsyncIterable<Row>[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (const source of sources) {
    for await (const row of source) {
      console.error(progressLine(row));
      rows.push(row);
    }
  }
  return rows;
}

const results: Results = {};
let computed: Promise<Row[]> | undefined;
/** Two sections show the one run. */
const computation = (): Promise<Row[]> => (computed ??= collect(compute(new RegExp(options.only), results)));

async function programs(): Promise<string> {
  await computation();
  return programsTable(results);
}

async function targets(): Promise<string> {
  const rows = await collect(embedding(), cells(), serving(), pausing(), commandLine(), webassembly(), profiling());
  await computation();
  rows.push(...computeTargets(results));
  if (options.update) writeFileSync(join(ROOT, 'docs/performance.svg'), chart(rows));
  return targetTable(rows);
}

/** Each gives the Markdown that stands between its two marks on the page. */
const SECTIONS: Record<string, () => Promise<string> | string> = {
  targets,
  programs,
  endurance,
  features: async () => sizesTable(await collect(features(new RegExp(options.only))), 'node'),
};

const unknown = positionals.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown !== undefined) {
  console.error(`Usage: npm run bench -- [${Object.keys(SECTIONS).join('] [')}] [--only NAME] [--update]`);
  process.exit(2);
}

installPeers();
for (const [name, measure] of Object.entries(SECTIONS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const table = await measure();
  console.log(`\n${table}\n`);
  const marked = new RegExp(`(?<=<!-- ${name} -->\n)[^]*(?=<!-- /${name} -->)`);
  if (options.update)
    writeFileSync(
      PAGE,
      readFileSync(PAGE, 'utf8').replace(marked, () => `${table}\n`),
    );
}
if (options.update) execFileSync('npx', ['biome', 'format', '--write', PAGE], { cwd: ROOT });
// Some peers keep threads alive.
process.exit();
