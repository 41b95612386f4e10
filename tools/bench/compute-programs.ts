/** The programs that measure computation. Each is one script that any engine can run, and defines `job()`. */
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buildSync } from 'esbuild';
import { PEERS } from './peers/load.ts';

const FOLDER = join(PEERS, 'programs');

/** Octane's programs, with how many times a job runs each. They check their own results, and throw. */
const OCTANE: Record<string, number> = {
  crypto: 1,
  deltablue: 20,
  'earley-boyer': 1,
  gbemu: 1,
  'navier-stokes': 15,
  raytrace: 3,
  regexp: 1,
  richards: 30,
  splay: 10,
};

/** These two would check their first job only. */
const RESETS: Record<string, string> = {
  gbemu: 'expectedGameboyStateStr = globalThis.expectedState ??= expectedGameboyStateStr;',
  'navier-stokes': 'nsFrameCounter = framesTillAddingPoints = 0; framesBetweenAddingPoints = 5;',
};

export const PROGRAMS = [
  ...readdirSync(FOLDER).flatMap((file) => (file.endsWith('.mjs') ? [basename(file, '.mjs')] : [])),
  ...Object.keys(OCTANE).map((name) => `octane-${name}`),
].sort();

/** Every third name in alphabetical order. Nobody profiles or tunes for these, so they show what other programs get. */
export const HELD_OUT = PROGRAMS.filter((_, index) => index % 3 === 0);

export const NUMERIC = ['fft', 'noble-hashes', 'octane-navier-stokes', 'simplex-noise'];

function octane(name: string): string {
  const folder = join(PEERS, 'node_modules/benchmark-octane/lib/octane');
  const files = ['base.js', ...readdirSync(folder).filter((file) => file.startsWith(name))];
  return `${files.map((file) => readFileSync(join(folder, file), 'utf8')).join('\n')}
    function job() {
      BenchmarkSuite.ResetRNG();
      ${RESETS[name] ?? ''}
      for (const benchmark of BenchmarkSuite.suites[0].benchmarks) {
        benchmark.Setup();
        for (let round = 0; round < ${OCTANE[name]}; round++) benchmark.run();
        benchmark.TearDown();
      }
      return 'passed';
    }`;
}

function bundled(name: string): string {
  const { outputFiles } = buildSync({
    stdin: { contents: `import job from './${name}.mjs'; globalThis.job = job;`, resolveDir: FOLDER },
    bundle: true,
    write: false,
    logLevel: 'error',
    tsconfigRaw: {},
  });
  // Packages that find these would take other paths under Node and minirt than under stock QuickJS.
  const hidden = 'process, require, module, exports, Buffer, performance, TextEncoder, TextDecoder';
  return `((${hidden}) => {${outputFiles[0]?.text}})();`;
}

export const sourceOf = (name: string): string =>
  name.startsWith('octane-') ? octane(name.slice('octane-'.length)) : bundled(name);
