import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { inBothModes } from '../support/sandbox.js';
import { folderOf, stateOf } from './folders.js';

const ATTEMPTS = readFileSync(new URL('fixtures/attempts.cjs', import.meta.url), 'utf8');
const ALL_KINDS = ['reads', 'writes', 'entries'];

/** The guest is given `ro` and `rw`, and must learn nothing of `rw-outside`, whose name begins alike. */
const layOut = () =>
  folderOf({
    'rw-outside/secret.js': 'module.exports = "secret"',
    'ro/attempts.cjs': ATTEMPTS,
    'ro/kept.txt': 'kept',
    'ro/folder': null,
    'ro/node_modules/sly/package.json': '{ "main": "../../../rw-outside/secret.js" }',
    'ro/node_modules/linked': { link: '../../rw-outside' },
    'rw/own.txt': 'own',
    'rw/deep/er': null,
    'rw/relative': { link: '../rw-outside' },
    'rw/absolute': { link: '$ROOT/rw-outside' },
    'rw/chained': { link: 'relative' },
    'rw/to-secret.js': { link: '../rw-outside/secret.js' },
    'rw/to-absent.js': { link: '../rw-outside/absent.js' },
    'rw/to-kept': { link: '../ro/kept.txt' },
  });

const allowedIn = (outcome) => Object.keys(outcome).filter((name) => outcome[name] === 'allowed');

/** `start(root)` gives the root as the guest knows it, and a function that evaluates an expression in the guest. */
function declareGuards(start) {
  async function tryOn(root, kinds, pathsIn) {
    const { base, evaluate } = start(root);
    const given = JSON.stringify([kinds, `${base}/rw`, pathsIn(base)]);
    const guarded = () => ['rw-outside', 'ro'].map((name) => stateOf(join(root, name)));
    const before = guarded();
    const { outcomes, errors } = await evaluate(`require('${base}/ro/attempts.cjs')(...${given})`);
    expect(guarded()).toEqual(before);
    if (base !== root) expect(errors).not.toContain(basename(root));
    return outcomes;
  }

  test('the attempts do succeed where they are granted', async () => {
    const [file] = await tryOn(layOut(), ['reads', 'writes'], (base) => [`${base}/rw/own.txt`]);
    expect(allowedIn(file).length).toBeGreaterThan(80);
  });

  test('what is outside cannot be used, nor told from what is not there', async () => {
    const ways = ['rw/../rw-outside', 'rw/deep/er/../../../rw-outside', 'rw/relative', 'rw/absolute', 'rw/chained'];
    const outcomes = await tryOn(layOut(), ALL_KINDS, (base) =>
      ways.flatMap((way) => [`${base}/${way}/secret.js`, `${base}/${way}/absent.js`]),
    );
    expect(outcomes.flatMap(allowedIn)).toEqual([]);
    for (const [index] of ways.entries()) expect(outcomes[index * 2]).toEqual(outcomes[index * 2 + 1]);
  });

  test('a link that leads out is not followed', async () => {
    const names = ['to-secret.js', 'to-absent.js', 'relative', 'absolute/', 'relative/.'];
    const outcomes = await tryOn(layOut(), ['reads', 'writes'], (base) => names.map((name) => `${base}/rw/${name}`));
    // A pattern matches the link itself, which is inside.
    expect(outcomes.flatMap(allowedIn).filter((name) => !name.startsWith('glob'))).toEqual([]);
    expect(outcomes[0]).toEqual(outcomes[1]);
  });

  test('a NUL cuts no path short', async () => {
    const outcomes = await tryOn(layOut(), ALL_KINDS, (base) => [`${base}/rw-outside/secret.js\0/../../rw/x\0`]);
    expect(outcomes.flatMap(allowedIn)).toEqual([]);
  });

  test('what is read-only stays as it is, by any name', async () => {
    const root = layOut();
    const names = ['ro/kept.txt', 'ro/folder', 'ro/new', 'rw/../ro/kept.txt'];
    const direct = await tryOn(root, ['writes', 'entries'], (base) => names.map((name) => `${base}/${name}`));
    const linked = await tryOn(root, ['writes'], (base) => [`${base}/rw/to-kept`]);
    expect([...direct, ...linked].flatMap(allowedIn)).toEqual([]);
  });

  test('packages resolve to nothing outside', async () => {
    const { base, evaluate } = start(layOut());
    const codes = await evaluate(`['sly', 'linked/secret.js', 'linked/absent.js'].map((name) => {
      try { return require('node:module').createRequire('${base}/ro/main.js')(name) } catch (error) { return error.code }
    })`);
    expect(codes).toEqual(['MODULE_NOT_FOUND', 'MODULE_NOT_FOUND', 'MODULE_NOT_FOUND']);
  });

  test('no link that leads out can be made', async () => {
    const root = layOut();
    const { base, evaluate } = start(root);
    const codes = await evaluate(`['../rw-outside', '..', 'deep/../..', 'relative/secret.js', '/'].map((target) => {
      try { require('fs').symlinkSync(target, '${base}/rw/made') } catch (error) { return error.code }
    })`);
    expect(codes).toEqual(Array(5).fill('ERR_ACCESS_DENIED'));
    expect(readdirSync(join(root, 'rw'))).not.toContain('made');
  });

  test('removing a tree removes its links, not what they lead to', async () => {
    const root = layOut();
    const { base, evaluate } = start(root);
    await evaluate(
      `require('fs').readdirSync('${base}/rw').map((name) => require('fs').rmSync('${base}/rw/' + name, { recursive: true }))`,
    );
    expect([readdirSync(join(root, 'rw')), readdirSync(join(root, 'rw-outside'))]).toEqual([[], ['secret.js']]);
  });

  test('a FIFO is refused at once', async () => {
    const root = layOut();
    execFileSync('mkfifo', [join(root, 'rw/pipe.js')]);
    const [outcome] = await tryOn(root, ['reads', 'writes'], (base) => [`${base}/rw/pipe.js`]);
    for (const name of ['open', 'readFile', 'readFileLater', 'readStream', 'copyFrom', 'copyTo', 'writeFileLater'])
      expect(outcome[`${name} by text`]).toBe('EACCES');
  });
}

inBothModes('mounts', ({ open, resultOf }) => {
  const mountsOf = (root) => ({
    '/m/ro': { from: join(root, 'ro') },
    '/m/rw': { from: join(root, 'rw'), write: true },
  });
  const evaluateIn = (root, code) => resultOf(code, { mounts: mountsOf(root), limits: { timeMs: 60_000 } });
  const codeOf = (code) => `try { const fs = require('fs'); ${code} } catch (error) { error.code }`;

  declareGuards((root) => ({ base: '/m', evaluate: (code) => evaluateIn(root, code) }));

  test("the host's own paths mean nothing", async () => {
    const root = layOut();
    expect(await evaluateIn(root, codeOf(`fs.readFileSync('${root}/ro/kept.txt')`))).toBe('ENOENT');
    expect(await evaluateIn(root, `require('fs').readdirSync('/m/rw/..')`)).toEqual(['ro', 'rw']);
  });

  test("a link's target is shown in the guest's terms or not at all", async () => {
    const root = layOut();
    expect(await evaluateIn(root, codeOf(`fs.readlinkSync('/m/rw/to-kept')`))).toBe('/m/ro/kept.txt');
    expect(await evaluateIn(root, codeOf(`fs.readlinkSync('/m/rw/absolute')`))).toBe('ERR_ACCESS_DENIED');
  });

  test.each([
    ['the link', `fs.renameSync('/m/rw/deep/er/up', '/m/rw/up')`],
    ['its folder', `fs.renameSync('/m/rw/deep/er', '/m/rw/er')`],
  ])('moving %s cannot make a link lead out', async (_, move) => {
    const code = codeOf(`fs.symlinkSync('../..', '/m/rw/deep/er/up'); ${move}`);
    expect(await evaluateIn(layOut(), code)).toBe('ERR_ACCESS_DENIED');
  });

  test('a file cannot be linked or moved between a mount and memory, nor a mount moved', async () => {
    const root = layOut();
    expect(await evaluateIn(root, codeOf(`fs.linkSync('/m/rw/own.txt', '/tmp/x')`))).toBe('EXDEV');
    expect(await evaluateIn(root, codeOf(`fs.renameSync('/m', '/tmp/x')`))).toBe('EBUSY');
  });

  test('a read-only mount inside a writable one stays read-only', async () => {
    const root = layOut();
    const mounts = { '/m': { from: root, write: true }, '/m/ro': { from: join(root, 'ro') } };
    for (const path of ['/m/ro/kept.txt', '/m/rw/to-kept'])
      expect(await resultOf(codeOf(`fs.writeFileSync('${path}', '')`), { mounts })).toBe('ERR_ACCESS_DENIED');
  });

  test('a device is refused', async () => {
    const mounts = { '/device': { from: '/dev/zero' } };
    expect(await resultOf(codeOf(`fs.readFileSync('/device')`), { mounts })).toBe('EACCES');
  });

  test("no file gets the host's rights", async () => {
    const root = layOut();
    await evaluateIn(root, `require('fs').chmodSync('/m/rw/own.txt', 0o6755)`);
    expect(statSync(join(root, 'rw/own.txt')).mode & 0o7777).toBe(0o755);
  });

  test("sandbox.fs has the guest's rights", async () => {
    const box = await open({ mounts: mountsOf(layOut()) });
    await expect(box.fs.readFile('/m/rw/to-secret.js')).rejects.toMatchObject({ code: 'ERR_ACCESS_DENIED' });
    await expect(box.fs.rm('/m/ro/kept.txt')).rejects.toMatchObject({ code: 'ERR_ACCESS_DENIED' });
  });
});

describe('--permission', () => {
  const evaluateWith = async (flags, code) => {
    const script = `Promise.resolve(${code}).then((value) => console.log(JSON.stringify(value)))`;
    const { stdout, stderr } = await minirt(['--no-warnings', ...flags, '-e', script]);
    expect(stderr.replace(/^minirt: denied .*\n/gm, '')).toBe('');
    return JSON.parse(stdout);
  };

  declareGuards((root) => {
    const flags = [`--allow-fs-read=${root}/ro`, `--allow-fs-read=${root}/rw`, `--allow-fs-write=${root}/rw`];
    return { base: root, evaluate: (code) => evaluateWith(flags, code) };
  });

  test('a device opens if a flag names it', async () => {
    const code = `require('fs').readFileSync('/dev/null').length`;
    expect(await evaluateWith(['--allow-fs-read=/dev/null'], code)).toBe(0);
  });
});
