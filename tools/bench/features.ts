/** Node's APIs: the workloads of `features/`, through each interface, at two sizes. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { COMMAND } from '../paths.ts';
import { type Row, summarise } from './measure.ts';
import { loadMinirt } from './runtimes.ts';

type Times = Record<string, number[][]>;

const HERE = import.meta.dirname;
const LOOPBACK = ['127.0.0.1', 'localhost', 'listen:127.0.0.1'];

function timeInProcess(command: string[], file: string): Times {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-bench-'));
  const report = join(folder, 'report.json');
  execFileSync(process.execPath, [...command, join(HERE, 'time-workload.cjs'), join(HERE, 'features', file), report], {
    env: { ...process.env, TMPDIR: folder, XDG_CACHE_HOME: folder },
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const times = JSON.parse(readFileSync(report, 'utf8'));
  rmSync(folder, { recursive: true });
  return times;
}

async function timeInSandbox(thread: 'worker' | 'inline', file: string): Promise<Times> {
  const box = await (await loadMinirt()).createSandbox({
    thread,
    mounts: { '/bench': { from: HERE } },
    net: LOOPBACK,
    limits: { timeMs: Infinity, memoryMb: 1536, outputMb: Infinity },
  });
  const times = await box.eval<Times>(`require('/bench/time-workload.cjs')('/bench/features/${file}')`);
  await box.dispose();
  return times;
}

export async function* features(only: RegExp): AsyncGenerator<Row> {
  for (const file of readdirSync(join(HERE, 'features')).filter((name) => name.endsWith('.cjs') && only.test(name))) {
    const times = {
      'command line': timeInProcess(COMMAND, file),
      node: timeInProcess([], file),
      worker: await timeInSandbox('worker', file),
      inline: await timeInSandbox('inline', file),
    };
    for (const label of Object.keys(times.node)) {
      for (const [index, title] of [label, `${label}, ×10`].entries()) {
        const figures = Object.entries(times).map(([name, all]) => summarise(name, all[label]?.[index] ?? []));
        yield { title, unit: 'ms', figures };
      }
    }
  }
}
