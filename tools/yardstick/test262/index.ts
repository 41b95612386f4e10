/** Runs test262 in sandboxes. `docs/compatibility.md` describes the method. */
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DIST } from '../../paths.ts';
import { KnownFailures } from '../known-failures.ts';
import type { Options } from '../options.ts';
import { type Outcome, summariseFolders, writeTable } from '../table.ts';
import { readExclusions } from './exclusions.ts';
import { HOST, IDLE_LIMIT_MS } from './host.ts';
import { listTests, readHarness, readTest, type Test } from './suite.ts';

/** A guest's `Intl` is the host's, so on an older host its tests would measure that host. */
const HAS_NEW_INTL = Number.parseInt(process.versions.node, 10) >= 24;
/** A script's own globals would show in the tests that list them, so the way in is under a symbol. */
const START = "globalThis[Symbol.for('test262')]";
const SET_UP = `{
  process.on('unhandledRejection', () => {});
  const vm = require('node:vm');
  const gc = () => { for (let count = 0; count < 200; count++) { const ring = [new ArrayBuffer(1e5)]; ring[1] = ring; } };
  const judge = ${HOST}(globalThis, vm, gc);
  const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const options = (filename) => ({ __proto__: null, filename, importModuleDynamically });
  ${START} = (source, file, test, report) =>
    void judge(() => (test.isModule ? import(file) : vm.runInThisContext(source, options(file))), test, report);
}`;

export async function runTest262(suite: string, options: Options): Promise<boolean> {
  const { createSandbox } = await import(pathToFileURL(join(DIST, 'index.js')).href);
  const settings = {
    mounts: { '/suite/test': { from: resolve(suite, 'test') } },
    limits: { timeMs: 120_000, memoryMb: 1024 },
    thread: 'inline',
    ...JSON.parse(options.sandbox),
  };

  /** By the files of the harness that they have run. */
  const snapshots = new Map<string, unknown>();
  async function snapshotWith(includes: string[]): Promise<unknown> {
    if (!snapshots.has(includes.join())) {
      const sandbox = await createSandbox({ ...settings, files: { '/suite/package.json': '{ "type": "module" }' } });
      await sandbox.eval(`${SET_UP}; void 0`);
      for (const name of includes)
        await sandbox.eval(`void $262.evalScript(${JSON.stringify(readHarness(suite, name))})`);
      snapshots.set(includes.join(), await sandbox.snapshot());
      await sandbox.dispose();
    }
    return snapshots.get(includes.join());
  }

  /** The reason for a failure, or nothing. */
  async function run({ path, includes, isModule, isAsync, throws }: Test, source: string): Promise<string> {
    const sandbox = await createSandbox({ ...settings, snapshot: await snapshotWith(includes) });
    let timer: NodeJS.Timeout | undefined;
    try {
      const start = await sandbox.eval(START);
      return await new Promise((report) => {
        timer = setTimeout(report, IDLE_LIMIT_MS, 'never finished');
        start(source, `/suite/test/${path}`, { isModule, isAsync, throws }, report).catch((error: Error) =>
          report(`${error}`),
        );
      });
    } finally {
      clearTimeout(timer);
      await sandbox.dispose();
    }
  }

  const exclusions = readExclusions();
  function* testsOf(paths: string[]): Iterable<Test> {
    for (const path of paths.filter((path) => !exclusions.hasPath(path))) {
      const test = readTest(suite, path);
      if (!test.features.some(exclusions.hasFeature)) yield test;
    }
  }
  const outcome = (path: string, passed: boolean): Outcome => ({ group: path.split('/')[0] as string, path, passed });

  const known = new KnownFailures('test262/known-failures.txt');
  const all = listTests(suite);
  const chosen = all.filter(
    (path) =>
      (options.group?.split(',').some((folder) => path.startsWith(folder)) ?? true) &&
      (HAS_NEW_INTL || !path.startsWith('intl402')) &&
      new RegExp(options.only).test(path) &&
      (!options.known || known.has(path)),
  );
  const outcomes: Outcome[] = [];
  for (const test of testsOf(chosen)) {
    let failure = '';
    for (const source of test.sources) failure ||= await run(test, source);
    outcomes.push(outcome(test.path, failure === ''));
    if ((failure === '') === known.has(test.path) || (failure && options.lines !== '0'))
      console.log(failure ? `FAIL ${test.path}\n    ${failure.slice(0, 200)}` : `NEW PASS ${test.path}`);
    if (outcomes.length % 5000 === 0) console.error(outcomes.length, test.path);
  }
  console.log(summariseFolders(outcomes));
  if (!options.update) return known.agreeWith(outcomes);
  known.update(outcomes);
  writeTable(summariseFolders(Array.from(testsOf(all), ({ path }) => outcome(path, !known.has(path)))));
  return true;
}
