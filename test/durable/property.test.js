import { expect, test } from 'vitest';
import * as minirt from '../../dist/index.js';
import { sitInNewProcess } from './hosts.js';
import { newJob, outcomeOf, runUnbroken, sit } from './programs.js';

const FIRST_SEED = Number(process.env.DURABLE_SEED ?? 0);
const PROGRAMS = Number(process.env.DURABLE_PROGRAMS ?? 16);
const PROCESSES = 4;

test('programs that are paused at random and resumed in new processes end as unbroken runs do', async () => {
  let jobs = Array.from({ length: PROGRAMS }, (_, index) => newJob(FIRST_SEED + index));
  for (let turn = 0; turn < PROCESSES; turn++) jobs = await sitInNewProcess(jobs, turn);
  expect(jobs.filter(({ sittings }) => sittings > 2).length).toBeGreaterThan(PROGRAMS / 4);
  for (const job of jobs) {
    while (job.result === undefined) await sit(minirt, job);
    expect(outcomeOf(job)).toEqual(outcomeOf(await runUnbroken(minirt, job.seed)));
    expect(new Set(job.effects).size).toBe(job.effects.length);
    expect(job.seen).toEqual(job.told);
  }
}, 600_000);
