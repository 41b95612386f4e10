/** Compares one script: gets Node's side, live or recorded, runs minirt's, and gives the verdict. */
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import type { Refusal } from '../../core/trace.ts';
import { flagsGranting } from '../granting-flags.ts';
import { addGrants, grantLines } from '../grants-file.ts';
import { findCauses } from './causes.ts';
import { type Difference, findDifferences } from './differences.ts';
import { CompareError, type Outcome, TIMED_OUT } from './outcome.ts';
import { digestOf, formatRecording, parseRecording, type Recording, recordingPath } from './recording.ts';
import type { Session } from './session.ts';
import { runMinirt, runNode } from './sides.ts';

/** How long input that a recording does not expect is given to show itself. */
const INPUT_PATIENCE_MS = 50;
const MOST_GRANT_RUNS = 50;

export type Verdict = 'same' | 'different' | 'unstable' | 'recorded' | 'error';

export interface Result {
  script: string;
  verdict: Verdict;
  /** The version of Node on the other side. */
  node?: string;
  fromRecording?: boolean;
  differences: Difference[];
  ignored: string[];
  unstable: string[];
  causes: string[];
  notes: string[];
  /** With `--sandbox`: the further flags that the script asked for, and whether they remove every difference. */
  grants?: string[];
  sameWithGrants?: boolean;
}

class Comparison {
  readonly #session: Session;
  /** Undefined for `-e`. */
  readonly #script: string | undefined;
  readonly #folder: string;
  readonly #notes: string[] = [];
  #cwd: string;

  constructor(session: Session, script: string | undefined) {
    this.#session = session;
    this.#script = script;
    this.#folder = realpathSync(dirname(script ?? '.'));
    this.#cwd = session.options['in-folder'] ? this.#folder : process.cwd();
  }

  async run(): Promise<Omit<Result, 'script'>> {
    const { options, input } = this.#session;
    if (options.record) return this.#record(this.#script as string);
    const recording = await this.#usableRecording();
    if (recording?.directory) this.#cwd = resolve(this.#folder, recording.directory);
    // One after the other, so that the two sides do not fight over a port or a file.
    const expected: [Outcome, ...Outcome[]] = recording
      ? [recording.outcome]
      : await runNode(this.#session, this.#script, this.#cwd);
    const { outcome: actual, refusals } = await runMinirt(this.#session, this.#script, this.#cwd, []);
    input.check();
    if (recording && recording.input !== (await input.digest(0))) {
      throw new CompareError('input arrived, but the recording was made with none');
    }
    if (actual.ending === TIMED_OUT && expected[0].ending === TIMED_OUT) {
      this.#notes.push(`both sides were stopped after ${options.timeout} ms`);
    }
    const { differences, ignored, unstable } = this.#judge(expected, actual);
    return {
      verdict: differences.length > 0 ? 'different' : unstable.length > 0 ? 'unstable' : 'same',
      node: recording?.node ?? this.#session.node.version,
      fromRecording: recording !== undefined,
      differences,
      ignored: [...ignored],
      unstable,
      causes: findCauses(differences, expected[0], actual, refusals),
      notes: this.#notes,
      ...(options.sandbox && (await this.#findGrants(expected, actual, refusals))),
    };
  }

  /** A script mostly stops at its first refusal, so it is run again with each new grant until it asks for no more. */
  async #findGrants(expected: [Outcome, ...Outcome[]], denied: Outcome, firstRefusals: Refusal[]) {
    const refusals = [...firstRefusals];
    let outcome = denied;
    let grants: string[] = [];
    for (let runs = 0; ; runs++) {
      const wanted = flagsGranting(refusals, this.#cwd);
      if (wanted.join('\0') === grants.join('\0')) break;
      grants = wanted;
      if (runs === MOST_GRANT_RUNS) {
        this.#notes.push(`the script was still asking for more after ${runs} runs`);
        break;
      }
      const run = await runMinirt(this.#session, this.#script, this.#cwd, grants);
      outcome = run.outcome;
      refusals.push(...run.refusals);
    }
    grants = await this.#withoutIdleGrants(grants, refusals, outcome);
    const file = this.#session.options.grants;
    if (file) addGrants(file, grantLines(file, grants, this.#cwd));
    return { grants, sameWithGrants: this.#judge(expected, outcome).differences.length === 0 };
  }

  /**
   * A tool looks for its settings in many places, and mostly takes a refusal as it takes a missing file. So the grants
   * for files that are not there are dropped if the script does the same without them: all, or else those elsewhere.
   */
  async #withoutIdleGrants(grants: string[], refusals: Refusal[], outcome: Outcome): Promise<string[]> {
    const written = new Set(refusals.flatMap(({ reason, resource }) => (reason === 'FileSystemWrite' ? resource : [])));
    const isIdle = ({ reason, resource }: Refusal) =>
      reason === 'FileSystemRead' && isAbsolute(resource) && !written.has(resource) && !existsSync(resource);
    const isIdleElsewhere = (refusal: Refusal) => isIdle(refusal) && !refusal.resource.startsWith(this.#cwd + sep);
    let tried = grants;
    for (const isDropped of [isIdle, isIdleElsewhere]) {
      const fewer = flagsGranting(
        refusals.filter((refusal) => !isDropped(refusal)),
        this.#cwd,
      );
      if (fewer.length >= grants.length || fewer.join('\0') === tried.join('\0')) continue;
      tried = fewer;
      const run = await runMinirt(this.#session, this.#script, this.#cwd, fewer);
      if (this.#judge([outcome], run.outcome).differences.length === 0) return fewer;
    }
    return grants;
  }

  #judge(expected: [Outcome, ...Outcome[]], actual: Outcome) {
    const { strict, 'ignore-stderr': ignoresStderr } = this.#session.options;
    return findDifferences(expected, actual, ignoresStderr ? { strict, streams: ['stdout'] } : { strict });
  }

  async #digests(script: string, inputPatienceMs: number): Promise<Pick<Recording, 'script' | 'arguments' | 'input'>> {
    const { options, input } = this.#session;
    return {
      // A checkout may change a script's line endings, and an editor its byte order mark.
      script: digestOf(new TextDecoder().decode(readFileSync(script)).replaceAll('\r\n', '\n')),
      arguments: options.scriptArgs.length > 0 ? digestOf(JSON.stringify(options.scriptArgs)) : undefined,
      input: await input.digest(inputPatienceMs),
    };
  }

  async #record(script: string): Promise<Omit<Result, 'script'>> {
    const outcomes = await runNode(this.#session, this.#script, this.#cwd);
    const [outcome] = outcomes;
    const digests = await this.#digests(script, INPUT_PATIENCE_MS);
    this.#session.input.check();
    const { unstable } = this.#judge(outcomes, outcome);
    if (unstable.length > 0) throw new CompareError(`not recorded: Node's own runs differ in ${unstable.join(', ')}`);
    const wayUp = relative(this.#folder, this.#cwd).replaceAll(sep, '/') || '.';
    const node = this.#session.node.version;
    const recording = { node, ...digests, directory: /^[./]+$/.test(wayUp) ? wayUp : undefined, outcome };
    writeFileSync(recordingPath(script), formatRecording(recording, { folder: this.#folder, cwd: this.#cwd }));
    const notes = outcome.ending === TIMED_OUT ? [`Node was stopped after ${this.#session.options.timeout} ms`] : [];
    return { verdict: 'recorded', node, differences: [], ignored: [], unstable, causes: [], notes };
  }

  async #usableRecording(): Promise<Recording | undefined> {
    const { options } = this.#session;
    const script = this.#script;
    if (script === undefined || options.node !== undefined || options.repeat > 1 || options.runFlags.length > 0)
      return undefined;
    const path = recordingPath(script);
    if (!existsSync(path)) {
      if (options.recorded) throw new CompareError(`there is no ${path}. Make it with --record`);
      return undefined;
    }
    const recording = readRecording(path, this.#folder, this.#cwd);
    const now = await this.#digests(script, recording.input ? options.timeout : INPUT_PATIENCE_MS);
    const changed = (['arguments', 'input', 'script'] as const).find((name) => now[name] !== recording[name]);
    if (changed === undefined) return recording;
    const note =
      changed === 'script' ? 'the script has changed since it was recorded' : `it was recorded with other ${changed}`;
    if (options.recorded && changed !== 'script') throw new CompareError(note);
    this.#notes.push(options.recorded ? note : `${note}, so Node ran it again`);
    return options.recorded ? recording : undefined;
  }
}

function readRecording(path: string, folder: string, cwd: string): Recording {
  try {
    return parseRecording(readFileSync(path), { folder, cwd });
  } catch (error) {
    throw new CompareError(`cannot read ${path}: ${(error as Error).message}`);
  }
}

/** With no script, compares the code of `-e`. */
export async function compareScript(session: Session, script?: string): Promise<Result> {
  const name = script ?? '[eval]';
  try {
    return { script: name, ...(await new Comparison(session, script).run()) };
  } catch (error) {
    if (!(error instanceof CompareError || 'syscall' in Object(error))) throw error;
    const notes = [(error as Error).message];
    return { script: name, verdict: 'error', differences: [], ignored: [], unstable: [], causes: [], notes };
  }
}
