import { spawn } from 'node:child_process';
import { CLI, COMMAND } from '../../tools/paths.ts';

export { CLI, COMMAND };

/** Runs the built command line to its end. */
export function minirt(args, { input = '', ...options } = {}) {
  const child = spawn(process.execPath, [...COMMAND, ...args], options);
  const chunks = { stdout: [], stderr: [] };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (chunk) => chunks[name].push(chunk));
  child.stdin.on('error', () => {}).end(input);
  return new Promise((resolve) => {
    child.on('close', (status, signal) => {
      const bytes = Buffer.concat(chunks.stdout);
      resolve({ status, signal, bytes, stdout: bytes.toString(), stderr: Buffer.concat(chunks.stderr).toString() });
    });
  });
}
