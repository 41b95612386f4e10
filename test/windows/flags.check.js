import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { folderWith, minirt, startMinirt } from './support.js';

const passing = (name) => `require('node:test')('${name}', () => {});`;

test('--test finds files, and takes names and patterns with either separator', () => {
  const cwd = folderWith({
    'test/deep/a.js': passing('first'),
    'lib/b.test.js': passing('second'),
    'lib/c.js': `require('node:test')('third', () => { throw new Error('no') });`,
    'node_modules/dependency/d.test.js': passing('never'),
  });
  function results(...args) {
    const { status, stdout } = minirt(['--test', '--test-reporter=tap', ...args], { cwd });
    return [status, ...(stdout.match(/^(not )?ok .*/gm) ?? [])];
  }
  assert.deepEqual(results(), [0, 'ok 1 - second', 'ok 2 - first']);
  assert.deepEqual(results('.\\lib\\c.js', 'test\\**\\*.js'), [1, 'not ok 1 - third', 'ok 2 - first']);
  assert.deepEqual(results('--test-isolation=none', join(cwd, 'lib/b.test.js')), [0, 'ok 1 - second']);
});

test('--test takes a reporter and a destination by their paths', () => {
  const cwd = folderWith({
    'a.test.js': passing('first'),
    'tools/names.mjs': `export default async function* (events) {
      for await (const { type, data } of events) if (type === 'test:pass') yield data.file;
    }`,
  });
  const flags = ['--test-reporter=./tools/names.mjs', `--test-reporter-destination=${join(cwd, 'out.txt')}`];
  assert.deepEqual(minirt(['--test', ...flags], { cwd }), { status: 0, stdout: '', stderr: '' });
  assert.equal(readFileSync(join(cwd, 'out.txt'), 'utf8'), join(cwd, 'a.test.js'));
});

/** Edits `file` once the output shows `before`, and waits for `after`. */
async function watching(args, cwd, file, [before, after]) {
  const child = startMinirt(args, { cwd });
  const closed = once(child, 'exit');
  const giveUp = setTimeout(() => child.kill(), 90_000);
  let output = '';
  let isEdited = false;
  for await (const text of child.stdout.setEncoding('utf8')) {
    output += text;
    if (output.includes(after)) break;
    if (isEdited || !output.includes(before)) continue;
    isEdited = true;
    writeFileSync(join(cwd, file), `module.exports = 'new';`);
  }
  clearTimeout(giveUp);
  child.kill();
  await closed;
  assert.ok(output.includes(after), output);
}

test('--watch follows a module, in whatever case it was asked for', async () => {
  const cwd = folderWith({
    'App.js': `console.log(require('./LIB/value'));`,
    'lib/Value.js': `module.exports = 'old';`,
  });
  await watching(['--watch', 'app.js'], cwd, 'lib/Value.js', ['Completed', 'new\n']);
});

test('--test --watch runs a file again when its module changes', async () => {
  const cwd = folderWith({
    'test/a.js': `require('node:test')(require('../lib/value'), () => {});`,
    'lib/value.js': `module.exports = 'old';`,
  });
  await watching(['--test', '--watch', '--test-reporter=tap'], cwd, 'lib/value.js', ['duration_ms', '- new']);
});

test('--run passes arguments on as text, also through the .cmd file of a package', () => {
  const cwd = folderWith({
    'package.json': JSON.stringify({ scripts: { direct: 'node print.js', shim: 'show' } }),
    'print.js': 'console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = 3;',
    'node_modules/.bin/show.cmd': '@node print.js %*\r\n',
    'src/empty': '',
  });
  const words = ['a b', 'é', '', 'c&d', 'e"&echo f', 'g\\', 'h\\"i', '^(|)'];
  for (const script of ['direct', 'shim']) {
    const result = minirt(['--run', script, '--', ...words], { cwd: join(cwd, 'src') });
    assert.deepEqual(result, { status: 3, stdout: `${JSON.stringify(words)}\n`, stderr: '' });
  }
});

test('--cpu-prof and NODE_V8_COVERAGE name scripts by their URLs', () => {
  const cwd = folderWith({ 'app.js': 'for (const end = Date.now() + 300; Date.now() < end; );' });
  const url = pathToFileURL(join(cwd, 'app.js')).href;
  const only = (folder) => JSON.parse(readFileSync(join(cwd, folder, readdirSync(join(cwd, folder))[0]), 'utf8'));
  minirt(['--cpu-prof', '--cpu-prof-dir=out\\cpu', 'app.js'], { cwd });
  assert.equal(only('out/cpu').nodes.find(({ callFrame }) => callFrame.url.endsWith('app.js')).callFrame.url, url);
  minirt(['app.js'], { cwd, env: { NODE_V8_COVERAGE: 'out\\lines' } });
  assert.equal(only('out/lines').result.find((script) => script.url.endsWith('app.js')).url, url);
});

test('--grants takes a file as Notepad saves it, and compare writes one that any system can read', () => {
  const cwd = folderWith({
    'app.js': `const fs = require('fs'); fs.writeFileSync('out/b.txt', fs.readFileSync('data/a.txt'));`,
    'data/a.txt': 'text',
    'out/kept': '',
    'config/grants.txt': '\ufeff# Ours\r\n--allow-fs-read=..\\Data\r\n--allow-fs-write=..\\out\\*\r\n',
  });
  const quiet = { status: 0, stdout: '', stderr: '' };
  assert.deepEqual(minirt(['--grants=config\\grants.txt', 'app.js'], { cwd }), quiet);
  minirt(['compare', '--sandbox', '--grants=found.txt', 'app.js'], { cwd });
  const found = readFileSync(join(cwd, 'found.txt'), 'utf8');
  assert.equal(found, '--allow-fs-read=data/a.txt\n--allow-fs-write=out/b.txt\n');
  assert.deepEqual(minirt(['--grants=found.txt', 'app.js'], { cwd }), quiet);
});

test('a recording holds no path of this machine, and is the same when read back', () => {
  const code = `console.log(__filename, require('url').pathToFileURL(__filename).href, process.cwd())`;
  const cwd = folderWith({ 'checks/where.js': code });
  minirt(['compare', '--record', 'checks\\where.js'], { cwd });
  assert.doesNotMatch(readFileSync(join(cwd, 'checks/where.js.node.txt'), 'utf8'), /C:/i);
  const { status, stdout } = minirt(['compare', '--recorded', 'checks\\*.js'], { cwd });
  assert.equal(status, 0, stdout);
});

test('node:inspector stops at a breakpoint that is set by URL', () => {
  const cwd = folderWith({
    'lib/sum.js': 'module.exports = (a, b) => {\r\n  return a + b;\r\n};',
    'app.js': `const session = new (require('node:inspector').Session)();
      session.connect();
      session.on('Debugger.paused', ({ params }) => console.log(params.callFrames[0].location.lineNumber));
      session.post('Debugger.enable');
      session.post('Debugger.setBreakpointByUrl', { url: require('url').pathToFileURL('lib/sum.js').href, lineNumber: 1 });
      require('./lib/sum')(1, 2);`,
  });
  assert.deepEqual(minirt(['app.js'], { cwd }), { status: 0, stdout: '1\n', stderr: '' });
});

test('types are not stripped under node_modules, and a transformed file keeps its places', () => {
  const cwd = folderWith({
    'node_modules/typed/index.ts': 'const a: number = 1;',
    'app.ts': `enum A {\n  b,\n}\nconsole.log(new Error().stack.split('\\n')[1]);`,
  });
  assert.match(minirt(['node_modules\\typed\\index.ts'], { cwd }).stderr, /ERR_UNSUPPORTED_NODE_MODULES_TYPE/);
  const { stdout } = minirt(['--experimental-transform-types', 'app.ts'], { cwd });
  assert.ok(stdout.includes(`${join(cwd, 'app.ts')}:4:`), stdout);
});

test('--timeout ends a script that spins', () => {
  const { status, stderr } = minirt(['--timeout=200', '-e', 'for (;;);']);
  assert.equal(status, 1);
  assert.match(stderr, /ERR_MINIRT_TIME_LIMIT/);
});

test('SQLite locks out another process, by any spelling, and outlives one that is killed', () => {
  const cwd = folderWith({
    'app.js': `const { DatabaseSync } = require('node:sqlite');
      const { spawnSync } = require('node:child_process');
      const path = process.argv[2] ?? require('node:url').pathToFileURL('Notes.db');
      const db = new DatabaseSync(path);
      if (process.argv[2]) {
        try { db.exec('begin; insert into t values (2)'); process.kill(process.pid) }
        catch ({ message }) { console.log(message) }
      } else {
        const other = () => spawnSync(process.execPath, [__filename, 'NOTES.DB'], { stdio: 'inherit' });
        db.exec('create table t (a); begin; insert into t values (1)');
        other();
        db.exec('commit');
        other();
        db.exec('insert into t values (3); pragma journal_mode = wal; insert into t values (4); vacuum');
        console.log(db.prepare('select group_concat(a) as seen from t').get().seen, db.location());
        db.close();
      }`,
  });
  const stdout = `database is locked\n1,3,4 ${join(cwd, 'Notes.db')}\n`;
  assert.deepEqual(minirt(['--no-warnings', 'app.js'], { cwd }), { status: 0, stdout, stderr: '' });
  assert.deepEqual(readdirSync(cwd).sort(), ['Notes.db', 'app.js']);
});
