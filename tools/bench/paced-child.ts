/** A new process's first starts, spaced as a server's requests are. Prints the milliseconds that each took. */
import { setTimeout as sleep } from 'node:timers/promises';
import { LOAD_LODASH } from './embedding.ts';
import { timeOf } from './measure.ts';
import { RUNTIMES, type Runtime, type RuntimeName } from './runtimes.ts';

const STARTS = 200;
const PAUSE_MS = 5;

const [name, kind] = process.argv.slice(2) as [RuntimeName, 'fresh' | 'snapshot'];
const runtime = (await RUNTIMES[name]()) as Required<Runtime>;
const start = kind === 'fresh' ? runtime.fresh : await runtime.snapshot(LOAD_LODASH);
const code = kind === 'fresh' ? '1 + 2' : '_.sum([1, 2])';

const times: number[] = [];
while (times.length < STARTS) {
  await sleep(PAUSE_MS);
  times.push(await timeOf(() => start(code), 3));
}
console.log(JSON.stringify(times));
process.exit();
