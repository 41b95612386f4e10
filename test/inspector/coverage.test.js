import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { COMMAND, minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';

const C8 = createRequire(import.meta.url).resolve('c8/bin/c8.js');

/** What c8 says of each file: the count of each line, and of each function. */
async function report(cwd, command) {
  await promisify(execFile)(process.execPath, [C8, '-r', 'json', process.execPath, ...command], { cwd });
  const files = Object.entries(JSON.parse(readFileSync(join(cwd, 'coverage/coverage-final.json'), 'utf8')));
  const summary = ({ s, f, fnMap }) => ({
    lines: Object.values(s).join(''),
    functions: Object.keys(f)
      .map((id) => `${fnMap[id].name}:${f[id]}`)
      .sort(),
  });
  return Object.fromEntries(files.map(([file, counts]) => [file.slice(cwd.length + 1), summary(counts)]));
}

const SIGN = `function sign(n) {
  if (n < 0) {
    return -1;
  }
  if (n === 0)
    throw new Error('zero');
  return 1;
}
function unused() {
  return '😀';
}
module.exports = { sign, unused };
`;

describe.concurrent('NODE_V8_COVERAGE', () => {
  test("gives c8 Node's counts, in modules, workers and children, however the program ends", async (context) => {
    const source = 'export function pick(a: boolean): number {\n  if (a) {\n    return 1;\n  }\n  return 2;\n}\n';
    const folder = projectWith(context, {
      'main.mjs': `import { execFileSync } from 'node:child_process';
        import { Worker } from 'node:worker_threads';
        import { sign } from './sign.cjs';
        import { pick } from './pick.mjs';
        sign(pick(false));
        execFileSync(process.execPath, ['-e', 'require("./sign.cjs").sign(1)'], { env: { PATH: process.env.PATH } });
        new Worker('require("./sign.cjs").sign(-1)', { eval: true }).on('exit', () => process.exit());`,
      'sign.cjs': `#!/usr/bin/env node\n${SIGN}`.replaceAll('\n', '\r\n'),
      'pick.mjs': transformSync(source, { loader: 'ts', sourcemap: 'inline', sourcefile: 'pick.ts' }).code,
      'pick.ts': source,
    });
    const ours = await report(folder, [...COMMAND, 'main.mjs']);
    expect(ours['sign.cjs']).toEqual({ lines: '3331122230003', functions: ['sign:3', 'unused:0'] });
    expect(ours['pick.ts']).toEqual({ lines: '110011', functions: ['pick:1'] });
    expect(ours).toEqual(await report(folder, ['main.mjs']));
  });

  test('changes nothing that a program can see', async (context) => {
    const code = `const choose = (a) => a ? a?.b?.() : [a] ?? 0
      class Box { size = 1
        static { this.made = true } }
      ;[choose, Box].forEach((each) => console.log(String(each)))
      console.log(require('vm').runInNewContext('if (a) 1; else {}', { a: true }), new Box())
      for (const fail of [() => choose(0) || 0, () => { if (Box) choose({ b: 1 }) }, () => require('assert').ok(Box && !Box)])
        try { fail() } catch (error) { console.log(error.stack.split('main.js', 3).join()) }
      { using nothing = null; if (!nothing) console.log(String(() => 1 && 2)) }
      v8 = require('v8'), v8.takeCoverage(), v8.stopCoverage()`;
    const cwd = projectWith(context, { 'main.js': code });
    const [plain, covered] = await Promise.all(
      ['', 'out'].map((NODE_V8_COVERAGE) => minirt(['main.js'], { cwd, env: { ...process.env, NODE_V8_COVERAGE } })),
    );
    expect(plain.status).toBe(0);
    expect(covered).toEqual(plain);
    const reports = readdirSync(join(cwd, 'out')).map((name) => readFileSync(join(cwd, 'out', name), 'utf8'));
    expect(reports.filter((text) => text.includes('/main.js"') && text.includes('"choose"'))).toHaveLength(1);
  });
});
