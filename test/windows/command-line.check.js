import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { CLI, folderWith, minirt, node } from './support.js';

const FIXTURES = new URL('fixtures/', import.meta.url);
const scripts = readdirSync(FIXTURES);

const project = folderWith({
  ...Object.fromEntries(scripts.map((name) => [name, readFileSync(new URL(name, FIXTURES))])),
  'package.json': JSON.stringify({ name: 'own', imports: { '#util': './lib/Util.js' }, exports: './lib/Util.js' }),
  'lib/Util.js': 'module.exports = { file: __filename, folder: __dirname, paths: module.paths };',
  'lib/a.b/index.js': 'exports.file = __filename;',
  'lib/100% #1.mjs': 'export default import.meta.url;',
  'lib/data.json': '\ufeff{"a":\r\n1}',
  'lib/again.cjs': `module.exports = require('./a.b');`,
  'lib/throws.js': 'throw new Error("here");',
  'lib/typed.ts': 'const file: string = __filename; console.log(file);',
  'node_modules/plain/package.json': '{"main":"src/main"}',
  'node_modules/plain/src/main.js': 'exports.file = __filename;',
  'node_modules/@scope/mapped/package.json': '{"type":"module","exports":{".":"./a%20b.js","./*":"./src/*.js"}}',
  'node_modules/@scope/mapped/a b.js': 'export default import.meta.url;',
  'node_modules/@scope/mapped/src/deep.js': 'export default import.meta.filename;',
  'tools/greet.cmd': '@echo hello %1\r\n',
  'global/anywhere.js': 'module.exports = __filename;',
});

function assertAsInNode(args, options) {
  const given = { cwd: project, ...options };
  const expected = node(args, given);
  const seen = minirt(args, given);
  assert.notEqual(expected.stdout, '', expected.stderr);
  assert.deepEqual(seen.stdout.split('\n'), expected.stdout.split('\n'), seen.stderr || undefined);
  assert.equal(seen.status, expected.status);
}

for (const script of scripts) {
  const env = { MixedCase: 'one', NODE_PATH: `C:\\absent;${join(project, 'global')}` };
  test(`${script} prints what it does in Node`, () => assertAsInNode([script], { env }));
}

test('a script is found by any spelling of its path', () => {
  const print = join(folderWith({ 'App.js': 'console.log(__filename, process.argv[1])' }), 'App.js');
  const spellings = ['.\\App', print.replaceAll('\\', '/'), print.slice(2), print.toLowerCase()];
  for (const path of spellings) assertAsInNode([path], { cwd: dirname(print) });
});

test('preloads, and code with no file', () => {
  const code = `console.log(Object.keys(require.cache), module.paths); import('plain').then(({ file }) => console.log(file))`;
  assertAsInNode(['-r', '.\\lib\\Util.js', '-r', join(project, 'lib/a.b'), '-e', code]);
  assertAsInNode(['--input-type=module', '-e', 'console.log(import.meta.url)']);
});

test('TypeScript runs, also on a worker thread', () => {
  const expected = { status: 0, stdout: `${join(project, 'lib/typed.ts')}\n`, stderr: '' };
  assert.deepEqual(minirt(['lib\\typed.ts'], { cwd: project }), expected);
  assert.deepEqual(node([CLI, 'lib\\typed.ts'], { cwd: project }), expected);
});

test('standard input comes through a pipe, whole and unchanged', () => {
  const input = 'é\r\n\x1a\n'.repeat(50_000);
  assertAsInNode(['-e', 'process.stdin.pipe(process.stdout)'], { input });
  assertAsInNode(['-p', `require('fs').readFileSync(0).length`], { input });
  assertAsInNode([], { input: 'console.log(process.stdin.isTTY, process.stdout.isTTY); process.exitCode = 3' });
});

test('standard streams can be files, or nothing', () => {
  const script = `process.stdin.on('data', (bytes) => console.log(bytes.length)).on('end', () => console.error('é'))`;
  const folder = folderWith({ 'in.txt': 'a\r\nb', 'count.js': script });
  const command = `"${CLI.replace(/cjs$/, 'cmd')}" count.js`;
  const env = { ...process.env, PATH: `${dirname(process.execPath)};${process.env.PATH}` };
  spawnSync(`${command} <in.txt >out.txt 2>&1`, { cwd: folder, shell: true, env });
  assert.equal(readFileSync(join(folder, 'out.txt'), 'utf8'), '4\né\n');
  assert.equal(minirt(['count.js'], { cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] }).stderr, 'é\n');
});

test('an uncaught error names its place', () => {
  const { status, stderr } = minirt(['lib\\throws.js'], { cwd: project });
  assert.equal(status, 1);
  assert.ok(stderr.startsWith(`${join(project, 'lib/throws.js')}:1\n`), stderr);
});

test('deep recursion is a RangeError', () => {
  assertAsInNode(['-p', 'try { (function down() { down(); })() } catch (error) { error.name }']);
});

test('SQLite opens a file', () => {
  const code = `const db = new (require('node:sqlite').DatabaseSync)('lib\\\\notes.db');
    db.exec('create table t (a); insert into t values (7)'); db.prepare('select a from t').get().a`;
  assert.equal(minirt(['-p', code], { cwd: project }).stdout, '7\n');
});

test('fs.glob takes either separator, and a drive', () => {
  const code = `JSON.stringify([fs.globSync('lib/**/index.js'), fs.globSync(path.resolve('lib', '*.json'))])`;
  const found = JSON.parse(minirt(['-p', code], { cwd: project }).stdout);
  assert.deepEqual(found, [['lib\\a.b\\index.js'], [join(project, 'lib/data.json')]]);
});

test('compare runs a script on both', () => {
  const { status, stdout, stderr } = minirt(['compare', 'lib\\a.b\\index.js'], { cwd: project });
  assert.equal(status, 0, stdout + stderr);
});

test('compare stops a script that hangs', () => {
  const code = 'setTimeout(() => {}, 120_000)';
  const { status, stdout } = minirt(['compare', '--timeout=500', '-e', code], { cwd: project, timeout: 60_000 });
  assert.equal(status, 0, stdout);
});
