// These checks run on Windows' own Node, with its own test runner. `npm run test:windows` starts them.
import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../../dist/cli.cjs', import.meta.url));
const HOST_FLAGS = readFileSync(CLI, 'utf8').split('\n', 1)[0].split(' node ')[1].split(' ');

/** A folder holding `files`, until the process ends. Its name has a space and an accent. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'minirt é '));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
process.setMaxListeners(100);

function environmentWith(added) {
  const { NODE_TEST_CONTEXT, PATH, Path = PATH, ...others } = { ...process.env, ...added };
  return { ...others, Path: `${dirname(process.execPath)};${Path}` };
}

export function node(args, options) {
  const env = environmentWith(options?.env);
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8', ...options, env });
  return { status, stdout, stderr };
}

export const minirt = (args, options) => node([...HOST_FLAGS, CLI, ...args], options);

export const startMinirt = (args, options) =>
  spawn(process.execPath, [...HOST_FLAGS, CLI, ...args], { ...options, env: environmentWith() });
