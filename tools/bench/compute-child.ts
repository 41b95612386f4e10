/** Runs one program in a process that has run nothing yet, then again until warm. Prints the times and the results. */
import { readFileSync } from 'node:fs';
import { loadProgram } from './compute-calls.ts';
import type { RuntimeName } from './runtimes.ts';

export interface Run {
  /** The time since loading began, after each call of the warm-up. */
  elapsed: number[];
  warm: number[];
  /** Of the first call's result, and of the last's. */
  digests: string[];
}

/** The host optimises wasm in the background, which takes about a second. */
const WARM_UP_MS = 1500;
const NODE_WARM_UP_MS = 500;
const SAMPLES = 3;

const [name, path, leastCalls] = process.argv.slice(2) as [RuntimeName, string, string];
const { load, call, digest } = await loadProgram(name, readFileSync(path, 'utf8'));

let total = load.ms + (await call()).ms;
const run: Run = { elapsed: [total], warm: [], digests: [await digest()] };
while (total - load.ms < (name === 'node' ? NODE_WARM_UP_MS : WARM_UP_MS) || run.elapsed.length < Number(leastCalls)) {
  total += (await call()).ms;
  run.elapsed.push(total);
}
while (run.warm.length < SAMPLES) run.warm.push((await call()).ms);
run.digests.push(await digest());
console.log(JSON.stringify(run));
process.exit();
