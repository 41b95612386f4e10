/** Times one program, cold and warm. The runtimes take turns, since a shared machine's speed changes by the second. */
import { startChild } from './child.ts';
import { interleave, type Row, summarise } from './measure.ts';
import type { RuntimeName } from './runtimes.ts';

export const STOCK = 'quickjs-emscripten';
export const NAMES: RuntimeName[] = ['minirt', STOCK, 'node'];

const LONG_WORK_MS = 1000;
const COLD_ROUNDS = 3;
/** The host optimises wasm in the background, which takes about a second. */
const WARM_UP_MS = 1500;
const WARM_ROUNDS = 7;
/** One short call would be timed with the processor's caches full of the last runtime. */
const SAMPLE_MS = 50;

/** `long` is as many calls in a new process as take stock QuickJS a second. */
export type State = 'cold' | 'long' | 'warm';

async function open(name: RuntimeName, path: string, digests: Set<string>) {
  const child = startChild('compute-child.ts', name, path);
  const call = () => child.ask<number>('call');
  const check = async () => digests.add(await child.ask<string>('digest'));
  const loadMs = await child.next<number>();
  const coldMs = loadMs + (await call());
  await check();
  return {
    loadMs,
    coldMs,
    call,
    async repeat(forMs: number): Promise<number> {
      let [total, calls] = [0, 0];
      for (; total < forMs; calls++) total += await call();
      return total / calls;
    },
    async close(): Promise<void> {
      await check();
      await child.close();
    },
  };
}

type Process = Awaited<ReturnType<typeof open>>;

export async function timeProgram(program: string, path: string): Promise<Record<State, Row>> {
  const digests = new Set<string>();
  const starts: { name: RuntimeName; cold: number; long: number }[] = [];
  const warmed = new Map<RuntimeName, Process>();
  let longCalls: number | undefined;
  for (let round = 1; round <= COLD_ROUNDS; round++) {
    for (const name of new Set<RuntimeName>([STOCK, ...NAMES])) {
      const runner = await open(name, path, digests);
      let [long, calls] = [runner.coldMs, 1];
      for (; longCalls === undefined ? long < LONG_WORK_MS : calls < longCalls; calls++) long += await runner.call();
      longCalls = calls;
      starts.push({ name, cold: runner.coldMs, long });
      if (round < COLD_ROUNDS) await runner.close();
      else {
        await runner.repeat(WARM_UP_MS - (long - runner.loadMs));
        warmed.set(name, runner);
      }
    }
  }
  const contenders = NAMES.map((name) => ({ name, sample: () => (warmed.get(name) as Process).repeat(SAMPLE_MS) }));
  const warm = await interleave(contenders, WARM_ROUNDS, 0);
  for (const runner of warmed.values()) await runner.close();
  if (digests.size > 1) throw new Error(`The results of ${program} differ`);

  const row = (state: State, figures: Row['figures']): Row => ({ title: `${program}, ${state}`, unit: 'ms', figures });
  const fromStarts = (state: 'cold' | 'long') =>
    NAMES.map((name) =>
      summarise(
        name,
        starts.filter((start) => start.name === name).map((start) => start[state]),
      ),
    );
  return { cold: row('cold', fromStarts('cold')), long: row('long', fromStarts('long')), warm: row('warm', warm) };
}
