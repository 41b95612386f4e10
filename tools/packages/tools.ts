/** Everyday tools, each started from its own command line on the small project in `project`. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT } from '../paths.ts';

const PROJECT = join(ROOT, 'tools/packages/project');
const TIME_LIMIT_MS = 120_000;
/** Durations, the time of day, and vitest's shares of its duration, which it sorts by size. */
const TIMES = / ?\(?\b\d+(\.\d+)? ?m?s\b\)?( \(\w+ \d+%.*\))?|\b\d\d:\d\d:\d\d\b/g;

export interface Tool {
  /** A script, from the project's folder, and its arguments. */
  command: string;
  /** Shows that it got as far as its job, since two runs that fail to start would agree too. */
  prints: string;
  /** It prints the digest of compressed bytes, which depend on the host's zlib. So the same Node must host minirt. */
  needsSameHost?: true;
}

const bin = (command: string, prints: string): Tool => ({ command: `node_modules/.bin/${command}`, prints });

export const TOOLS: Record<string, Tool> = {
  'ava-cli': bin('ava test/basket.ava.mjs', '1 test failed'),
  'eslint-cli': bin('eslint src', '(0 errors, 1 warning)'),
  'ink-cli': { command: 'src/screen.mjs', prints: '2 scanned' },
  'jest-cli': bin('jest --runInBand --verbose', '1 failed, 6 passed'),
  'jest-workers': bin('jest --workerIdleMemoryLimit=1GB --coverage --reporters=summary', '1 failed, 6 passed'),
  'npm-ls': bin('npm ls --all', 'webpack@'),
  'npm-pack': { ...bin('npm pack --pack-destination=HOME', 'basket-1.0.0.tgz'), needsSameHost: true },
  'prettier-cli': bin('prettier src test package.json', 'require("./money.js")'),
  'tsx-cli': bin('tsx src/till.mts', '1050 by Card'),
  'vitest-cli': bin('vitest run --no-cache', '1 failed | 4 passed'),
  'vitest-threads': bin('vitest run --no-cache --pool=threads', '1 failed | 4 passed'),
  'webpack-cli': bin('webpack --output-path=HOME', 'compiled successfully'),
};

/** All that the tool prints, and how it ends. It gets an empty home folder, so no run has another's caches. */
export function runTool([file = '', ...flags]: string[], { command }: Tool): string {
  const home = mkdtempSync(join(tmpdir(), 'minirt-tool-'));
  try {
    const args = command.split(' ').map((word) => word.replace('HOME', home));
    const { status, signal, stdout, stderr } = spawnSync(file, [...flags, ...args], {
      cwd: PROJECT,
      env: {
        TZ: 'UTC',
        LANG: 'en_US.UTF-8',
        HOME: home,
        TMPDIR: home,
        NO_COLOR: '1',
        npm_config_update_notifier: 'false',
      },
      encoding: 'utf8',
      timeout: TIME_LIMIT_MS,
    });
    return `${stdout}\nstderr:\n${stderr}\nexit: ${status ?? signal}`.replace(TIMES, '');
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
