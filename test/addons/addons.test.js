import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import headers from 'node-api-headers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { minirt } from '../support/cli.js';
import { inBothModes, rejectionOf } from '../support/sandbox.js';

const fixture = (name) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const folder = realpathSync(mkdtempSync(join(tmpdir(), 'minirt-addon-')));
const addon = join(folder, 'addon.node');
const tour = join(folder, 'tour.cjs');
const mounts = { '/native': { from: folder } };
let underNode;

beforeAll(() => {
  const linking = process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : [];
  execFileSync('cc', ['-shared', '-fPIC', ...linking, '-I', headers.include_dir, '-o', addon, fixture('addon.c')]);
  copyFileSync(fixture('tour.cjs'), tour);
  writeFileSync(join(folder, 'broken.node'), 'not a library');
  underNode = execFileSync(process.execPath, [tour, addon], { encoding: 'utf8' });
});
afterAll(() => rmSync(folder, { recursive: true }));

describe.concurrent('addons on the command line', () => {
  test('behave as under Node', async () => {
    expect(underNode).toMatch(/\n8\n16\nexit\n$/);
    expect(await minirt([tour, addon])).toMatchObject({ status: 0, stdout: underNode, stderr: '' });
  });

  test('let the program end when all that is left is unreferenced', async () => {
    const code = `require(process.argv[1]).standBy(() => {}, 'idle'); setInterval(() => {}, 5).unref();
      process.on('exit', () => console.log('exit'))`;
    expect(await minirt(['-e', code, addon])).toMatchObject({ status: 0, stdout: 'exit\n' });
  });

  test('need --allow-addons and the right to read under --permission', async () => {
    const [noAddons, noFile, granted] = await Promise.all([
      minirt([`--allow-fs-read=${folder}`, tour, addon]),
      minirt(['--allow-addons', '-e', 'process.dlopen({}, process.argv[1])', addon]),
      minirt(['--allow-addons', `--allow-fs-read=${folder}`, tour, addon]),
    ]);
    expect(noAddons.stderr).toMatch(/ERR_ACCESS_DENIED.*--allow-addons/);
    expect(noFile.stderr).toMatch(/ERR_ACCESS_DENIED.*--allow-fs-read/);
    expect(granted.stdout).toBe(underNode);
  });
});

inBothModes('addons in a sandbox', ({ failureOf, open, resultOf }) => {
  test('behave as under Node once granted', async () => {
    const box = await open({ mounts, addons: true, argv: ['/native/addon.node'] });
    expect(await box.runFile('/native/tour.cjs')).toMatchObject({ exitCode: 0, stdout: underNode });
  });

  test.each(['require("/native/addon.node")', 'process.dlopen({}, "/native/addon.node")'])(
    '%s is denied by default',
    async (code) => {
      const error = await failureOf(code, { mounts });
      expect(error).toMatchObject({ code: 'ERR_ACCESS_DENIED', message: expect.stringContaining('`addons`') });
    },
  );

  test('load only from mounts, and name no host path', async () => {
    const options = { mounts, addons: true, files: { '/app/own.node': 'x' } };
    const broken = await failureOf('require("/native/broken.node")', options);
    expect(broken).toMatchObject({
      code: 'ERR_DLOPEN_FAILED',
      message: expect.stringContaining('/native/broken.node'),
    });
    expect(broken.message).not.toContain(folder);
    expect((await failureOf('require("/app/own.node")', options)).code).toBe('ERR_MINIRT_UNSUPPORTED');
    expect((await failureOf(`process.dlopen({}, ${JSON.stringify(addon)})`, options)).code).toBe('ENOENT');
  });

  test("give the guest none of the host's built-in objects", async () => {
    const code = `const { add, Counter } = require('/native/addon.node');
      [add.constructor === Function, Object.getPrototypeOf(Counter.prototype) === Object.prototype]`;
    expect(await resultOf(code, { mounts, addons: true })).toEqual([true, true]);
  });

  test('a callback that spins ends at the time limit', async () => {
    const code = 'try { require("/native/addon.node").apply(() => { for (;;); }, 0) } catch {}';
    const error = await failureOf(code, { mounts, addons: true, limits: { timeMs: 300 } });
    expect(error.code).toBe('ERR_MINIRT_TIME_LIMIT');
  });

  test('rule out a snapshot', async () => {
    const box = await open({ mounts, addons: true });
    await box.eval('void require("/native/addon.node")');
    expect((await rejectionOf(box.snapshot())).message).toMatch(/host resource/);
  });
});
