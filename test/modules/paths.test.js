import path from 'node:path';
import { expect, test } from 'vitest';
import { run } from '../../dist/index.js';
import { seeded } from '../support/values.js';

const PIECES = {
  posix: ['/', '/', '.', '..', 'a', 'b.c', 'é', ' ', '\\'],
  win32: ['\\', '/', '.', '..', 'a', 'B.c', 'é'],
};
const STARTS = { posix: ['', '/'], win32: ['', '\\', 'C:\\', 'd:/', '\\\\host\\share\\'] };

/** Node gives a root a base name if asked to drop a suffix, and gives `/..` an extension. */
const NODE_SLIPS_ON = /^(\w:)?[\\/]*$|^\/\.\.\/*$/;

/** Runs in both runtimes. */
const answers = (path, root, pairs) =>
  pairs.map(([a, b]) => [
    [a, b, path.normalize(a), path.join(a, b), path.resolve(root, a, b), path.isAbsolute(a)],
    [path.dirname(a), path.basename(a), path.basename(a, '.c'), path.extname(a), path.parse(a)],
    path.relative(path.resolve(root, a), path.resolve(root, b)),
  ]);

test.each([
  ['posix', '/root'],
  ['win32', 'C:\\root'],
])("path.%s agrees with the host's on random paths", async (flavour, root) => {
  const { pick, below } = seeded(7);
  const text = () => pick(STARTS[flavour]) + Array.from({ length: below(7) }, () => pick(PIECES[flavour])).join('');
  const pairs = Array.from({ length: 1000 }, () => [text(), text()]).filter(([a]) => !NODE_SLIPS_ON.test(a));
  const code = `(${answers})(require('path').${flavour}, root, pairs)`;
  const { value } = await run(code, { globals: { root, pairs }, limits: { timeMs: 50_000 } });
  for (const [index, expected] of answers(path[flavour], root, pairs).entries()) expect(value[index]).toEqual(expected);
});
