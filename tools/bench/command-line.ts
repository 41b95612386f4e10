/** Whole processes, from start to exit. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DIST } from '../paths.ts';
import { type Contender, interleave, type Row, timeOf } from './measure.ts';
import { PEERS, peerFile } from './peers/load.ts';

export const CLI = join(DIST, 'cli.cjs');

const HELLO_THROUGH_PEER = `
  import variant from '@jitl/quickjs-ng-wasmfile-release-sync';
  import { loadQuickJs } from '@sebastianwessel/quickjs';
  await (await loadQuickJs(variant)).runSandboxed(({ evalCode }) => evalCode('console.log("hello")'));`;

export async function* commandLine(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-bench-'));
  const script = (name: string, code: string) => {
    writeFileSync(join(folder, name), code);
    return join(folder, name);
  };
  const command = (name: string, args: string[], cache = () => join(folder, 'cache')): Contender => ({
    name,
    sample() {
      const env = { ...process.env, XDG_CACHE_HOME: cache() };
      return timeOf(() => execFileSync(process.execPath, args, { cwd: PEERS, env, encoding: 'utf8' }), 'hello\n');
    },
  });

  const hello = script('hello.js', 'console.log("hello");');
  const peer = command('@sebastianwessel/quickjs', ['--input-type=module', '-e', HELLO_THROUGH_PEER]);
  yield {
    title: '`minirt hello.js`',
    unit: 'ms',
    figures: await interleave([command('minirt', [CLI, hello]), command('node', [hello]), peer], 40),
    target: { rival: 'node', ratio: 1 / 1.6 },
  };

  const load = script('load.js', `require(${JSON.stringify(peerFile('typescript'))}); console.log("hello");`);
  const first = command('minirt, first time', [CLI, load], () => mkdtempSync(join(folder, 'empty-')));
  yield {
    title: 'Loading a 9 MB package again, whole process',
    unit: 'ms',
    figures: await interleave([command('minirt', [CLI, load]), first, command('node', [load])], 7),
    target: { rival: first.name, ratio: 5 },
  };
  rmSync(folder, { recursive: true });
}
