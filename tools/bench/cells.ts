/** What a cell costs in a sandbox that holds data, all of which must be there to go back to if the cell fails. */
import { setTimeout as sleep } from 'node:timers/promises';
import { interleave, quantile, type Row, timeOf } from './measure.ts';
import { loadMinirt, RUNTIMES, type Runtime } from './runtimes.ts';

const ROUNDS = 15;
const SAMPLE_MS = 100;
const PAUSE_MS = 10;
const PACED_CELLS = 11;

/** Records, until they have taken 20 MB of the heap. */
const LOAD = `const rows = [];
  const full = process.memoryUsage().heapUsed + 20 * 2 ** 20;
  while (process.memoryUsage().heapUsed < full)
    for (let id = 0; id < 1000; id++) rows.push({ id, name: 'user ' + rows.length, score: id / 8 });`;

type Work = () => unknown;

async function emptyCell(thread: 'worker' | 'inline'): Promise<Work> {
  const box = await (await loadMinirt()).createSandbox({ thread });
  await box.run(LOAD);
  return async () => (await box.run('')).value;
}

async function paced(work: Work): Promise<number> {
  const times = [];
  while (times.length < PACED_CELLS) {
    await sleep(PAUSE_MS);
    times.push(await timeOf(work, undefined));
  }
  return quantile(times, 0.5);
}

export async function* cells(): AsyncGenerator<Row> {
  const { fresh } = (await RUNTIMES['isolated-vm']()) as Required<Runtime>;
  const works = Object.entries<Work>({
    minirt: await emptyCell('worker'),
    'minirt inline': await emptyCell('inline'),
    'isolated-vm': () => fresh(''),
  });
  const row = async (title: string, time: (work: Work) => Promise<number>): Promise<Row> => {
    const contenders = works.map(([name, work]) => ({ name, sample: () => time(work) }));
    return {
      title,
      unit: 'ms',
      target: { rival: 'isolated-vm', ratio: 0.5 },
      figures: await interleave(contenders, ROUNDS),
    };
  };
  yield row('Empty cell with 20 MB loaded, against a fresh context', (work) => timeOf(work, undefined, SAMPLE_MS));
  yield row(`The same, ${PAUSE_MS} ms apart`, paced);
}
