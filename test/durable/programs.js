/**
 * Generated asynchronous programs, and a host that pauses them at random. It runs in a browser too.
 *
 * A program's `result` does not depend on timing, so any run must give the same. What does is in `seen`: each clock,
 * random value and winner is told to the host when it is first known, and must still be the same at the end.
 */

export function generator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (count) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % count;
  };
}

const OBSERVATIONS = [
  'Math.random()',
  'Date.now()',
  'new Date().toISOString()',
  'performance.now()',
  'String(process.hrtime.bigint())',
  'crypto.randomUUID()',
  "require('crypto').randomBytes(5).toString('hex')",
  "require('crypto').randomInt(1e9)",
  "fs.mkdtempSync('/tmp/')",
  "fs.statSync('log').mtimeMs",
  "fs.readFileSync('log', 'utf8')",
  'new Date().toLocaleTimeString("en-US")',
  'process.memoryUsage().heapUsed',
  "require('zlib').gzipSync(String(Array.from({ length: 60 }, Math.random))).toString('base64')",
  '(() => { let spins = 0; for (const end = Date.now() + 2; Date.now() < end; ) spins++; return spins; })()',
];

export function programOf(seed) {
  const below = generator(seed);
  let last = 0;
  const leaves = [
    (id) => `tool(${id}, ${below(100)})`,
    (id) => `tool(${id}, { list: [1.5, 'é€', ${below(9)}n], at: new Date(${below(1e6)}) })`,
    (id) => `(async () => { try { return await failing(${id}); } catch (error) { return error.code; } })()`,
    (id) => `fetch('https://api.test/${id}', { method: 'POST', body: 'b${id}' }).then((r) => r.text())`,
    (id) => `sleep(${below(6)}, ${id})`,
    (id) => `new Promise((resolve) => setImmediate(resolve, ${id}))`,
    (id) => `fs.promises.appendFile('log', '${id},')`,
    (id) => `console.log('line ${id}')`,
    (id) => `see(${id}, ${OBSERVATIONS[below(OBSERVATIONS.length)]})`,
    (id) => `see(${id}, ${OBSERVATIONS[below(OBSERVATIONS.length)]})`,
  ];
  const branches = [
    (_, part) => `(async () => [await ${part()}, await ${part()}, await ${part()}])()`,
    (_, part) => `Promise.all([${part()}, ${part()}, ${part()}])`,
    (id, part) => `race(${id}, [${part()}, ${part()}, ${part()}])`,
    (id, part) => `(async () => tool(${id}, await ${part()}))()`,
    (id, part) =>
      `(async () => { const r = await fetch('https://api.test/${id}'); return [await ${part()}, await r.text()]; })()`,
  ];
  const expression = (depth) =>
    depth === 0 || (depth < 3 && below(4) === 0)
      ? leaves[below(leaves.length)](++last)
      : branches[below(branches.length)](++last, () => expression(depth - 1));
  return `const fs = require('fs');
    const { setTimeout: sleep } = require('timers/promises');
    const seen = {};
    const see = async (id, value) => void (await tell(id, (seen[id] = value)));
    const race = async (id, parts) => {
      await see(id, await Promise.race(parts.map(async (part, index) => (await part, index))));
      return Promise.all(parts);
    };
    const result = [await ${expression(3)}, await ${expression(3)}];
    ({ result, seen, log: fs.readFileSync('log', 'utf8').split(',').sort() })`;
}

const answerOf = (name, id, given) =>
  name === 'failing' ? Object.assign(new Error('refused'), { code: `E${id}` }) : new Map([[id, given]]);

/** Every call is noted in `job.effects`. Without `pause`, all are answered in the same process. */
function hostOf(job, below, pause) {
  const delayed = (work) => new Promise((resolve) => setTimeout(resolve, below(4))).then(work);
  const tool = (name) => (id, given) => {
    job.effects.push(`${name} ${id}`);
    const answer = () => {
      const value = answerOf(name, id, given);
      if (value instanceof Error) throw value;
      return value;
    };
    const putOff = pause === undefined ? answer : () => pause([name, id, given]);
    return [answer, () => delayed(answer), putOff, () => delayed(putOff)][below(4)]();
  };
  const tell = (id, value) => {
    job.effects.push(`tell ${id}`);
    job.told[id] = value;
  };
  async function fetch(url, { body }) {
    job.effects.push(`fetch ${url}`);
    const parts = [url, await new Response(body).text()].filter(Boolean);
    const pull = (controller) =>
      delayed(() =>
        parts.length > 0 ? controller.enqueue(new TextEncoder().encode(parts.shift())) : controller.close(),
      );
    return new Response(new ReadableStream({ pull }));
  }
  return { globals: { tool: tool('tool'), failing: tool('failing'), tell }, net: ['api.test:443'], fetch };
}

const spell = (value) =>
  JSON.stringify(value, (_, part) => (part instanceof Map ? [...part] : typeof part === 'bigint' ? `${part}n` : part));

/** A job is plain JSON, so that it can go from host to host. It is over once it has a `result`. */
export const newJob = (seed) => ({ seed, sittings: 0, effects: [], told: {}, stdout: '' });

function take(job, { value, stdout, stderr, state }) {
  job.stdout += stdout + stderr;
  job.state = state && btoa(String.fromCharCode(...state));
  if (state === undefined) Object.assign(job, { result: spell([value.result, value.log]), seen: value.seen });
  return job;
}

export async function runUnbroken({ run }, seed) {
  const job = newJob(seed);
  return take(job, await run(programOf(seed), { ...hostOf(job, generator(seed)), files: { log: '' } }));
}

/** Starts or resumes a job, with some of the answers that it waits for, in any order. */
export async function sit({ run, resume, pause }, job) {
  if (job.result !== undefined) return job;
  const below = generator(job.seed * 1000 + ++job.sittings);
  const options = {
    ...hostOf(job, below, pause),
    thread: ['worker', 'inline'][below(2)],
    jit: [true, false][below(2)],
  };
  if (job.state === undefined)
    return take(job, await run(programOf(job.seed), { ...options, durable: true, files: { log: '' } }));
  const state = Uint8Array.from(atob(job.state), (character) => character.charCodeAt(0));
  // With no answers it only says again what it waits for, though a timer that is due may take it further.
  const asked = await resume(state, options);
  if (asked.paused === undefined) return take(job, asked);
  take(job, asked);
  const chosen = asked.paused.filter((_, index) => index === 0 || below(4) > 0).sort(() => below(3) - 1);
  const answers = Object.fromEntries(chosen.map(({ id, detail }) => [id, answerOf(...detail)]));
  return take(job, await resume(asked.state, { ...options, answers }));
}

/** What a job that was paused must have in common with one that was not. */
export const outcomeOf = ({ seed, result, effects, stdout }) => ({
  seed,
  result,
  effects: effects.toSorted(),
  lines: stdout.split('\n').sort(),
});
