/** One of the fuzzer's hosts. It reports to `supervisor.js` in lines of JSON. */
import { writeSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { ops } from '../../builtins/registry.ts';
import { seeded } from '../support/values.js';
import { damageEpisode } from './damage.js';
import { fenceNetwork } from './fence.js';
import { opsEpisode } from './ops.js';
import { valuesEpisode } from './values.js';

const MAX_RSS_MB = 900;
/** In CPU time, which a busy machine does not stretch. */
const MAX_EPISODE_SECONDS = 30;
const KINDS = ['ops', 'ops', 'values', 'ops', 'ops', 'damage', 'ops', 'ops'];
const EPISODES = { ops: opsEpisode, values: valuesEpisode, damage: damageEpisode };

const job = JSON.parse(process.argv[2]);

function say(message) {
  const bytes = Buffer.from(`${JSON.stringify(message)}\n`);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      if (error.code !== 'EAGAIN') throw error;
    }
  }
}

/** Runs on a thread of its own, since the main one may be what is stuck. */
function watch({ progress, maxMb, maxSeconds }, fs) {
  const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  let since = {};
  setInterval(() => {
    if (since.episode !== progress[0]) since = { episode: progress[0], cpu: cpuSeconds(), wall: Date.now() };
    const isStuck = cpuSeconds() - since.cpu > maxSeconds || Date.now() - since.wall > maxSeconds * 10_000;
    if (!isStuck && process.memoryUsage.rss() < maxMb * 2 ** 20) return;
    fs.writeSync(2, isStuck ? 'It hung.' : `It passed ${maxMb} MB.`);
    process.kill(process.pid, 'SIGKILL');
  }, 50);
}

const progress = new Int32Array(new SharedArrayBuffer(4));
const watchdog = `(${watch})(require('worker_threads').workerData, require('fs'))`;
const workerData = { progress, maxMb: MAX_RSS_MB, maxSeconds: MAX_EPISODE_SECONDS };
new Worker(watchdog, { eval: true, workerData }).unref();

const find = (finding) => say({ finding: String(finding).slice(0, 1500) });
const openSockets = fenceNetwork(find);
say({ counts: { ops: Object.fromEntries(ops.map(({ name }) => [name, { tried: 0, succeeded: 0 }])) } });

for (
  let number = job.first, cases = 0;
  number < job.first + job.count && (cases < job.cases || number < KINDS.length);
  number++
) {
  const kind = KINDS[number % KINDS.length];
  const counts = { episodes: 1, cases: { [kind]: 0 }, endings: {}, ops: {} };
  progress[0] = number;
  say({ start: number });
  await EPISODES[kind]({
    number,
    random: seeded(Math.imul(number + 1, 0x9e3779b1) ^ Math.imul(job.seed, 0x85ebca6b)),
    folder: job.folder,
    counts,
    find,
    /** `describe` gives the case as text. */
    beginCase(describe) {
      counts.cases[kind]++;
      if (job.isVerbose) say({ detail: describe().slice(0, 600) });
    },
  });
  for (let wait = 1; openSockets() > 0 && wait < 2000; wait *= 2) await sleep(wait);
  if (openSockets() > 0) throw new Error('A guest that has ended still has a socket open');
  cases += counts.cases[kind];
  say({ counts, peakMb: Math.round(process.resourceUsage().maxRSS / 1024) });
}
process.exit(0);
