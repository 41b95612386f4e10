/** What it costs to start a sandbox and to cross its boundary. */
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { runChild } from './child.ts';
import { interleave, quantile, type Row, timeOf } from './measure.ts';
import { RUNTIMES, type Runtime, type RuntimeName } from './runtimes.ts';

const ROUNDS = 15;
const PACED_ROUNDS = 5;
const SAMPLE_MS = 100;

const lodashSource = readFileSync(createRequire(import.meta.url).resolve('lodash'), 'utf8');
/** Defines the global `_`. `module` is hidden, or lodash would export itself to minirt's instead. */
export const LOAD_LODASH = `(function (exports, module) {${lodashSource}\n}).call(globalThis);0`;

const increment = (n: number): number => n + 1;

async function race(
  heading: Omit<Row, 'figures'>,
  names: RuntimeName[],
  prepare: (runtime: Required<Runtime>) => Promise<() => Promise<number>>,
): Promise<Row> {
  const contenders = [];
  for (const name of names)
    contenders.push({ name, sample: await prepare((await RUNTIMES[name]()) as Required<Runtime>) });
  return { ...heading, figures: await interleave(contenders, ROUNDS, 5) };
}

/** Each sample is the median of a new process's first 200 starts, 5 ms apart. */
async function paced(heading: Omit<Row, 'figures'>, kind: 'fresh' | 'snapshot', names: RuntimeName[]): Promise<Row> {
  const sample = (name: string) => () => quantile(runChild<number[]>('paced-child.ts', name, kind), 0.5);
  const contenders = names.map((name) => ({ name, sample: sample(name) }));
  return { ...heading, figures: await interleave(contenders, PACED_ROUNDS, 0) };
}

export async function* embedding(): AsyncGenerator<Row> {
  yield race(
    { title: 'Fresh sandbox: start, evaluate, dispose', unit: 'ms', target: { rival: 'isolated-vm', ratio: 3 } },
    ['minirt', 'minirt inline', 'quickjs-emscripten', 'isolated-vm', 'quickjs-wasi', 'run', '@sebastianwessel/quickjs'],
    async ({ fresh }) =>
      () =>
        timeOf(() => fresh('1 + 1'), 2, SAMPLE_MS),
  );
  yield race(
    { title: 'The same from a snapshot with lodash', unit: 'ms', target: { rival: 'quickjs-wasi', ratio: 5 } },
    ['minirt', 'minirt inline', 'quickjs-wasi', 'isolated-vm'],
    async ({ snapshot }) => {
      const fresh = await snapshot(LOAD_LODASH);
      return () => timeOf(() => fresh('_.sum([1, 2])'), 3, SAMPLE_MS);
    },
  );
  yield paced(
    { title: 'Fresh sandbox, 5 ms apart, first 200', unit: 'ms', target: { rival: 'isolated-vm', ratio: 4 } },
    'fresh',
    ['minirt', 'minirt inline', 'isolated-vm', 'quickjs-wasi'],
  );
  yield paced(
    { title: 'From a snapshot, 5 ms apart, first 200', unit: 'ms', target: { rival: 'quickjs-wasi', ratio: 5 } },
    'snapshot',
    ['minirt', 'minirt inline', 'quickjs-wasi', 'isolated-vm'],
  );
  yield race(
    { title: 'Synchronous host call with a number', unit: 'µs', target: { rival: 'quickjs-wasi', ratio: 2 } },
    ['minirt inline', 'quickjs-wasi', 'isolated-vm', 'quickjs-emscripten'],
    async ({ open }) => {
      const calls = 20_000;
      const { evaluate } = await open(increment);
      const loop = `(() => { let n = 0; while (n < ${calls}) n = increment(n); return n; })()`;
      return async () => ((await timeOf(() => evaluate(loop), calls, SAMPLE_MS)) * 1000) / calls;
    },
  );
  yield race(
    { title: 'Awaited host call from a worker', unit: 'µs', target: { rival: 'run', ratio: 5 } },
    ['minirt', 'run'],
    async ({ runAwaiting }) => {
      const calls = 500;
      const loop = `let n = 0; while (n < ${calls}) n = await tools.increment(n); return n;`;
      return async () => ((await timeOf(() => runAwaiting(loop, async (n) => n + 1), calls, SAMPLE_MS)) * 1000) / calls;
    },
  );
  yield race(
    { title: '10,000 small records in and out', unit: 'ms', target: { rival: 'isolated-vm', ratio: 1 } },
    ['minirt', 'minirt inline', 'isolated-vm', 'quickjs-emscripten', 'quickjs-wasi'],
    async ({ open }) => {
      const records = Array.from({ length: 10_000 }, (_, id) => ({
        id,
        name: `user ${id}`,
        score: id / 8,
        tags: ['a', 'b'],
      }));
      const { evaluate, exchange } = await open(increment);
      await evaluate('globalThis.reverse = (rows) => rows.reverse(); 0');
      return () => timeOf(async () => ((await exchange('reverse', records)) as typeof records)[0]?.name, 'user 9999');
    },
  );
}
