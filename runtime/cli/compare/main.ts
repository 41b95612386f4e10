// `minirt compare`. It is a bundle of its own, so that running a script never loads it.

import { constants } from 'node:os';
import { fileURLToPath } from 'node:url';
import { compareScript, type Result } from './comparison.ts';
import { SharedInput } from './input.ts';
import { HELP, parseOptions } from './options.ts';
import { CompareError } from './outcome.ts';
import { killAllRunning } from './processes.ts';
import { formatJson, formatResult, formatSummary, progressBar, withColor, withoutColor } from './report.ts';
import { findScripts } from './scripts.ts';
import { Session } from './session.ts';
import { removeLogs } from './sides.ts';

const DIFFERENT = 1;
const COULD_NOT_RUN = 2;
const CLEAR_LINE = '\r\x1b[K';

const { stdin, stdout, stderr, env } = process;
const hasColors = env.FORCE_COLOR === undefined ? stdout.isTTY && stdout.hasColors() : env.FORCE_COLOR !== '0';
const paint = hasColors ? withColor : withoutColor;

/** Prints results in the order of `scripts`, each as soon as those before it are known. */
async function compareAll(session: Session, scripts: (string | undefined)[]): Promise<Result[]> {
  const { jobs, json } = session.options;
  const results: Result[] = [];
  const showProgress = (text: string) => stderr.isTTY && scripts.length > 1 && stderr.write(CLEAR_LINE + text);
  const queue = scripts.entries();
  let [done, printed] = [0, 0];
  const work = async () => {
    for (const [index, script] of queue) {
      showProgress(progressBar(done, scripts.length));
      results[index] = await compareScript(session, script);
      showProgress('');
      for (; !json && printed in results; printed++) stdout.write(formatResult(results[printed] as Result, paint));
      if (++done < scripts.length) showProgress(progressBar(done, scripts.length));
    }
  };
  await Promise.all(Array.from({ length: Math.min(jobs, scripts.length) }, work));
  return results;
}

async function main(): Promise<[output: string, exitCode: number]> {
  const options = parseOptions(process.argv.slice(3));
  if (options.help) return [HELP, 0];
  const scripts = options.eval === undefined ? findScripts(options.operands) : [undefined];
  const cli = fileURLToPath(new URL('cli.cjs', import.meta.url));
  const results = await compareAll(
    new Session(options, new SharedInput(stdin.isTTY ? undefined : stdin), cli),
    scripts,
  );
  const has = (verdict: string) => results.some((result) => result.verdict === verdict);
  const exitCode = has('error') ? COULD_NOT_RUN : has('different') ? DIFFERENT : 0;
  return [options.json ? formatJson(results) : formatSummary(results, paint), exitCode];
}

// The scripts have process groups of their own, which a terminal's Ctrl-C does not reach.
process.on('exit', killAllRunning).on('exit', removeLogs);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
  process.on(signal, () => process.exit(128 + constants.signals[signal]));
}
stdout.on('error', () => process.exit(COULD_NOT_RUN));

main().then(
  ([output, exitCode]) => stdout.write(output, () => process.exit(exitCode)),
  (error) => {
    const message = error instanceof CompareError || 'syscall' in error ? error.message : error.stack;
    stderr.write(`minirt compare: ${message}\n`, () => process.exit(COULD_NOT_RUN));
  },
);
