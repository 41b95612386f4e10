/** Holds one HTTP server under load from `wrk`, first on minirt and then on Node. Fails on an error or a leak. */
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { COMMAND, ROOT } from '../paths.ts';
import { markdownTable } from './report.ts';

const SAMPLES = 6;
/** From the first sample to the last. V8 doubles its young generation at a time of its choosing, under Node too. */
const ALLOWED_GROWTH_MB = 24;

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '60' },
    connections: { type: 'string', default: '100' },
    node: { type: 'string', default: process.execPath },
  },
});

interface Usage {
  rssMb: number;
  cpuUs: number;
}

async function load(port: string, seconds: string) {
  const args = ['-t1', `-c${options.connections}`, `-d${seconds}s`, '--timeout', '10s', '--latency'];
  const { stdout } = await promisify(execFile)('wrk', [...args, `http://127.0.0.1:${port}/items/7`]);
  const field = (pattern: RegExp) => pattern.exec(stdout)?.[1] ?? '';
  const failures = `${field(/Socket errors:(.*)/)} ${field(/Non-2xx or 3xx responses:(.*)/)}`.match(/\d+/g) ?? [];
  return {
    requests: Number(field(/(\d+) requests in/)),
    perSecond: Number(field(/Requests\/sec:\s*(\S+)/)),
    p99: field(/99%\s+(\S+)/),
    errors: failures.reduce((sum, count) => sum + Number(count), 0),
  };
}

async function measure(...runtime: string[]) {
  const server = spawn(options.node, [...runtime, join(ROOT, 'tools/bench/http-server.cjs')], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const nextLine = async (): Promise<string> =>
    (await lines.next()).value ?? Promise.reject(new Error('The server ended'));
  const usage = async (): Promise<Usage> => {
    server.stdin.write('\n');
    return JSON.parse(await nextLine());
  };
  async function sampleMemory(): Promise<number[]> {
    const samples = [];
    while (samples.length < SAMPLES) {
      await setTimeout((Number(options.seconds) * 1000) / SAMPLES);
      samples.push(Math.round((await usage()).rssMb));
    }
    return samples;
  }
  try {
    const port = await nextLine();
    await load(port, '3');
    const before = await usage();
    const [result, rssMb] = await Promise.all([load(port, options.seconds), sampleMemory()]);
    return { ...result, rssMb, cpuUs: ((await usage()).cpuUs - before.cpuUs) / result.requests };
  } finally {
    server.stdin.end();
    if (server.exitCode === null) await once(server, 'exit');
  }
}

const results = { minirt: await measure(...COMMAND), Node: await measure() };
const heading = [
  'Runtime',
  'Requests a second',
  'CPU a request',
  '99th percentile',
  'Errors',
  'Memory over the run (MB)',
];
const rows = Object.entries(results).map(([name, { perSecond, cpuUs, p99, errors, rssMb }]) =>
  [name, Math.round(perSecond), `${cpuUs.toFixed(1)} µs`, p99, errors, rssMb.join(' ')].map(String),
);
console.log(markdownTable(heading, rows));
const { errors, rssMb } = results.minirt;
if (errors > 0 || (rssMb.at(-1) as number) > (rssMb[0] as number) + ALLOWED_GROWTH_MB) {
  console.error(errors > 0 ? 'Some requests failed' : 'Memory grew');
  process.exitCode = 1;
}
