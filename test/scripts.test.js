import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { test } from 'vitest';
import { minirt } from './support/cli.js';

const folder = fileURLToPath(new URL('scripts', import.meta.url));
const scripts = readdirSync(folder, { recursive: true }).filter(
  (name) => /\.[cm]?[jt]s$/.test(name) && !name.includes('fixtures'),
);

for (const script of scripts) {
  for (const flags of [[], ['--no-snapshot']]) {
    test.concurrent(`${script} ${flags}`, async ({ expect }) => {
      const path = join(folder, script);
      const { status, stdout, stderr } = await minirt([...flags, basename(path)], { cwd: dirname(path) });
      expect(`exit ${status}\n${stdout}`, stderr).toBe(readFileSync(`${path}.node.txt`, 'utf8'));
    });
  }
}
