import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { projectWith } from '../support/project.js';
import { chainsOf, hitsOf, nodesNamed, spinner } from './profiles.js';

const read = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

describe.concurrent('--cpu-prof', () => {
  test("writes a file with Node's name, for each thread, in the folder that the program started in", async (context) => {
    const { expect } = context;
    const script = `${spinner('work', 10)}
      work();
      function derive() { require('crypto').pbkdf2Sync('a', 'b', 2e4, 32, 'sha256'); }
      if (require('worker_threads').isMainThread) {
        derive();
        const execArgv = ['--cpu-prof', '--cpu-prof-dir=elsewhere'];
        new (require('worker_threads').Worker)(__filename, { execArgv }).on('exit', () => { process.chdir('..'); process.exit(3); });
      }`;
    const cwd = projectWith(context, { 'é #1.js': script });
    expect(await minirt(['--cpu-prof', 'é #1.js'], { cwd })).toMatchObject({ status: 3, stderr: '' });
    const names = readdirSync(cwd).filter((name) => !name.endsWith('.js'));
    const threads = names.map((name) => /^CPU\.\d{8}\.\d{6}\.\d+\.(\d)\.001\.cpuprofile$/.exec(name)?.[1]);
    expect(threads.toSorted()).toEqual(['0', '1']);
    const url = pathToFileURL(join(realpathSync(cwd), 'é #1.js')).href;
    for (const name of names)
      expect(nodesNamed(read(cwd, name), 'work')[0].callFrame).toMatchObject({ url, lineNumber: 0 });
    const main = read(cwd, names[threads.indexOf('0')]);
    expect(chainsOf(main)).toContainEqual(expect.stringMatching(/derive > pbkdf2Sync.* > host: crypto\.\w+$/));
    expect(hitsOf(main, '(idle)')).toBeGreaterThan(0);
  });

  test('takes a name, a folder and an interval, and is written at a limit and without grants', async (context) => {
    const cwd = projectWith(context, {});
    const flags = ['--cpu-prof', '--cpu-prof-dir=a/b', '--cpu-prof-name', 'out.json', '--cpu-prof-interval=250'];
    const code = `${spinner('work', 5)} work(); for (const all = []; ; ) all.push(Buffer.alloc(1e6));`;
    const { stderr } = await minirt([...flags, '--permission', '--memory=32', '-e', code], { cwd });
    context.expect(stderr).toContain('ERR_MINIRT_MEMORY_LIMIT');
    const profile = read(cwd, 'a/b/out.json');
    context.expect(profile.timeDeltas[1]).toBe(250);
    context.expect(hitsOf(profile, 'work')).toBeGreaterThan(0);
  });

  test('says what is wrong', async (context) => {
    const cwd = projectWith(context, { file: '' });
    context.expect(await minirt(['--cpu-prof-name=x', '-e', '0'], { cwd })).toMatchObject({
      status: 9,
      stderr: 'minirt: --cpu-prof-name must be used with --cpu-prof\n',
    });
    context.expect(await minirt(['--cpu-prof', '--cpu-prof-dir=file/x', '-p', '1'], { cwd })).toMatchObject({
      status: 0,
      stdout: '1\n',
      stderr: context.expect.stringMatching(/profile could not be written: ENOTDIR/),
    });
  });
});
