/** Runs generated programs in minirt and in the host's V8, and reports those that log different things. */
import { runInNewContext } from 'node:vm';
import { RUNNER } from './runner.ts';
import { generate } from './statements.ts';
import { print, shrink } from './tree.ts';

type Run = (sources: string[], runs: number) => Promise<string[]>;

export interface Guest {
  eval(code: string): Promise<unknown>;
  dispose(): unknown;
}

export interface Round {
  /** Makes a sandbox, with whatever options are under test. */
  createSandbox: () => Promise<Guest>;
  firstSeed: number;
  count: number;
  /** How often minirt runs each program. More than once makes its code hot. */
  runs?: number;
}

export interface Difference {
  seed: number;
  /** The program, shrunk. */
  source: string;
  expected: string;
  actual: string;
}

const PROGRAMS_PER_SANDBOX = 100;

export async function* findDifferences({
  createSandbox,
  firstSeed,
  count,
  runs = 1,
}: Round): AsyncIterable<Difference> {
  const inV8: Run = runInNewContext(RUNNER)(setImmediate);

  async function inMinirt(sources: string[]): Promise<string[]> {
    const sandbox = await createSandbox();
    try {
      const run = await sandbox.eval(`process.on('unhandledRejection', () => {}); ${RUNNER}(setImmediate)`);
      return await (run as Run)(sources, runs);
    } catch (error) {
      if (sources.length === 1) return [`the sandbox ended: ${error}`];
      const logs = [];
      for (const source of sources) logs.push(...(await inMinirt([source])));
      return logs;
    } finally {
      await sandbox.dispose();
    }
  }

  async function outcomes(source: string): Promise<{ expected: string; actual: string }> {
    const [expected = ''] = await inV8([source], 1);
    // A part that does not parse where it has been moved to is no smaller case of the same fault.
    const [actual = ''] = expected.startsWith('failed') ? [expected] : await inMinirt([source]);
    return { expected, actual };
  }

  // The programs leave rejections unhandled, in a realm with a `Promise` of its own.
  const listeners = process.listeners('unhandledRejection');
  process.removeAllListeners('unhandledRejection').on('unhandledRejection', (reason, promise) => {
    if (promise instanceof Promise) throw reason;
  });
  try {
    for (let from = firstSeed; from < firstSeed + count; from += PROGRAMS_PER_SANDBOX) {
      const length = Math.min(PROGRAMS_PER_SANDBOX, firstSeed + count - from);
      const trees = Array.from({ length }, (_, index) => generate(from + index));
      const sources = trees.map(print);
      const expected = await inV8(sources, 1);
      const actual = await inMinirt(sources);
      for (const [index, tree] of trees.entries()) {
        const seed = from + index;
        const found = { expected: expected[index] as string, actual: actual[index] as string };
        if (found.expected.startsWith('failed')) throw new Error(`Program ${seed} ${found.expected}:\n${print(tree)}`);
        if (found.expected === found.actual) continue;
        await shrink(tree, async (source) => {
          const smaller = await outcomes(source);
          if (smaller.expected !== smaller.actual) Object.assign(found, smaller);
          return smaller.expected !== smaller.actual;
        });
        yield { seed, source: print(tree), ...found };
      }
    }
  } finally {
    await new Promise(setImmediate);
    process.removeAllListeners('unhandledRejection');
    for (const listener of listeners) process.on('unhandledRejection', listener);
  }
}

export function describeDifference({ seed, source, expected, actual }: Difference): string {
  const [wanted, got] = [expected.split('\n'), actual.split('\n')];
  const at = [...wanted, ''].findIndex((line, index) => line !== got[index]);
  return `// Seed ${seed}. Log entry ${at + 1} is ${got[at]} and in V8 ${wanted[at]}\n${source}`;
}
