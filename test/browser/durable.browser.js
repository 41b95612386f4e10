import { expect, test } from 'vitest';
import * as minirt from '../../dist/index.js';
import { newJob, outcomeOf, runUnbroken, sit } from '../durable/programs.js';

const sitInNode = async (jobs, turn) =>
  (await fetch(`/endpoints/sitting?turn=${turn}`, { method: 'POST', body: JSON.stringify(jobs) })).json();

test('states go from the browser to each version of Node, and back', async () => {
  let jobs = Array.from({ length: 12 }, (_, index) => newJob(100 + index));
  for (let turn = 0; turn < 3; turn++) {
    // Half of them start in Node.
    for (const job of jobs) if (turn > 0 || job.seed % 2 === 0) await sit(minirt, job);
    jobs = await sitInNode(jobs, turn);
  }
  expect(jobs.filter(({ sittings }) => sittings > 3).length).toBeGreaterThan(1);
  for (const job of jobs) {
    while (job.result === undefined) await sit(minirt, job);
    expect(outcomeOf(job)).toEqual(outcomeOf(await runUnbroken(minirt, job.seed)));
    expect(job.seen).toEqual(job.told);
  }
}, 300_000);
