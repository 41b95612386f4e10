import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const SITTING = fileURLToPath(new URL('sitting.js', import.meta.url));

/** `.ci/run` names the folders of both. Without them, every process is this Node's. */
const NODES = ['NODE_20', 'NODE_24'].map((name) =>
  process.env[name] ? join(process.env[name], 'node') : process.execPath,
);

/** Gives the jobs a sitting in a new process. The versions of Node take turns. */
export async function sitInNewProcess(jobs, turn) {
  const child = promisify(execFile)(NODES[turn % NODES.length], [SITTING], { maxBuffer: 2 ** 28 });
  child.child.stdin.end(JSON.stringify(jobs));
  return JSON.parse((await child).stdout);
}
