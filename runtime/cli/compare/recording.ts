/** The stored form of what Node did with a script. `docs/cli.md` describes it, and every version must go on opening. */
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import { escapeBytes, unescapeBytes } from './escapes.ts';
import { type Bytes, bytesOf, CompareError, linesOf, type Outcome, STREAMS } from './outcome.ts';
import { factHider, placeholderValue, type Site } from './placeholders.ts';

const VERSION = '1';
/** Stands for the recorded Node's path, which means nothing on the machine that reads the recording. */
const EXECUTABLE = '<node>';
const NO_LINE_FEED = '\\c';

export interface Recording {
  node: string;
  /** Digests of the script, and of its arguments and standard input if it had any. */
  script: string;
  arguments?: string | undefined;
  input?: string | undefined;
  /** Where the script ran, from its own folder, if that was the folder or one above it. */
  directory?: string | undefined;
  outcome: Outcome;
}

const DIGEST = /^[\da-f]{16}$/;
const FIELDS = {
  node: /^v\d\S*$/,
  script: DIGEST,
  arguments: DIGEST,
  input: DIGEST,
  directory: /^(\.|\.\.(\/\.\.)*)$/,
  pids: /^\d+ \d+$/,
  exit: /^(\d+|SIG[A-Z\d]+|timeout)$/,
};
type Fields = { [Name in keyof typeof FIELDS]?: string | undefined };

export const recordingPath = (script: string): string => `${script}.node.txt`;

export const digestOf = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('hex').slice(0, 16);

export function formatRecording({ outcome, ...about }: Recording, site: Omit<Site, 'executable'>): string {
  const encode = factHider({ ...site, executable: outcome.executable }, escapeBytes, (name) => `\\{${name}}`);
  const formatLine = (line: Bytes) => {
    const text = line.endsWith('\n') ? encode(line.slice(0, -1)) : encode(line) + NO_LINE_FEED;
    return text === '' ? '|' : `| ${text.replace(/ $/, '\\x20')}`;
  };
  const showsPids = new RegExp(`(?<!\\d)(${outcome.pids.join('|')})(?!\\d)`).test(
    `${outcome.stdout} ${outcome.stderr}`,
  );
  const fields: Fields = { ...about, pids: (showsPids && outcome.pids.join(' ')) || undefined, exit: outcome.ending };
  const names = (Object.keys(FIELDS) as (keyof Fields)[]).filter((name) => fields[name] !== undefined);
  return [
    `minirt recording ${VERSION}`,
    ...names.map((name) => `${name}: ${fields[name]}`),
    ...STREAMS.flatMap((stream) => [`${stream}:`, ...linesOf(outcome[stream]).map(formatLine)]),
    'end\n',
  ].join('\n');
}

class RecordingReader {
  readonly #lines: string[];
  #index = 0;

  constructor(text: string) {
    this.#lines = text.trimEnd().split(/\r?\n/);
  }

  get #line(): string {
    return this.#lines[this.#index]?.trimEnd() ?? this.#fail('the file stops before its "end" line');
  }

  #fail(fault: string): never {
    throw new CompareError(`it is damaged at line ${this.#index + 1}: ${fault}. Record it again with --record`);
  }

  #expect(line: string): void {
    if (this.#line !== line) this.#fail(`expected "${line}"`);
    this.#index++;
  }

  version(): void {
    const [, version] = /^minirt recording (\d+)$/.exec(this.#line) ?? this.#fail('expected "minirt recording 1"');
    if (version !== VERSION) {
      throw new CompareError(`it has format version ${version}, and this minirt reads ${VERSION}. Upgrade minirt`);
    }
    this.#index++;
  }

  fields(): Fields & Record<'node' | 'script' | 'exit', string> {
    const fields: Fields = {};
    for (; this.#line !== 'stdout:'; this.#index++) {
      const [, key = '', value = ''] = /^(\w+): (.*)$/.exec(this.#line) ?? [];
      if (!Object.hasOwn(FIELDS, key)) this.#fail('expected a field or "stdout:"');
      const name = key as keyof Fields;
      if (name in fields) this.#fail(`"${name}" is given twice`);
      if (!FIELDS[name].test(value)) this.#fail(`"${name}" has an invalid value`);
      fields[name] = value;
    }
    const required = (name: keyof Fields) => fields[name] ?? this.#fail(`"${name}" is missing`);
    return { ...fields, node: required('node'), script: required('script'), exit: required('exit') };
  }

  output(stream: string, site: Site): Bytes {
    this.#expect(`${stream}:`);
    let bytes = '';
    for (; /^\|( |$)/.test(this.#line); this.#index++) {
      let lineFeed = '\n';
      bytes += unescapeBytes(this.#line.slice(2), (sequence, isLast) => {
        if (sequence === NO_LINE_FEED && isLast) {
          lineFeed = '';
          return '';
        }
        return bytesOf(placeholderValue(sequence.slice(2, -1), site) ?? this.#fail(`unknown escape ${sequence}`));
      });
      bytes += lineFeed;
    }
    return bytes;
  }

  end(): void {
    this.#expect('end');
    if (this.#index < this.#lines.length) this.#fail('there is text after "end"');
  }
}

/** Placeholders become this machine's facts, so the outcome is what the recorded Node would have done here. */
export function parseRecording(file: Uint8Array, { folder, cwd }: Omit<Site, 'executable'>): Recording {
  const text = new TextDecoder().decode(file);
  if (text.includes('\ufffd')) throw new CompareError('it is damaged: it is not UTF-8. Record it again with --record');
  const reader = new RecordingReader(text);
  reader.version();
  const { exit, pids, ...about } = reader.fields();
  const site = { folder, cwd: about.directory ? resolve(folder, about.directory) : cwd, executable: EXECUTABLE };
  const [stdout, stderr] = [reader.output('stdout', site), reader.output('stderr', site)];
  reader.end();
  return { ...about, outcome: { stdout, stderr, ending: exit, pids: pids?.split(' ') ?? [], executable: EXECUTABLE } };
}
