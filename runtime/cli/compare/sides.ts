/** Runs a script under each runtime. With no script, it runs the code of `-e`. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { HOST_FLAGS } from '#platform/host-flags';
import type { Refusal } from '../../core/trace.ts';
import { optionsPastHost } from '../../process/arguments.ts';
import { REFUSALS_VARIABLE } from '../refusals.ts';
import type { Outcome } from './outcome.ts';
import { runCommand } from './processes.ts';
import type { Session } from './session.ts';

const logFolders = new Set<string>();

/** Only an interrupted comparison leaves one. */
export function removeLogs(): void {
  for (const folder of logFolders) rmSync(folder, { recursive: true, force: true });
}

function commandFor({ options, input }: Session, script: string | undefined, cwd: string) {
  const subject = script === undefined ? [`--eval=${options.eval || ' '}`, '--'] : [resolve(script)];
  return { args: [...options.runFlags, ...subject, ...options.scriptArgs], cwd, input, timeoutMs: options.timeout };
}

/** As many times as `--repeat` says. */
export async function runNode(
  session: Session,
  script: string | undefined,
  cwd: string,
): Promise<[Outcome, ...Outcome[]]> {
  const { path } = session.node;
  const run = () => runCommand({ ...commandFor(session, script, cwd), program: path, executable: path });
  const outcomes: [Outcome] = [await run()];
  while (outcomes.length < session.options.repeat) outcomes.push(await run());
  return outcomes;
}

function readRefusals(log: string): Refusal[] {
  // A run that was killed may have left half a line.
  const lines = readFileSync(log, { encoding: 'utf8', flag: 'a+' }).split('\n').slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

export async function runMinirt(
  session: Session,
  script: string | undefined,
  cwd: string,
  grants: string[],
): Promise<{ outcome: Outcome; refusals: Refusal[] }> {
  const { cli, options } = session;
  const command = commandFor(session, script, cwd);
  const folder = mkdtempSync(join(tmpdir(), 'minirt-compare-'));
  const log = join(folder, 'refusals');
  logFolders.add(folder);
  try {
    const outcome = await runCommand({
      ...command,
      program: process.execPath,
      args: [...HOST_FLAGS, cli, ...options.minirtFlags, ...grants, ...command.args],
      executable: cli,
      env: { ...optionsPastHost(process.env.NODE_OPTIONS), [REFUSALS_VARIABLE]: log },
    });
    return { outcome, refusals: readRefusals(log) };
  } finally {
    logFolders.delete(folder);
    rmSync(folder, { recursive: true, force: true });
  }
}
