import { symlinkSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { folderWith } from './folder.js';

test('unmodified lodash and semver plan the upgrades of a lock file', async () => {
  const cwd = folderWith({
    'packages.json': JSON.stringify([
      { name: 'leftPad', range: '^1.2.0', installed: '1.2.0', published: ['1.2.0', '1.10.1', '2.0.0'] },
      { name: 'tinyLog', range: '~0.4.1', installed: '0.4.1', published: ['0.4.3', '0.5.0', '0.4.4-rc.1'] },
      { name: 'oldTimer', range: '>=3 <4', installed: '3.1.0', published: ['3.1.0', '3.2.0'] },
    ]),
    'app.js': `const _ = require('lodash');
      const semver = require('semver');
      const line = _.template('<%= kind %>: <%= names.join(", ") %>');
      _(require('./packages.json'))
        .map((each) => ({ ...each, wanted: semver.maxSatisfying(each.published, each.range) }))
        .groupBy(({ installed, wanted }) => semver.diff(installed, wanted))
        .forEach((group, kind) => console.log(line({ kind, names: group.map((each) => _.kebabCase(each.name) + '@' + each.wanted) })));`,
  });
  symlinkSync(fileURLToPath(new URL('../../node_modules', import.meta.url)), `${cwd}/node_modules`);
  expect(await minirt(['app.js'], { cwd })).toMatchObject({
    status: 0,
    stdout: 'minor: left-pad@1.10.1, old-timer@3.2.0\npatch: tiny-log@0.4.3\n',
  });
});

test.each([
  ['fine.js', 'console.log(1); return;', 0],
  ['fine.mjs', 'import "missing"; console.log(await 1);', 0],
  ['detected.js', 'export {}; console.log(1);', 0],
  ['fine.ts', 'console.log(1 as number);', 0],
  ['wrong.cjs', '\nexport {};', 1],
  ['wrong.mjs', '\nreturn;', 1],
  ['escapes.js', '}); console.log(1); ({', 1],
])('--check runs none of %s', async (name, source, status) => {
  const result = await minirt(['--check', name], { cwd: folderWith({ [name]: source }) });
  expect(result).toMatchObject({ status, stdout: '' });
  expect(result.stderr).toMatch(status === 0 ? /^$/ : /SyntaxError/);
});

test('--require comes first, then each --import to its end, then the script', async () => {
  const cwd = folderWith({
    'first.cjs': 'console.log("first", module.isPreloading);',
    'second.mjs': 'await new Promise(setImmediate); console.log("second", import.meta.main);',
    'node_modules/third/package.json': '{ "exports": { "mine": "./mine.mjs" } }',
    'node_modules/third/mine.mjs': 'console.log("third");',
    'app.js': 'console.log("app", require.main === module);',
  });
  const args = ['--import', './second.mjs', '--import=third', '-r', './first.cjs', '-C', 'mine', 'app.js'];
  expect((await minirt(args, { cwd })).stdout).toBe('first true\nsecond false\nthird\napp true\n');
  expect(await minirt(['--import=./none.mjs', 'app.js'], { cwd })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('ERR_MODULE_NOT_FOUND'),
  });
});

test('--enable-source-maps reports an uncaught error in its original source', async () => {
  const cwd = folderWith({
    'src/app.ts': 'type A = 1;\n\n  throw new Error("original" as string);\n',
    'app.js': 'throw new Error("original");\n//# sourceMappingURL=app.js.map\n',
    'app.js.map': JSON.stringify({ version: 3, sources: ['src/app.ts'], names: [], mappings: 'AAEE,MAAM' }),
  });
  const { stderr } = await minirt(['--enable-source-maps', 'app.js'], { cwd });
  expect(stderr).toContain(`${cwd}/src/app.ts:3\n  throw new Error("original" as string);\n  ^`);
  expect(stderr).toContain(`(${cwd}/src/app.ts:3:9)`);
});

test('under --permission, a module that may not be read is refused rather than missing', async () => {
  const app = 'try { require("./lib"); } catch (error) { console.log(error.code); } import("./lib.js");';
  const { stdout, stderr } = await minirt(['--permission', 'app.js'], {
    cwd: folderWith({ 'app.js': app, 'lib.js': '' }),
  });
  expect(stdout).toBe('ERR_ACCESS_DENIED\n');
  expect(stderr).toContain('Use --allow-fs-read');
});
