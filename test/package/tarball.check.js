/** Packs the package, installs it outside the checkout, and uses it as an application would. */
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import * as esbuild from 'esbuild';
import { chromium } from 'playwright';
import * as vite from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { chromiumOptions } from '../support/chromium.js';

const root = fileURLToPath(new URL('../..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'minirt-package-'));
const app = join(scratch, 'my appé');
const installed = join(app, 'node_modules/minirt');
const tool = (name) => join(root, 'node_modules/.bin', name);
let tarball;
let installWarnings;

async function output(file, args, cwd = app) {
  const env = { ...process.env, NO_COLOR: '1', DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };
  try {
    return (await promisify(execFile)(file, args, { cwd, env })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

/** It needs every part that ships apart from the entry: the engine, the worker, `lib` and both parsers. */
const GUEST = `import { gzipSync, gunzipSync } from 'node:zlib'; import { six } from './six.cjs';
  const endless = (): number => endless() + 1;
  try { endless(); } catch (error) { console.log(error.name); }
  export default await times(six, Number(gunzipSync(gzipSync('7'))));`;
const USE = `const options = { typescript: true, files: { 'six.cjs': 'exports.six = 6' }, globals: { times: (a, b) => a * b } };
  Promise.all(['worker', 'inline'].map((thread) => run(${JSON.stringify(GUEST)}, { ...options, thread })))
    .then((results) => console.log(results.map(({ value, stdout }) => value + ' ' + stdout.trim()).join()));`;
const EXPECTED = '42 RangeError,42 RangeError';

const TYPED = `import { createSandbox, run, type SandboxOptions } from 'minirt';
  export async function main(options: SandboxOptions) {
    const count: number = (await run<number>('1', { ...options, limits: { timeMs: 5 } })).value;
    await using box = await createSandbox();
    const sum: Promise<number> = (await box.import<{ add(a: number): number }>('a')).add(count);
    // @ts-expect-error
    await run('1', { limit: {} });
    type App = { fetch(request: Request): Response; rows(): AsyncGenerator<{ at: Date }>; form(): FormData };
    const app = await box.import<App>('b');
    const { value, usage } = await box.call(app.fetch, [new Request('a:b')], { limits: { cpuMs: 1 } });
    const figures: number[] = [value.status, usage.cpuMs, (await box.closed).usage.hostCalls];
    for await (const { at } of await app.rows()) figures.push(at.getTime());
    const refused: never = await app.form();
    return [sum, refused];
  }`;

const FILES = {
  'package.json': '{ "private": true }',
  'script.ts': 'const answer: number = 42; console.log(answer, process.argv[2]);',
  'import.mjs': `import { run } from 'minirt';\n${USE}`,
  'require.cjs': `const { run } = require('minirt');\n${USE}`,
  'typed.mts': TYPED,
  'typed.cts': TYPED,
  'index.html': '<link rel="icon" href="data:,"><script type="module" src="./import.mjs"></script>',
};

beforeAll(async () => {
  const packed = await output('npm', ['pack', '--ignore-scripts', '--pack-destination', scratch], root);
  tarball = join(scratch, packed.trim().split('\n').at(-1));
  mkdirSync(app);
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(app, name), text);
  const install = ['install', '--offline', '--no-audit', '--no-fund', '--ignore-scripts=false', tarball];
  installWarnings = (await promisify(execFile)('npm', install, { cwd: app })).stderr;
});

afterAll(() => rmSync(scratch, { recursive: true, force: true }));

describe.concurrent('the installed package', () => {
  test('is at most 10 MB, with no dependency, install script or native binary', () => {
    const paths = readdirSync(installed, { recursive: true }).map((name) => join(installed, name));
    const contents = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path));
    expect(contents.reduce((total, { length }) => total + length, 0)).toBeLessThanOrEqual(10e6);
    expect(contents.filter((bytes) => /^(\x7fELF|MZ|\xcf\xfa\xed\xfe)/.test(bytes.toString('latin1', 0, 4)))).toEqual(
      [],
    );
    const { packages } = JSON.parse(readFileSync(join(app, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toEqual(['', 'node_modules/minirt']);
    expect(packages['node_modules/minirt'].hasInstallScript).toBeUndefined();
    expect(contents.filter((bytes) => bytes.includes(root))).toHaveLength(0);
  });

  test('installs with no warning about scripts or engines', () => {
    expect(installWarnings).not.toMatch(/script|engine/i);
  });

  test('has the notices of what it bundles', () => {
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    const owners = [
      'Fabrice Bellard',
      'quickjs-emscripten',
      'readable-stream',
      'acorn-typescript',
      'brace-expansion',
      'pako',
    ];
    expect(owners.filter((owner) => !notices.includes(owner))).toEqual([]);
  });

  test('satisfies publint', async () =>
    expect(await output(tool('publint'), ['run', '--strict', tarball])).toContain('All good'));

  test('satisfies attw', async () => {
    expect(await output(tool('attw'), ['--no-definitely-typed', tarball])).toContain('No problems found');
  });

  test('has types to program from', async () => {
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2022'];
    expect(await output(tool('tsc'), [...flags, 'typed.mts', 'typed.cts'])).toBe('');
  });

  test('gives the minirt command', async () => {
    expect(await output(join(app, 'node_modules/.bin/minirt'), ['script.ts', 'a'])).toBe('42 a\n');
  });

  test.each(['import.mjs', 'require.cjs'])('runs from %s', async (file) => {
    expect(await output(process.execPath, [file])).toBe(`${EXPECTED}\n`);
  });

  for (const [host, ...flags] of [['bun'], ['deno', 'run', '--allow-all']]) {
    test.skipIf(spawnSync(host, ['--version']).error)(`runs under ${host}, if that is installed`, async () => {
      expect(await output(host, [...flags, 'import.mjs'])).toBe(`${EXPECTED}\n`);
    });
  }
});

/** The output goes where no `node_modules` can be found. */
describe.concurrent('in an application for Node', () => {
  test.each([
    ['import.mjs', 'out.mjs', { format: 'esm' }],
    ['require.cjs', 'out.cjs', { minify: true, keepNames: true }],
  ])('esbuild bundles %s', async (entry, name, options) => {
    const outfile = join(scratch, name);
    const result = await esbuild.build({
      entryPoints: [join(app, entry)],
      bundle: true,
      platform: 'node',
      outfile,
      ...options,
    });
    expect([await output(process.execPath, [outfile], scratch), result.warnings]).toEqual([`${EXPECTED}\n`, []]);
  });

  test('Vite bundles it', async () => {
    const outDir = join(scratch, 'ssr');
    await vite.build({ root: app, logLevel: 'error', ssr: { noExternal: true }, build: { ssr: 'import.mjs', outDir } });
    expect(await output(process.execPath, [join(outDir, 'import.mjs')], scratch)).toBe(`${EXPECTED}\n`);
  });
});

describe('in an application for a browser', () => {
  let browser;
  beforeAll(async () => {
    browser = await chromium.launch(chromiumOptions());
    return () => browser.close();
  });

  /** The first line that the page logs, and how much it had downloaded by then. */
  async function visit(server) {
    const page = await browser.newPage();
    const bodies = [];
    page.on('response', (response) => response.url().startsWith('http') && bodies.push(response.body()));
    const logged = new Promise((resolve, reject) => {
      page.on('console', (message) => message.type() === 'log' && resolve(message.text())).on('pageerror', reject);
    });
    try {
      await page.goto(server.resolvedUrls.local[0]);
      const line = await logged;
      return { line, gzipped: (await Promise.all(bodies)).reduce((total, body) => total + gzipSync(body).length, 0) };
    } finally {
      await page.close();
      await server.close();
    }
  }

  async function expectSmallAndWorking(outDir) {
    const headers = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval' blob:; worker-src blob:" };
    const { line, gzipped } = await visit(
      await vite.preview({ root: app, build: { outDir }, preview: { port: 0, headers } }),
    );
    expect(line).toBe(EXPECTED);
    expect(gzipped).toBeLessThanOrEqual(1e6);
  }

  test('esbuild bundles it into at most 1 MB gzipped', async () => {
    const outDir = join(scratch, 'esbuild');
    await esbuild.build({ entryPoints: [join(app, 'import.mjs')], bundle: true, outfile: join(outDir, 'import.mjs') });
    writeFileSync(join(outDir, 'index.html'), FILES['index.html']);
    await expectSmallAndWorking(outDir);
  });

  test('Vite bundles it into at most 1 MB gzipped', async () => {
    const outDir = join(scratch, 'vite');
    await vite.build({ root: app, logLevel: 'error', build: { outDir } });
    await expectSmallAndWorking(outDir);
  });

  test("Vite's development server serves it", async () => {
    const server = await vite.createServer({ root: app, logLevel: 'error', server: { port: 0 } });
    expect((await visit(await server.listen())).line).toBe(EXPECTED);
  });
});
