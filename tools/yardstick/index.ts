/** Runs tests of Node's own suite under minirt. `docs/compatibility.md` describes the method. */
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI, ROOT } from '../paths.ts';
import { type Outcome, summarise, writeTable } from './table.ts';

const USAGE = `Usage: npm run yardstick -- SUITE [options]
  SUITE          a checkout of denoland/node_test
  --group a,b    only these groups
  --only REGEXP  only tests whose names match
  --lines N      show the last N lines of each failure's output
  --jobs N       tests at a time
  --update       rewrite the known failures and the table in docs/compatibility.md`;
const TIME_LIMIT_MS = 20_000;
const KNOWN_FAILURES = join(ROOT, 'tools/yardstick/known-failures.txt');

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    group: { type: 'string' },
    only: { type: 'string', default: '' },
    lines: { type: 'string', default: '0' },
    jobs: { type: 'string', default: String(availableParallelism()) },
    update: { type: 'boolean', default: false },
    isolated: { type: 'boolean', default: false },
  },
});
const [suite] = positionals;
if (suite === undefined) {
  console.error(USAGE);
  process.exit(2);
}

// Some tests name outside addresses, so they run only in a network namespace that has nothing but loopback.
if (!options.isolated) {
  const self = [process.execPath, ...process.execArgv, ...process.argv.slice(1), '--isolated'];
  const unshare = [
    '--net',
    '--pid',
    '--fork',
    '--kill-child',
    '--mount-proc',
    'sh',
    '-c',
    'ip link set lo up && "$@"',
    '-',
  ];
  const { status, error } = spawnSync('unshare', [...unshare, ...self], { stdio: 'inherit' });
  if (error) throw error;
  process.exit(status ?? 1);
}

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

const known = new Set(linesOf(KNOWN_FAILURES));
const waiting = linesOf(join(ROOT, 'tools/yardstick/tests.tsv'))
  .map((line) => line.split('\t') as [group: string, path: string])
  .filter(
    ([group, path]) => (options.group?.split(',').includes(group) ?? true) && new RegExp(options.only).test(path),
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

if (options.update) {
  for (const { path, passed } of outcomes) known[passed ? 'delete' : 'add'](path);
  writeFileSync(
    KNOWN_FAILURES,
    [...known]
      .sort()
      .map((path) => `${path}\n`)
      .join(''),
  );
  const all = linesOf(join(ROOT, 'tools/yardstick/tests.tsv')).map((line) => line.split('\t') as [string, string]);
  writeTable(all.map(([group, path]) => ({ group, path, passed: !known.has(path) })));
} else if (outcomes.some(({ path, passed }) => passed === known.has(path))) {
  process.exitCode = 1;
}
