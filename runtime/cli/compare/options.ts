import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { findFlag, parseCommandLine } from '../../process/arguments.ts';
import { addGrantFiles } from '../grants-file.ts';
import { grantsFor } from '../permissions.ts';
import { CompareError } from './outcome.ts';

export const HELP = `Usage: minirt compare [options] <script | folder | glob>... [-- arguments]
       minirt compare [options] -e code [-- arguments]

Runs each script under minirt and under Node, and compares stdout, stderr, exit code and signal.
The script really runs on both sides, with your rights: whatever it writes, sends or deletes, it
does more than once. Arguments after -- and piped input go to both sides.

  -e, --eval=code     compare this code
  --node=path         the Node to run, in place of recordings and of the one that runs minirt
  --record            save Node's results beside each script, as SCRIPT.node.txt, for later comparisons
  --recorded          use only recordings, and never start Node's side
  --sandbox           run minirt's side with everything denied, then again with each grant that the
                      script asks for, and print those grants
  --allow-...         minirt's --allow flags, to start --sandbox from; each implies it
  --grants=file       start --sandbox from the flags in this file, and add to it those that it finds
  -r, --import, ...   any other flag that both runtimes have goes to both
  --in-folder         run each script in its own folder, not the current one
  --strict            ignore nothing, not even process ids and internal stack frames
  --ignore-stderr     compare only stdout, exit code and signal
  --repeat=n          run Node n times, and report what varies as unstable
  --jobs=n            compare this many scripts at once (default: one for each processor)
  --timeout=ms        stop a run after this long (default: 30000)
  --no-snapshot       boot minirt's side from scratch
  --jit-stress=mode   run minirt's side with this flag, to test its compiler
  --json              print the results as JSON
  -h, --help          print this text

Exit code: 0 if all are the same, 1 if any differs, 2 if any could not be run.
`;

const SWITCH = { type: 'boolean', default: false } as const;
const OPTIONS = {
  eval: { type: 'string', short: 'e' },
  node: { type: 'string' },
  grants: { type: 'string' },
  record: SWITCH,
  recorded: SWITCH,
  sandbox: SWITCH,
  'in-folder': SWITCH,
  strict: SWITCH,
  'ignore-stderr': SWITCH,
  repeat: { type: 'string', default: '1' },
  jobs: { type: 'string', default: `${availableParallelism()}` },
  timeout: { type: 'string', default: '30000' },
  'no-snapshot': SWITCH,
  'jit-stress': { type: 'string' },
  json: SWITCH,
  help: { ...SWITCH, short: 'h' },
} as const;

const CONFLICTS = [
  ['record', 'eval'],
  ['record', 'sandbox'],
  ['recorded', 'eval'],
  ['recorded', 'record'],
  ['recorded', 'node'],
] as const;

function countOf(name: string, value: string): number {
  if (/^[1-9]\d{0,8}$/.test(value)) return Number(value);
  throw new CompareError(`--${name} must be a whole number from 1 to 999999999, not '${value}'`);
}

const isGrant = (word: string): boolean => word.startsWith('--allow-');

function checkGrant(word: string): void {
  try {
    grantsFor(addGrantFiles(parseCommandLine([word])));
  } catch (error) {
    throw new CompareError((error as Error).message.replace('an argument', 'a value after an = sign'));
  }
}

function parseKnown(args: string[]) {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new CompareError(`${(error as Error).message.split(/\. To specify/)[0]}. See minirt compare --help`);
  }
}

/** minirt's own, and those that say what to run. */
const NOT_SHARED =
  /^(allow-.*|check|interactive|jit-stress|load-env.*|memory|permission|print|trace-(boot|loop)|version)$/;

/** Takes the flags of a run, with their values, out of `words`. */
function takeRunFlags(words: string[]): string[] {
  const taken: string[] = [];
  for (let at = 0; at < words.length; ) {
    const word = words[at] as string;
    const [name = '', flag] = findFlag(word.replace(/=.*/s, '')) ?? [];
    const count = flag?.value === undefined || flag.isValueOptional || word.includes('=') ? 1 : 2;
    if (flag === undefined || name in OPTIONS || NOT_SHARED.test(name)) at += count;
    else taken.push(...words.splice(at, count));
  }
  return taken;
}

export function parseOptions(words: string[]) {
  const end = words.includes('--') ? words.indexOf('--') : words.length;
  const own = words.slice(0, end);
  const runFlags = takeRunFlags(own);
  const grants = own.filter(isGrant);
  const { values, positionals } = parseKnown(own.filter((word) => !isGrant(word)));
  const grantsFile = values.grants && resolve(values.grants);
  if (grantsFile && existsSync(grantsFile)) grants.push(`--grants=${grantsFile}`);
  for (const grant of grants) checkGrant(grant);
  values.sandbox ||= grants.length > 0 || grantsFile !== undefined;
  if (runFlags.length > 0 && (values.record || values.recorded)) {
    throw new CompareError(`a recording cannot be made or used with ${runFlags[0]}`);
  }
  for (const [one, other] of CONFLICTS) {
    if (values[one] && values[other]) throw new CompareError(`--${one} cannot be used with --${other}`);
  }
  if (values.recorded && values.repeat !== '1') throw new CompareError('--recorded cannot be used with --repeat');
  if (!values.help && (values.eval === undefined) === (positionals.length === 0)) {
    throw new CompareError('give either scripts or -e code. See minirt compare --help');
  }
  return {
    ...values,
    repeat: countOf('repeat', values.repeat),
    jobs: countOf('jobs', values.jobs),
    timeout: countOf('timeout', values.timeout),
    minirtFlags: [
      ...(values['no-snapshot'] ? ['--no-snapshot'] : []),
      ...(values['jit-stress'] ? [`--jit-stress=${values['jit-stress']}`] : []),
      ...(values.sandbox ? ['--permission'] : []),
      ...grants,
    ],
    grants: grantsFile,
    runFlags,
    operands: positionals,
    scriptArgs: words.slice(end + 1),
  };
}

export type Options = ReturnType<typeof parseOptions>;
