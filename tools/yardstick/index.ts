/** Runs outside suites under minirt. `docs/compatibility.md` describes the methods. */
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { options, suites, USAGE } from './options.ts';
import { runTest262 } from './test262/index.ts';

/** Some of Node's tests name outside addresses, so they run only in a network namespace with nothing but loopback. */
function runNodeSuite(suite: string): boolean {
  const args = process.argv.slice(2).filter((arg) => !suites.includes(arg));
  const command = [process.execPath, ...process.execArgv, join(import.meta.dirname, 'node-suite.ts'), suite, ...args];
  const isolation = ['--net', '--pid', '--fork', '--kill-child', '--mount-proc'];
  const shell = ['sh', '-c', 'ip link set lo up && "$@"', '-'];
  const { status, error } = spawnSync('unshare', [...isolation, ...shell, ...command], { stdio: 'inherit' });
  if (error) throw error;
  return status === 0;
}

if (suites.length === 0) {
  console.error(USAGE);
  process.exit(2);
}
for (const suite of suites) {
  const isTest262 = existsSync(join(suite, 'harness/sta.js'));
  if (!(isTest262 ? await runTest262(suite, options) : runNodeSuite(suite))) process.exitCode = 1;
}
