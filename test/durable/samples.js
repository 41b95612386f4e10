/**
 * The stored samples, which between them have every kind of entry, fact and value. `node test/durable/samples.js N` makes
 * those of a new version N. It never replaces one.
 */
import { generateKeyPairSync } from 'node:crypto';
import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { createSandbox, pause, resume, run } from '../../dist/index.js';

const mounts = { '/data': { from: new URL('fixtures/mounted', import.meta.url), write: 'overlay' } };

/** It is the guest that spells the value, in a way that no version of `lib` has a say in. */
const SPELL = `const spell = (value, seen = []) => {
  if (Object(value) !== value) return typeof value + ' ' + (Object.is(value, -0) ? '-0' : JSON.stringify(String(value)));
  if (seen.includes(value)) return 'object ' + seen.indexOf(value);
  seen.push(value);
  const parts = value instanceof ArrayBuffer ? [...new Uint8Array(value)] : ArrayBuffer.isView(value) || value instanceof Map || value instanceof Set ? [...value]
    : value instanceof Date ? [+value] : typeof value === 'function' ? [value.name] : value instanceof Error ? [value.name, value.message, value.code, value.cause]
    : value instanceof RegExp || value instanceof URL || value instanceof Number ? [String(value)] : Object.entries(value).flat();
  return value.constructor.name + '(' + parts.map((part) => spell(part, seen)).join(', ') + ')';
};
const lines = [];
const keep = (...values) => void lines.push(values.map((value) => spell(value)).join(', '));`;

const RUN = `${SPELL}
const fs = require('fs'), { randomBytes, randomInt, sign } = require('crypto');
const { setTimeout: sleep } = require('timers/promises');
const chance = () => keep(Math.random(), crypto.randomUUID(), randomBytes(4), randomInt(1e12), fs.mkdtempSync('/tmp/'), require('vm').runInNewContext('Math.random()'));
const time = () => keep(Date.now(), performance.now(), process.hrtime(), new Date().getHours());
keep(process.env.NAME, process.argv[2], process.cwd(), fs.readFileSync(0), fs.readFileSync('a.txt', 'utf8'), settings, require('config').level);
keep(tools.values(), await tools.later({ n: 1.5, text: 'é€', error: new Error('sent'), tools }));
try { tools.fail() } catch (error) { keep(error) }
chance(), time();
let spins = 0;
for (const end = Date.now() + 3; Date.now() < end; ) spins++;
keep(spins, await Promise.race([sleep(4, 'timer'), tools.later('host')]), await tools.each((n) => n * 2));
let isDone = false;
for (tools.later().then(() => { isDone = true; }); !isDone; spins++) await new Promise((resolve) => setImmediate(resolve));
const response = await fetch('https://api.test/a', { method: 'POST', body: 'sent' });
keep(spins, await fetch('https://denied.test/').catch((error) => error.cause.code));
keep(require('/data/index.cjs'), fs.readdirSync('/data'), fs.statSync('/data/index.cjs').mtimeMs, fs.existsSync('/data/none'));
fs.appendFileSync('/data/index.cjs', '//');
keep(new Date(0).toLocaleString('en-US'), process.memoryUsage().rss, process.cpuUsage().user, sign('sha256', Buffer.from('a'), key));
keep(await Promise.allSettled([tools.ask('first'), tools.ask('second')]), response.status, response.headers.get('x-kind'), await response.text());
chance(), time(), keep(fs.readFileSync('/data/index.cjs', 'utf8'));
keep(await tools.ask({ last: true }));
lines.join('\\n')`;

function values() {
  const bytes = new ArrayBuffer(4);
  const all = [
    undefined,
    null,
    true,
    false,
    300,
    -300,
    0.1,
    -0,
    'é',
    '€',
    -(10n ** 20n),
    bytes,
    Buffer.from('b'),
    new Uint16Array(bytes, 2),
  ];
  all.push(
    { a: 1 },
    { a: 2 },
    { 0: 'index' },
    Object.assign([], { 2: 'hole' }),
    new Map([[1, 2]]),
    new Set([3]),
    new Date(5),
    /a/g,
  );
  all.push(Object(6), new TypeError('wrong', { cause: 7 }), new URL('https://a.test/'), all);
  return all;
}

async function makeRun() {
  const tools = {
    values,
    later: async (value) => (typeof value === 'object' ? { ...value, tools } : value),
    fail() {
      throw Object.assign(new RangeError('thrown'), { code: 'E_THROWN' });
    },
    each: (callback) => Promise.all([callback(1), callback(2)]),
    ask: pause,
  };
  const key = generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'pkcs8', format: 'pem' });
  const options = { globals: { tools, key, settings: { on: true } }, modules: { config: { level: 2 } }, mounts };
  const fetch = async () => new Response('received', { status: 201, headers: { 'x-kind': 'sample' } });
  const inputs = {
    env: { NAME: 'n' },
    argv: ['arg'],
    cwd: '/work',
    timeZone: 'Asia/Tokyo',
    stdin: Uint8Array.of(1),
    files: { 'a.txt': 'a' },
  };
  const { state, paused } = await run(RUN, { ...options, ...inputs, durable: true, net: ['api.test:443'], fetch });
  return (await resume(state, { ...options, answers: { [paused[1].id]: new Error('refused'), [paused[0].id]: [1] } }))
    .state;
}

const BUSY_RUN = `${SPELL}
const fs = require('fs'), zlib = require('zlib');
const text = String(Array.from({ length: 40 }, Math.random));
const gzip = zlib.createGzip(), whole = require('stream/consumers').buffer(gzip);
gzip.write(text);
gzip.flush(() => gzip.end(text));
keep((await whole).toString('base64'), zlib.brotliCompressSync(text).toString('base64'), fs.statfsSync('/data').bfree);
let done = 0;
setTimeout(() => keep(done));
for (; done < 1500; done++) await fs.promises.stat('/'), done % 100 || note(Date.now(), crypto.randomUUID());
keep(await ask());
lines.join('\\n')`;

const makeBusyRun = async () =>
  (await run(BUSY_RUN, { durable: true, mounts, globals: { ask: pause, note() {} } })).state;

async function makeSandbox() {
  let settle;
  const aborter = new AbortController();
  const globals = { wait: () => new Promise((resolve) => (settle ??= resolve)), abort: () => aborter.abort() };
  const files = {
    'exit.js': "require('fs').writeFileSync('exited', String(Math.random())); process.exit()",
    'add.mjs':
      'export const add = (value) => keep(value, Math.random()); export const hang = () => new Promise(() => {});',
  };
  const first = await createSandbox({ durable: true, globals, files });
  await first.runFile('exit.js');
  await first.eval(`${SPELL} globalThis.keep = keep;`);
  await first.run(
    'const fs = require("fs"); const at: number = Date.now(); setTimeout(() => keep(at, Date.now()), 2)',
    { typescript: true },
  );
  await first.run('keep("before a throw"); null.x').catch(() => {});
  const { add, hang } = await first.import('./add.mjs');
  await first.call(add, [{ by: 'call' }]);
  await first.call(hang, [], { limits: { timeMs: 5 } }).catch(() => {});
  await first.eval('wait().then(abort, keep); 0');
  const undone = first.run('keep("undone"); await wait()', { signal: aborter.signal }).catch(() => {});
  setTimeout(settle, 50);
  await undone;
  await first.fs.mkdir('made/inner');
  await first.fs.writeFile('made/a', 'written');
  await first.fs.rm('made/inner');
  const second = await createSandbox({ state: await first.save(), globals: { added: () => 'added' } });
  await second.run(
    'keep(added(), crypto.randomUUID(), fs.readFileSync("exited", "utf8"), fs.readdirSync("made"), fs.statSync("made/a").mtimeMs)',
  );
  const state = await second.save();
  await Promise.all([first.dispose(), second.dispose()]);
  return state;
}

/** It is given no function and no network, so all that it comes to is from the state. */
export async function finishSample(name, state, options) {
  if (name.includes('run')) {
    const { paused } = await resume(state, { ...options, mounts });
    const { value } = await resume(state, { ...options, mounts, answers: { [paused[0].id]: 'end' } });
    return `${JSON.stringify(paused)}\n${value}`;
  }
  const box = await createSandbox({ ...options, state });
  return box.eval('lines.join("\\n")').finally(() => box.dispose());
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [kind, make] of Object.entries({ run: makeRun, 'busy-run': makeBusyRun, sandbox: makeSandbox })) {
    const name = `version-${process.argv[2]}-${kind}`;
    if (existsSync(new URL(`samples/${name}.state`, import.meta.url))) continue;
    const state = await make();
    const write = (extension, data) =>
      writeFileSync(new URL(`samples/${name}.${extension}`, import.meta.url), data, { flag: 'wx' });
    write('state', state);
    write('txt', `${await finishSample(name, state, {})}\n`);
  }
}
