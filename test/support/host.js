import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const IMPORTS = `import { run, createSandbox } from '${new URL('../../dist/index.js', import.meta.url)}';`;

/** Runs a module in a host process of its own, which must exit by itself, and gives what it printed. */
export async function inNewHost(source, { flags = [], env } = {}) {
  const args = [...flags, '--input-type=module', '-e', IMPORTS + source];
  return (await promisify(execFile)(process.execPath, args, { env: { ...process.env, ...env }, timeout: 50_000 }))
    .stdout;
}
