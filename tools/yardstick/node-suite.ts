/** Runs tests of Node's own suite under minirt. `docs/compatibility.md` describes the method. */
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, ROOT } from '../paths.ts';
import { KnownFailures } from './known-failures.ts';
import { options, suites } from './options.ts';
import { type Outcome, summarise, writeTable } from './table.ts';

const TIME_LIMIT_MS = 20_000;
const [suite] = suites;

// `index.ts` starts this in a network namespace. Some tests name outside addresses, so it runs nowhere else.
if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error('Run this through `npm run yardstick`');

const linesOf = (path: string): string[] => readFileSync(path, 'utf8').split('\n').filter(Boolean);
const scratch = mkdtempSync(join(tmpdir(), 'minirt-'));

function runTest(path: string, lane: number): Promise<{ passed: boolean; output: string }> {
  const env = {
    NODE_TEST_KNOWN_GLOBALS: '0',
    NODE_SKIP_FLAG_CHECK: '1',
    NO_COLOR: '1',
    NODE_DISABLE_COMPILE_CACHE: '1',
    TEST_SERIAL_ID: `${lane}`,
  };
  const child = spawn(CLI, [path], {
    cwd: suite,
    env: { ...process.env, ...env, NODE_TEST_DIR: scratch },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = (output + text).slice(-65_536)));
  const killGroup = () => spawnSync('kill', ['-KILL', '--', `-${child.pid}`]);
  return new Promise((resolve) => {
    const timer = setTimeout(() => {
      killGroup();
      resolve({ passed: false, output: `${output}\nTimed out` });
    }, TIME_LIMIT_MS);
    child.on('close', (code) => {
      clearTimeout(timer);
      resolve({ passed: code === 0 && !output.includes('1..0 # Skipped'), output });
    });
  });
}

const known = new KnownFailures('known-failures.txt');
type Test = [group: string, path: string];
const listed = linesOf(join(ROOT, 'tools/yardstick/tests.tsv')).map((line) => line.split('\t') as Test);

/** Grouped by the first word of their names. Node itself may fail some. */
function unlistedTests(): Test[] {
  const paths = new Set(listed.map(([, path]) => path));
  return readdirSync(join(suite as string, 'test/parallel'))
    .map((name): Test => [name.split(/[-.]/)[1] ?? '', `test/parallel/${name}`])
    .filter(([, path]) => /\/test-.*js$/.test(path) && !paths.has(path))
    .filter(([, path]) => !/^\/\/ Flags:|['"]internal\//m.test(readFileSync(join(suite as string, path), 'utf8')));
}

const waiting = (options.unlisted ? unlistedTests() : listed).filter(
  ([group, path]) =>
    (options.group?.split(',').includes(group) ?? true) &&
    new RegExp(options.only).test(path) &&
    (!options.known || known.has(path)),
);
const total = waiting.length;
const outcomes: Outcome[] = [];

async function runLane(lane: number): Promise<void> {
  for (let next = waiting.shift(); next !== undefined; next = waiting.shift()) {
    const [group, path] = next;
    const { passed, output } = await runTest(path, lane);
    outcomes.push({ group, path, passed });
    const detail =
      options.lines === '0' || passed
        ? []
        : output
            .trimEnd()
            .split('\n')
            .filter((line) => !/^\s+at .*node:|^\s*$/.test(line));
    if (passed === known.has(path) || detail.length > 0) console.log(`${passed ? 'NEW PASS' : 'FAIL'} ${path}`);
    for (const line of detail.slice(-Number(options.lines))) console.log(`    ${line.slice(0, 200)}`);
    if (process.stderr.isTTY) process.stderr.write(`${outcomes.length}/${total}\r`);
    else if (outcomes.length % 200 === 0) console.error(`${outcomes.length}/${total}`);
  }
}

await Promise.all(Array.from({ length: Number(options.jobs) }, (_, lane) => runLane(lane)));
rmSync(scratch, { recursive: true, force: true });
console.log(summarise(outcomes));

if (options.update && !options.unlisted) {
  known.update(outcomes);
  writeTable(summarise(listed.map(([group, path]) => ({ group, path, passed: !known.has(path) }))));
} else if (!known.agreeWith(outcomes)) {
  process.exitCode = 1;
}
