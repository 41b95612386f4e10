// Times the workloads of one file of `features/`. It runs as a guest and under plain Node alike.

const { mkdtempSync, rmSync, writeFileSync } = require('node:fs');
const { tmpdir } = require('node:os');

const TEMPORARY = tmpdir();
const WARM_UP_MS = 1500;
const SAMPLES = 3;

/** @typedef {{ size: number, setUp?(size: number): unknown, run(size: number, fixture: unknown): unknown }} Workload */

/** @param {Workload} workload @param {number} size */
async function time({ setUp, run }, size) {
  const folder = mkdtempSync(`${TEMPORARY}/sample-`);
  process.env.TMPDIR = folder;
  const fixture = await setUp?.(size);
  const start = performance.now();
  await run(size, fixture);
  const elapsed = performance.now() - start;
  rmSync(folder, { recursive: true });
  return elapsed;
}

/** @param {Workload} workload @param {number} size */
async function sample(workload, size) {
  const samples = [];
  while (samples.length < SAMPLES) samples.push(await time(workload, size));
  return samples;
}

/** Gives each label's times in milliseconds, at the usual size and at ten times that. @param {string} path */
async function timeWorkloads(path) {
  /** @type {[string, Workload][]} */
  const workloads = Object.entries(require(path));
  const start = performance.now();
  /** @type {Record<string, number[][]>} */
  const times = {};
  for (const [label, workload] of workloads) {
    do await sample(workload, workload.size);
    while (performance.now() - start < WARM_UP_MS);
    times[label] = [await sample(workload, workload.size), await sample(workload, workload.size * 10)];
  }
  return times;
}

module.exports = timeWorkloads;

if (require.main === module) {
  const [workloads, report] = process.argv.slice(2);
  timeWorkloads(workloads).then((times) => {
    writeFileSync(report, JSON.stringify(times));
    process.exit();
  });
}
