/** What a profile costs: the same warm sandbox runs each job with one and without, in turns. */
import { HELD_OUT, sourceOf } from './compute-programs.ts';
import { type Figure, geometricMean, interleave, type Row, timeOf } from './measure.ts';
import { loadMinirt } from './runtimes.ts';

const [ROUNDS, WARM_UPS] = [9, 4];
const TARGET = { rival: 'unprofiled', ratio: 1 / 1.1 };

/** A script that is little else than calls to the host, each of which a profile has to time. */
const HOST_WORK = `const [fs, crypto] = [require('fs'), require('crypto')];
  globalThis.job = () => {
    for (let round = 0; round < 3000; round++) {
      fs.writeFileSync('note', JSON.stringify({ round }));
      crypto.createHash('sha256').update(fs.readFileSync('note')).digest('hex');
    }
  }`;

async function withAndWithout(source: string): Promise<Figure[]> {
  const box = await (await loadMinirt()).createSandbox({ limits: { timeMs: Infinity, memoryMb: 1024 } });
  const job = await box.eval<() => void>(`${source}\n;() => void job()`);
  const contender = (name: string, profile: boolean) => ({
    name,
    sample: () => timeOf(async () => 'profile' in (await box.call(job, [], { profile })), profile),
  });
  const figures = await interleave([contender('minirt', true), contender(TARGET.rival, false)], ROUNDS, WARM_UPS);
  await box.dispose();
  return figures;
}

export async function* profiling(): AsyncGenerator<Row> {
  const programs: Figure[][] = [];
  for (const name of HELD_OUT) programs.push(await withAndWithout(sourceOf(name)));
  const figures = (programs[0] as Figure[]).map(({ name }, index) => {
    const all = programs.map((pair) => pair[index] as Figure);
    const spread = all.reduce((sum, figure) => sum + figure.spread, 0) / all.length;
    return { name, median: geometricMean(all.map(({ median }) => median)), spread };
  });
  yield { title: `With a profile: mean of ${programs.length} programs`, unit: 'ms', figures, target: TARGET };
  yield {
    title: 'With a profile: small files and hashes',
    unit: 'ms',
    figures: await withAndWithout(HOST_WORK),
    target: TARGET,
  };
}
