/** Whole processes, from start to exit. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { CLI } from '../paths.ts';
import { type Contender, interleave, type Row, timeOf } from './measure.ts';
import { PEERS, peerFile } from './peers/load.ts';

const HELLO_THROUGH_PEER = `
  import variant from '@jitl/quickjs-ng-wasmfile-release-sync';
  import { loadQuickJs } from '@sebastianwessel/quickjs';
  await (await loadQuickJs(variant)).runSandboxed(({ evalCode }) => evalCode('console.log("hello")'));`;

/** Runs a command, which gives its output, and returns a time. */
type Measure = (run: () => string) => Promise<number> | number;

/** minirt is started as users start it, by its first line, which must find this Node. */
const PATH = dirname(process.execPath) + delimiter + process.env.PATH;

const wallTime: Measure = (run) => timeOf(() => run() !== '', true);

export async function* commandLine(): AsyncGenerator<Row> {
  const folder = mkdtempSync(join(tmpdir(), 'minirt-bench-'));
  const script = (name: string, code: string) => {
    writeFileSync(join(folder, name), code);
    return join(folder, name);
  };
  const command = (
    name: string,
    [program = '', ...args]: string[],
    measure = wallTime,
    cache = () => folder,
  ): Contender => ({
    name,
    sample() {
      // Extra certificates add a fixed time to each start of Node, which would flatter the ratios.
      const env = { ...process.env, XDG_CACHE_HOME: cache(), NODE_EXTRA_CA_CERTS: undefined, PATH };
      return measure(() => execFileSync(program, args, { cwd: PEERS, env, encoding: 'utf8' }));
    },
  });

  const hello = script('hello.js', 'console.log("hello");');
  const onWorker = command('minirt with `--timeout`', [CLI, '--timeout=60000', hello]);
  const peer = command('@sebastianwessel/quickjs', [process.execPath, '--input-type=module', '-e', HELLO_THROUGH_PEER]);
  yield {
    title: '`minirt hello.js`',
    unit: 'ms',
    figures: await interleave(
      [command('minirt', [CLI, hello]), command('node', [process.execPath, hello]), onWorker, peer],
      40,
    ),
    target: { rival: 'node', ratio: 1 / 1.9 },
  };

  const requireIt = `require(${JSON.stringify(peerFile('typescript'))})`;
  const load = script(
    'load.js',
    `const start = performance.now(); ${requireIt}; console.log(performance.now() - start);`,
  );
  const emptyCache = () => mkdtempSync(join(folder, 'empty-'));
  const measures: Record<string, Measure> = { 'the `require`': (run) => Number(run()), 'the whole process': wallTime };
  for (const [part, measure] of Object.entries(measures)) {
    const first = command('the first time', [CLI, load], measure, emptyCache);
    yield {
      title: `Loading a 9 MB package again: ${part}`,
      unit: 'ms',
      figures: await interleave(
        [command('minirt', [CLI, load], measure), first, command('node', [process.execPath, load], measure)],
        7,
      ),
      target: { rival: first.name, ratio: 5 },
    };
  }
  rmSync(folder, { recursive: true });
}
