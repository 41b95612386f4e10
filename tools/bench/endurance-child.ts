/** Measurements that need a process to themselves. Prints its result as JSON, and must then exit by itself. */
import { readdirSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { quantile } from './measure.ts';
import { loadMinirt } from './runtimes.ts';

const MB = 1024 * 1024;
const OVERSTEPS = [
  ['for (;;);', { timeMs: 2 }, 'ERR_MINIRT_TIME_LIMIT'],
  ['for (const all = []; ; ) all.push(new Uint8Array(1e6))', { memoryMb: 16 }, 'ERR_MINIRT_MEMORY_LIMIT'],
  ['for (;;) console.log("x".repeat(1e5))', { outputMb: 1 }, 'ERR_MINIRT_OUTPUT_LIMIT'],
] as const;

const { run, createSandbox } = await loadMinirt();
const [name, thread] = process.argv.slice(2) as [keyof typeof MEASUREMENTS, 'worker' | 'inline'];

async function residentMb(): Promise<number> {
  globalThis.gc?.();
  await sleep(200);
  return process.memoryUsage.rss() / MB;
}

async function idle() {
  const open = async () => {
    const box = await createSandbox({ thread });
    await box.eval('globalThis.state = { count: 1 }');
    return box;
  };
  const boxes = [await open(), await open()];
  const before = await residentMb();
  while (boxes.length < 1002) boxes.push(await open());
  const mbEach = ((await residentMb()) - before) / 1000;
  await Promise.all(boxes.map((box) => box.dispose()));
  return mbEach;
}

async function soak() {
  const marks = [];
  for (let count = 1; count <= 20_000; count++) {
    if (count % 20 === 0) {
      const [code, limits, expected] = OVERSTEPS[(count / 20) % OVERSTEPS.length] as (typeof OVERSTEPS)[number];
      const ending = await run(code, { thread, limits }).catch((error) => error.code);
      if (ending !== expected) throw new Error(`Expected ${expected}, got ${ending}`);
    } else {
      await run('require("fs").writeFileSync("/tmp/a", "a"); setImmediate(console.log)', { thread });
    }
    if (count % 5000 > 0) continue;
    const [descriptors, threads] = ['fd', 'task'].map((list) => readdirSync(`/proc/self/${list}`).length);
    marks.push({ runs: count, mb: Math.round(await residentMb()), descriptors, threads });
  }
  return marks;
}

/** Runs that take about a millisecond, with `inFlight` of them under way at all times. */
async function underLoad(inFlight: number) {
  const latencies: number[] = [];
  const start = performance.now();
  const lane = async () => {
    while (performance.now() - start < 3000) {
      const before = performance.now();
      await run('let sum = 0; for (let n = 0; n < 20_000; n++) sum += n', { thread });
      latencies.push(performance.now() - before);
    }
  };
  await Promise.all(Array.from({ length: inFlight }, lane));
  return { inFlight, perSecond: latencies.length / 3, p50: quantile(latencies, 0.5), p99: quantile(latencies, 0.99) };
}

async function load() {
  await underLoad(2);
  return [await underLoad(1), await underLoad(2), await underLoad(16)];
}

const MEASUREMENTS = { idle, soak, load };
export type Measured<Name extends keyof typeof MEASUREMENTS> = Awaited<ReturnType<(typeof MEASUREMENTS)[Name]>>;

console.log(JSON.stringify(await MEASUREMENTS[name]()));
