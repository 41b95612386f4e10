import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { seeded } from '../support/values.js';
import { folderWith } from './folder.js';

const PACKAGES = 80;
const KEYS = ['.', './a', './*', './a/*', './*.js', './a/*.js', './a*', './*/b'];
const CONDITIONS = ['node', 'import', 'require', 'browser', 'default'];
const TARGETS = [
  './a.js',
  './a/b.js',
  './*.js',
  './*',
  './a/*.js',
  './gone.js',
  '../a.js',
  'a.js',
  './node_modules/a.js',
  null,
  7,
];
const SUBPATHS = ['', '/a', '/a.js', '/a/b', '/a/b.js', '/ab', '/b', '/a/../a', '/%61', '/a%2fb'];

const PROBE = `import { createRequire } from 'node:module';
import { normalize } from 'node:path';
import { fileURLToPath } from 'node:url';
const require = createRequire(import.meta.url);
for (let index = 0; index < ${PACKAGES}; index++) {
  for (const subpath of ${JSON.stringify(SUBPATHS)}) {
    for (const resolve of [require.resolve, (name) => normalize(fileURLToPath(import.meta.resolve(name)))]) {
      const name = 'p' + index + subpath;
      try { console.log(name, resolve(name)); } catch (error) { console.log(name, error.code); }
    }
  }
}`;

test("random exports maps resolve as the host's Node resolves them", async () => {
  const { pick, below } = seeded(11);
  const mapOf = (keys, depth) =>
    Object.fromEntries(Array.from({ length: 1 + below(4) }, () => [pick(keys), target(depth)]));
  function target(depth) {
    const shape = depth === 0 ? 0 : below(4);
    if (shape < 2) return pick(TARGETS);
    return shape === 2 ? mapOf(CONDITIONS, depth - 1) : Array.from({ length: below(3) }, () => target(depth - 1));
  }
  const files = { 'probe.mjs': PROBE };
  for (let index = 0; index < PACKAGES; index++) {
    const exports = below(5) === 0 ? mapOf(CONDITIONS, 1) : mapOf(KEYS, 2);
    files[`node_modules/p${index}/package.json`] = JSON.stringify({ exports });
    for (const name of ['a.js', 'b.js', 'a/b.js']) files[`node_modules/p${index}/${name}`] = '';
  }
  const cwd = folderWith(files);
  const expected = execFileSync(process.execPath, ['--no-warnings', 'probe.mjs'], { cwd, encoding: 'utf8' });
  expect(expected).toContain('/a/b.js\n');
  expect((await minirt(['probe.mjs'], { cwd })).stdout).toBe(expected);
});
