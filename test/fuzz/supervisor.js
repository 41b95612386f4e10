/** Runs the fuzzer's episodes in child processes, and goes on after one has crashed. An episode follows from its seed. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const EPISODES_PER_CHILD = 200;
const HOST_HEAP_MB = 512;

/** The bundle stands in for `dist/index.js`, and so finds the engine and the workers. */
function bundleChild(folder) {
  const outfile = join(folder, 'child.mjs');
  buildSync({
    entryPoints: [fileURLToPath(new URL('child.js', import.meta.url))],
    bundle: true,
    platform: 'node',
    format: 'esm',
    define: { 'import.meta.url': JSON.stringify(new URL('../../dist/index.js', import.meta.url).href) },
    outfile,
  });
  return outfile;
}

function addUp(total, part) {
  for (const [key, value] of Object.entries(part)) {
    total[key] = typeof value === 'number' ? (total[key] ?? 0) + value : addUp(total[key] ?? {}, value);
  }
  return total;
}

export async function fuzz({ cases, seed, only, log = () => {} }) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'minirt-fuzz-')));
  const report = { episodes: 0, cases: {}, endings: {}, ops: {}, peakMb: 0, findings: [] };
  const casesLeft = () => Object.values(report.cases).reduce((left, count) => left - count, cases);
  let episode = only ?? 0;
  const find = (text) => {
    report.findings.push(`--seed ${seed} --episode ${episode}: ${text}`);
    log(report.findings.at(-1));
  };
  try {
    const program = bundleChild(folder);
    do {
      const count = only === undefined ? EPISODES_PER_CHILD : 1;
      const job = { folder, seed, first: episode, count, cases: casesLeft(), isVerbose: only !== undefined };
      const child = spawn(process.execPath, [`--max-old-space-size=${HOST_HEAP_MB}`, program, JSON.stringify(job)], {
        cwd: fileURLToPath(new URL('../..', import.meta.url)),
        stdio: ['ignore', 'pipe', 'pipe'],
      });
      let stderr = '';
      child.stderr.on('data', (chunk) => {
        stderr = (stderr + chunk).slice(0, 2000);
      });
      const closed = once(child, 'close');
      for await (const line of createInterface(child.stdout)) {
        const { start, counts, peakMb, finding, detail } = JSON.parse(line);
        if (start !== undefined) episode = start;
        if (counts !== undefined) addUp(report, counts);
        if (finding !== undefined) find(finding);
        if (detail !== undefined) log(detail);
        report.peakMb = Math.max(report.peakMb, peakMb ?? 0);
      }
      const [code, signal] = await closed;
      if (code !== 0) find(`the host died (${signal ?? code}) ${stderr}`);
      // A child that cannot even start would never get through its cases.
      if (code !== 0 && report.episodes === 0) break;
      episode++;
      log(`${cases - casesLeft()} cases, ${report.findings.length} findings`);
    } while (only === undefined && casesLeft() > 0);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return report;
}
