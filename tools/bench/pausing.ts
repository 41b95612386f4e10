/** Ten tool calls, a pause for an approval, and a resume: how long that takes, and how much must be stored. */
import { interleave, type Row, timeOf } from './measure.ts';
import { loadPeer } from './peers/load.ts';
import { loadMinirt } from './runtimes.ts';

const ROUNDS = 15;
const SAMPLE_MS = 100;

const SOURCE = `let total = 0;
for (let id = 0; id < 10; id++) total += (await tools.findOrder({ id })).total;
return (await tools.approve({ total })) ? total : 0;`;
const TOTAL = 945;

const findOrder = async ({ id }: { id: number }) => ({
  id,
  customer: `customer ${id}`,
  total: 90 + id,
  items: ['a', 'b'],
});

/** Gives the value, and the size in bytes of what was stored meanwhile. */
type PauseAndResume = () => Promise<{ value: unknown; size: number }>;

async function minirt(thread: 'worker' | 'inline'): Promise<PauseAndResume> {
  const { pause, resume, run } = await loadMinirt();
  const globals = { tools: { findOrder, approve: async (order: unknown) => pause(order) } };
  return async () => {
    const { state = new Uint8Array(), paused = [] } = await run(SOURCE, { thread, durable: true, globals });
    const answers = Object.fromEntries(paused.map(({ id }) => [id, true]));
    return { value: (await resume(state, { thread, globals, answers })).value, size: state.length };
  };
}

async function runPackage(): Promise<PauseAndResume> {
  const { createRunner, getHostFunctionContext } = await loadPeer('run');
  const runner = createRunner({ continuationSecret: 'a secret of at least thirty-two bytes' });
  async function approve(order: unknown): Promise<unknown> {
    const { interrupt, resume } = getHostFunctionContext();
    return resume === undefined ? interrupt(order) : resume.resolution;
  }
  const given = { source: SOURCE, hostFunctions: { tools: { findOrder, approve } } };
  return async () => {
    const { continuation, interruptions } = await runner.run(given);
    const resolutions = interruptions.map(({ id }: { id: string }) => ({ interruptionId: id, value: true }));
    const { value } = await runner.run({ ...given, continuation, resolutions });
    return { value, size: Buffer.byteLength(continuation) };
  };
}

export async function* pausing(): AsyncGenerator<Row> {
  const entrants = Object.entries({
    minirt: await minirt('worker'),
    'minirt inline': await minirt('inline'),
    run: await runPackage(),
  });
  const race = (sample: (work: PauseAndResume) => Promise<number>, rounds: number) =>
    interleave(
      entrants.map(([name, work]) => ({ name, sample: () => sample(work) })),
      rounds,
      5,
    );
  yield {
    title: 'Ten tool calls, a pause and a resume',
    unit: 'ms',
    target: { rival: 'run', ratio: 3 },
    figures: await race((work) => timeOf(async () => (await work()).value, TOTAL, SAMPLE_MS), ROUNDS),
  };
  yield {
    title: 'The state that is stored meanwhile',
    unit: 'bytes',
    target: { rival: 'run', ratio: 1 },
    figures: await race(async (work) => (await work()).size, 3),
  };
}
