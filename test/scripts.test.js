// Each script of `test/scripts` must do what real Node did when `npm run record -- NODE SCRIPT` saved its recording.
import { relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { compareScript } from '../runtime/cli/compare/comparison.ts';
import { SharedInput } from '../runtime/cli/compare/input.ts';
import { parseOptions } from '../runtime/cli/compare/options.ts';
import { formatResult, withoutColor } from '../runtime/cli/compare/report.ts';
import { findScripts } from '../runtime/cli/compare/scripts.ts';
import { Session } from '../runtime/cli/compare/session.ts';
import { CLI } from './support/cli.js';

const folder = fileURLToPath(new URL('scripts', import.meta.url));

/** Booting from scratch, or compiling every function, makes each script slower, so they are for runs of their own. */
const flags = process.env.SCRIPT_FLAG ? [process.env.SCRIPT_FLAG] : [];

for (const script of findScripts([folder])) {
  test.concurrent(`${relative(folder, script)} ${flags}`, async ({ expect }) => {
    const options = parseOptions(['--recorded', '--timeout=50000', ...flags, script]);
    const result = await compareScript(new Session(options, new SharedInput(), CLI), script);
    expect(result.verdict, formatResult(result, withoutColor)).toBe('same');
  });
}
