/** Gives popular packages a real job each, and checks that minirt prints what Node prints. */
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { COMMAND, DIST, ROOT } from '../paths.ts';
import { runTool, TOOLS } from './tools.ts';

const USAGE = `Usage: npm run packages -- [--node PATH] [PACKAGE...]
  --node PATH  the Node 24 to compare with, if that is not the one running this`;
const HERE = join(ROOT, 'tools/packages');
const TIME_LIMIT_MS = 120_000;
/** As a sandbox has it, so that all three print the same. */
const ENVIRONMENT = { TZ: 'UTC', LANG: 'en_US.UTF-8' };

/** These start a program, which the sandbox here has no grant for. */
const COMMAND_LINE_ONLY = ['esbuild.cjs', 'tsx.mjs'];

interface Outcome {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

function runProgram(command: string, args: string[]): Outcome {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd: HERE,
    env: ENVIRONMENT,
    encoding: 'utf8',
    timeout: TIME_LIMIT_MS,
  });
  return { exitCode: status, stdout, stderr };
}

const { createSandbox }: typeof import('../../runtime/index.ts') = await import(
  `${pathToFileURL(join(DIST, 'index.js'))}`
);

async function runInSandbox(job: string): Promise<Outcome> {
  const box = await createSandbox({
    mounts: { '/app': { from: HERE } },
    cwd: '/app',
    net: ['127.0.0.1', 'listen:127.0.0.1'],
    // To make a new database, PGlite starts three modules of 128 MB each, and grows them.
    limits: { timeMs: TIME_LIMIT_MS, memoryMb: job.includes('pglite') ? 768 : 256 },
  });
  try {
    return await box.runFile(job);
  } catch (error) {
    return { exitCode: null, stdout: '', stderr: `${error}` };
  } finally {
    await box.dispose();
  }
}

function difference(expected: Outcome, actual: Outcome): string | undefined {
  if (actual.exitCode !== 0) return `exit code ${actual.exitCode}\n${actual.stderr.slice(0, 2000)}`;
  return firstDifferentLine(expected.stdout, actual.stdout);
}

function firstDifferentLine(expected: string, actual: string): string | undefined {
  if (actual === expected) return undefined;
  const [wanted, got] = [expected.split('\n'), actual.split('\n')];
  const line = [...wanted, undefined].findIndex((text, index) => text !== got[index]);
  return `line ${line + 1}\n  Node:   ${wanted[line]?.slice(0, 300)}\n  minirt: ${got[line]?.slice(0, 300)}`;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { node: { type: 'string', default: process.execPath } },
});
const allJobs = readdirSync(join(HERE, 'jobs'));
const names = [...allJobs.map((file) => parse(file).name), ...Object.keys(TOOLS)];
const isWanted = (name: string) => positionals.length === 0 || positionals.includes(name);
const isNode24 = runProgram(values.node, ['--version']).stdout?.startsWith('v24.');
if (!isNode24 || positionals.some((name) => !names.includes(name))) {
  console.error(`${USAGE}\n  PACKAGE      one of ${names.join(', ')}`);
  process.exit(2);
}

/** Returns whether there was no problem. */
function report(name: string, places: Record<string, string | undefined>): boolean {
  const problems = Object.entries(places).filter(([, problem]) => problem !== undefined);
  console.log(`${problems.length === 0 ? 'same' : 'FAIL'}  ${name}`);
  for (const [where, problem] of problems) console.log(`${where}: ${problem}`.replace(/^/gm, '      '));
  return problems.length === 0;
}

const packages: boolean[] = [];
for (const file of allJobs.filter((each) => isWanted(parse(each).name))) {
  const job = `jobs/${file}`;
  const expected = runProgram(values.node, [job]);
  const places = {
    Node: expected.stdout === '' ? `no output\n${expected.stderr}` : difference(expected, expected),
    'command line': difference(expected, runProgram(process.execPath, [...COMMAND, job])),
    sandbox: COMMAND_LINE_ONLY.includes(file) ? undefined : difference(expected, await runInSandbox(job)),
  };
  packages.push(report(parse(file).name, places));
}

const commands = Object.entries(TOOLS)
  .filter(([name]) => isWanted(name))
  .map(([name, tool]) => {
    const expected = runTool([values.node], tool);
    return report(name, {
      Node: expected.includes(tool.prints) ? undefined : `it did not do its job\n${expected}`,
      'command line': firstDifferentLine(
        expected,
        runTool([tool.needsSameHost ? values.node : process.execPath, ...COMMAND], tool),
      ),
    });
  });

const score = (results: boolean[]) => `${results.filter(Boolean).length} of ${results.length}`;
console.log(`${score(packages)} packages and ${score(commands)} commands print what Node prints`);
process.exitCode = [...packages, ...commands].every(Boolean) ? 0 : 1;
