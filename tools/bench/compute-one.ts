/** `npm run bench:program`: times or profiles programs on one runtime, in this process, without building. */
import { writeFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { parseArgs } from 'node:util';
import { loadProgram, type Time } from './compute-calls.ts';
import { HELD_OUT, PROGRAMS, sourceOf } from './compute-programs.ts';
import { installPeers } from './peers/load.ts';
import type { RuntimeName } from './runtimes.ts';

const { values: options, positionals: programs } = parseArgs({
  allowPositionals: true,
  options: {
    runtime: { type: 'string', default: 'minirt inline' },
    calls: { type: 'string', default: '5' },
    profile: { type: 'boolean', default: false },
    save: { type: 'string' },
  },
});

const allowed = PROGRAMS.filter((name) => !HELD_OUT.includes(name));
if (programs.length === 0 || !programs.every((name) => allowed.includes(name))) {
  console.error('Usage: npm run bench:program -- PROGRAM... [--calls N] [--profile] [--runtime NAME] [--save FILE]');
  console.error(`Programs: ${allowed.join(' ')}\nHeld out, so only \`npm run bench\` runs them: ${HELD_OUT.join(' ')}`);
  process.exit(2);
}

/** Prints the functions in which `work` spends most time. It sees this thread only. */
async function profile(work: () => Promise<unknown>): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.start');
  await work();
  const { nodes } = (await session.post('Profiler.stop')).profile;
  const hits = new Map<string, number>();
  for (const { callFrame, hitCount = 0 } of nodes)
    hits.set(callFrame.functionName, (hits.get(callFrame.functionName) ?? 0) + hitCount);
  const total = [...hits.values()].reduce((sum, count) => sum + count);
  for (const [name, count] of [...hits].sort((a, b) => b[1] - a[1]).slice(0, 30))
    console.log(`${((100 * count) / total).toFixed(1).padStart(6)}%  ${name}`);
}

const show = ({ ms, cpuMs }: Time): string => `${ms.toFixed(1)} (${cpuMs.toFixed(1)})`;

installPeers();
for (const program of programs) {
  const source = sourceOf(program);
  if (options.save !== undefined) {
    writeFileSync(options.save, source);
    continue;
  }
  const { load, call, digest } = await loadProgram(options.runtime as RuntimeName, source);
  async function callAll(): Promise<Time[]> {
    const times = [];
    while (times.length < Number(options.calls)) times.push(await call());
    return times;
  }
  const times = await callAll();
  const best = times.reduce((a, b) => (b.cpuMs < a.cpuMs ? b : a));
  const figures = `load ${show(load)}, first ${show(times[0] as Time)}, best ${show(best)}`;
  console.log(`${program}, ms (CPU ms): ${figures}; result ${await digest()}`);
  if (options.profile) await profile(callAll);
}
process.exit();
