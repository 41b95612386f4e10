import { ENVIRONMENT_FLAGS, FLAG_GROUPS, FLAGS, type Flag } from './flags.ts';
import { kindOfOtherFlag } from './other-flags.ts';

/** Node's exit code for a bad option. */
export const USAGE_ERROR = 9;

export class UsageError extends Error {}

export interface CommandLine {
  flags: Record<string, string | string[] | boolean>;
  /** The words that `flags` came from. */
  execArgv: string[];
  /** The same, as each flag's name and its one or two words. */
  spellings: [name: string, words: string[]][];
  /** The script, if there is one, and its arguments. */
  operands: string[];
}

const NUMBERS = ['cpu-prof-interval', 'timeout', 'memory', 'test-concurrency'];

/** Flags that cannot be given together. */
const CONFLICTS: Record<string, string[]> = {
  check: ['eval'],
  test: ['check', 'eval', 'interactive', 'watch-path', 'run'],
  watch: ['check', 'eval', 'interactive', 'test-force-exit', 'run'],
};

export function findFlag(spelling: string): [name: string, flag: Flag] | undefined {
  const long = spelling.replaceAll('_', '-');
  return [...FLAGS].find(([name, { short }]) => long === `--${name}` || (short !== undefined && long === `-${short}`));
}

/** Node lets `--no-x` undo `--x`, and the reverse. What is on by default, or decides rights, cannot be undone here. */
function switchUndoneBy(spelling: string): string | undefined {
  const [name, flag] = findFlag(spelling.replace(/^--(no[-_])?/, (_, no) => (no ? '--' : '--no-'))) ?? [];
  const isSwitch =
    spelling.startsWith('--') && flag !== undefined && (flag.value === undefined || flag.isValueOptional);
  return isSwitch && !/^(allow-.*|permission|experimental-strip-types)$/.test(`${name}`) ? name : undefined;
}

function checkValue(name: string, { choices }: Flag, value: string): void {
  if (choices !== undefined && !choices.includes(value)) {
    throw new UsageError(`invalid value for --${name}: it must be one of ${choices.join(', ')}`);
  }
  if (NUMBERS.includes(name) && !(Number(value) > 0)) {
    throw new UsageError(`invalid value for --${name}: it must be a positive number`);
  }
  if (['test-timeout', 'max-old-space-size'].includes(name) && !(Number(value) >= 0))
    throw new UsageError(`invalid value for --${name}: it must be a number`);
}

/** As in Node, options end at the first word that is not one, and all that follows belongs to the script. */
export function parseCommandLine(given: readonly string[], defaults: readonly string[] = []): CommandLine {
  const args = [...defaults, ...given];
  const flags: CommandLine['flags'] = {};
  const isOption = (word: string | undefined) => word !== undefined && word.length > 1 && word.startsWith('-');
  const spellings: CommandLine['spellings'] = [];
  let next = 0;
  while (isOption(args[next]) && args[next] !== '--') {
    const first = next;
    const word = args[next++] as string;
    const spelt = (name: string) => first >= defaults.length && spellings.push([name, args.slice(first, next)]);
    const equals = word.startsWith('--') ? word.indexOf('=') : -1;
    let spelling = equals < 0 ? word : word.slice(0, equals);
    let value = equals < 0 ? undefined : word.slice(equals + 1);
    if (['-p', '--print', '-pe'].includes(spelling)) {
      flags.print = true;
      if (spelling !== '-pe' && value === undefined && (next === args.length || isOption(args[next]))) {
        spelt('print');
        continue;
      }
      spelling = '--eval';
    }
    const [name, flag] = findFlag(spelling) ?? [];
    if (name === undefined || flag === undefined) {
      const undone = switchUndoneBy(spelling);
      if (undone !== undefined) {
        delete flags[undone];
        spelt(undone);
        continue;
      }
      const kind = kindOfOtherFlag(spelling);
      if (kind === 'harmless with a value' && value === undefined) next++;
      if (kind?.startsWith('harmless')) continue;
      throw new UsageError(
        kind === 'lacked' ? `${spelling} is a flag of Node's that minirt lacks` : `bad option: ${word}`,
      );
    }
    if (flag.value === undefined) {
      if (value !== undefined) throw new UsageError(`${spelling} does not take an argument`);
      flags[name] = true;
      spelt(name);
      continue;
    }
    if (flag.isValueOptional) value ??= '*';
    // A backslash lets a value start with a dash.
    else if (value === undefined && !isOption(args[next])) value = args[next++]?.replace(/^\\-/, '-');
    if (value === undefined || (value === '' && equals >= 0)) throw new UsageError(`${word} requires an argument`);
    checkValue(name, flag, value);
    const key = flag.means ?? name;
    spelt(key);
    flags[key] = flag.repeats ? [...((flags[key] as string[] | undefined) ?? []), value] : value;
  }
  // V8 takes 0 to mean its default.
  if (Number(flags.memory) === 0) delete flags.memory;
  const profileFlag = Object.keys(flags).find((name) => name.startsWith('cpu-prof-'));
  if (profileFlag !== undefined && !flags['cpu-prof'])
    throw new UsageError(`--${profileFlag} must be used with --cpu-prof`);
  if (flags['watch-path']) flags.watch = true;
  for (const name in CONFLICTS) {
    const other = name in flags && CONFLICTS[name]?.find((each) => each in flags);
    if (other) throw new UsageError(`either --${name} or --${other} can be used, not both`);
  }
  if (flags['experimental-transform-types']) flags['enable-source-maps'] = true;
  if (Object.keys(flags).some((name) => name === 'grants' || name.startsWith('allow-'))) flags.permission = true;
  return {
    flags,
    execArgv: args.slice(defaults.length, next),
    spellings,
    operands: args.slice(args[next] === '--' ? next + 1 : next),
  };
}

/** Leaves out each family of flags: `test` is `--test` and all that start with `--test-`. */
export const withoutFlags = (execArgv: readonly string[], families: readonly string[]): string[] =>
  parseCommandLine(execArgv).spellings.flatMap(([name, words]) =>
    families.some((family) => `${name}-`.startsWith(`${family}-`)) ? [] : words,
  );

/** Node looks for these among all of its arguments up to a `--`, and runs the code that the file names. */
const HOST_OPTION = /^--(env-file(-if-exists)?|experimental-(default-)?config-file)(?==|$)/;

/**
 * By now Node may have obeyed such a word, with all of the user's rights. Refusing it keeps it out of commands that
 * are meant to be safe. `isShielded` says that a `--` came first, as it does when the system starts the command.
 */
export function refuseHostOptions(
  { flags, execArgv, operands }: CommandLine,
  args: string[],
  isShielded: boolean,
): void {
  if (!flags.permission) return;
  const [own] = execArgv.flatMap((word) => HOST_OPTION.exec(word)?.[0] ?? []);
  if (own !== undefined) {
    const instead = own.replace('env-file', 'load-env');
    throw new UsageError(`Node itself can act on ${own}, in spite of --permission: use ${instead}`);
  }
  const exposed = isShielded ? [] : args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const [passed] = exposed.flatMap((word) => HOST_OPTION.exec(word)?.[0] ?? []);
  if (passed !== undefined)
    throw new UsageError(`Node itself can act on ${passed}, in spite of --permission: put -- before ${operands[0]}`);
}

/** Sorts the words of `NODE_OPTIONS`, in which double quotes keep spaces. The host's stay as they were written. */
function sortOptions(options: string): { guest: string[]; host: string[] } {
  const written = options.match(/(?:"(?:\\.|[^"\\])*"|[^ "])+/g) ?? [];
  const sorted = { guest: [] as string[], host: [] as string[] };
  let isValue = false;
  for (const each of written) {
    const word = each.replace(/\\(["\\])|"/g, '$1');
    const spelling = word.replace(/=.*/s, '');
    const [name = switchUndoneBy(spelling) ?? '', flag] = findFlag(spelling) ?? [];
    const isForGuest: boolean = isValue || ENVIRONMENT_FLAGS.includes(name);
    if (isForGuest) sorted.guest.push(word);
    else sorted.host.push(each);
    isValue = isForGuest && !isValue && flag?.value !== undefined && spelling === word;
  }
  return sorted;
}

/** The words of `NODE_OPTIONS` that are for the guest. */
export const environmentWords = (options = ''): string[] => sortOptions(options).guest;

/** Holds all of `NODE_OPTIONS` while Node starts. */
export const OPTIONS_VARIABLE = 'MINIRT_NODE_OPTIONS';

/** What to add to the environment of a new minirt, so that its host neither runs the guest's preloads nor refuses its flags. */
export const optionsPastHost = (options: string | undefined): Record<string, string> =>
  options ? { NODE_OPTIONS: sortOptions(options).host.join(' '), [OPTIONS_VARIABLE]: options } : {};

function helpLine([name, { short, value, isValueOptional, help }]: [string, Flag]): string {
  const argument = value === undefined ? '' : isValueOptional ? `[=${value}]` : `=${value}`;
  return `  ${`${short === undefined ? '' : `-${short}, `}--${name}${argument}  `.padEnd(31)}${help}\n`;
}

export function helpText(): string {
  const groups = Object.entries(FLAG_GROUPS).map(
    ([title, flags]) => `\n${title}:\n${Object.entries(flags).map(helpLine).join('')}`,
  );
  return `Usage: minirt [options] [script.js | -e code | -] [arguments]
       minirt compare [options] scripts   (see minirt compare --help)

Runs a script as Node does. With no script it runs standard input, or on a terminal the REPL.
${groups.join('')}`;
}
