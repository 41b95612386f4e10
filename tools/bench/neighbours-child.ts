/** Calls into 200 lasting sandboxes, before and while two more spin. Prints the milliseconds that each took. */
import { setTimeout as sleep } from 'node:timers/promises';
import { timeOf } from './measure.ts';
import { loadMinirt } from './runtimes.ts';

const SANDBOXES = 200;
const ROUNDS = 3;
const PAUSE_MS = 2;

const { createSandbox } = await loadMinirt();

async function openHandler() {
  const box = await createSandbox({ globals: { double: async (n: number) => n * 2 } });
  return { box, handle: await box.eval<(n: number) => Promise<number>>('async (n) => await double(n) + 1') };
}

const handlers: Awaited<ReturnType<typeof openHandler>>[] = [];
while (handlers.length < SANDBOXES) handlers.push(await openHandler());
const limits = { timeMs: Infinity };
const [inCall, inBackground] = [await createSandbox({ limits }), await createSandbox({ limits })];

/** Calls start on time whether or not the last has ended, so that a wait shows in every call that it would hit. */
async function callAll(): Promise<number[]> {
  const calls: Promise<number>[] = [];
  while (calls.length < SANDBOXES * ROUNDS) {
    const { handle } = handlers[calls.length % SANDBOXES] as (typeof handlers)[number];
    calls.push(timeOf(() => handle(1), 3));
    await sleep(PAUSE_MS);
  }
  return Promise.all(calls);
}

const quiet = await callAll();
await inBackground.eval('void setTimeout(() => { for (;;); })');
inCall.eval('for (;;);').catch(() => {});
const spinning = await callAll();
const disposing: number[] = [];
for (const { box } of handlers) disposing.push(await timeOf(box.dispose, undefined));
await Promise.all([inCall.dispose(), inBackground.dispose()]);

const times = { quiet, spinning, disposing };
export type NeighbourTimes = typeof times;
console.log(JSON.stringify(times));
