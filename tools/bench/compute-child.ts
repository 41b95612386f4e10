/** Runs one program in a process that has run nothing yet, then again until warm. Prints both times and the result. */
import { readFileSync } from 'node:fs';
import { LOAD_LODASH } from './embedding.ts';
import { RUNTIMES, type Runtime, type RuntimeName } from './runtimes.ts';

/** The host optimises the engine in the background, which takes about a second. */
const WARM_UP_MS = 1500;

const [name, path] = process.argv.slice(2) as [RuntimeName, string];
const source = readFileSync(path, 'utf8');
const program = `((module) => {${source}\nreturn module.exports; })({})`;
const { evaluate } = await ((await RUNTIMES[name]()) as Required<Runtime>).open((n) => n);

async function time(code: string): Promise<[ms: number, result: unknown]> {
  const start = performance.now();
  const result = await evaluate(code);
  return [performance.now() - start, result];
}

const [loadMs] = source.includes('_.') ? await time(LOAD_LODASH) : [0];
const [coldMs, result] = await time(program);
for (const start = performance.now(); name !== 'node' && performance.now() - start < WARM_UP_MS; ) await time(program);
const warm = [await time(program), await time(program), await time(program)];
console.log(JSON.stringify({ cold: loadMs + coldMs, warm: Math.min(...warm.map(([ms]) => ms)), result }));
process.exit();
