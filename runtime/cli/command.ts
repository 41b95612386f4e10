/** What the main thread does with a command line, whichever thread then runs the guest. */
import { writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { readAsset } from '#platform/assets';
import { SERIALIZATION_VARIABLE } from '#platform/channel';
import { hasHostFlags } from '#platform/host-flags';
import manifest from '../../package.json' with { type: 'json' };
import {
  type CommandLine,
  environmentWords,
  helpText,
  parseCommandLine,
  refuseHostOptions,
  USAGE_ERROR,
  UsageError,
} from '../process/arguments.ts';
import { addGrantFiles } from './grants-file.ts';
import { nodeOptions } from './node-options.ts';
import { compileEngine } from './tiering.ts';

const INTERNAL_ERROR = 70;
/** What a shell can run. Windows has no shebang. */
const EXECUTABLE = process.platform === 'win32' ? 'cli.cmd' : 'cli.cjs';

export interface Job extends CommandLine {
  execPath: string;
}

export const loadEngine = (): WebAssembly.Module => compileEngine(readAsset('engine.wasm'));

/** What the process that started this one asked for by other means than arguments. */
function flagsFromParent(): CommandLine['flags'] {
  const flags: CommandLine['flags'] = {};
  if (process.connected) flags.channel = process.env[SERIALIZATION_VARIABLE] ?? 'json';
  delete process.env[SERIALIZATION_VARIABLE];
  if (process.env.NODE_V8_COVERAGE) flags.coverage = resolve(process.env.NODE_V8_COVERAGE);
  if (!/(^|[/\\])node(js|\.exe)?$/.test(process.argv0)) flags.argv0 = process.argv0;
  return flags;
}

/** The watcher runs none of the user's code. All the other flags are for the processes that it starts. */
function watcherFlags({ flags, operands }: CommandLine): CommandLine['flags'] {
  if (operands.length === 0) throw new UsageError('--watch requires specifying a file');
  return {
    ...Object.fromEntries(Object.entries(flags).filter(([name]) => name.startsWith('watch'))),
    'watched-files': [flags['env-file'] ?? [], flags['env-file-if-exists'] ?? []].flat() as string[],
    'watches-guarded': flags.permission === true,
  };
}

export function reportOwnFault(error: unknown): void {
  writeSync(2, `minirt: ${(error as Error).stack}\n`);
  process.exit(INTERNAL_ERROR);
}

/** Calls `run` unless the command needs no guest. */
export function obey(args: string[], run: (job: Job) => void): void {
  let commandLine: CommandLine;
  try {
    commandLine = parseCommandLine(args, environmentWords(nodeOptions(args)));
    refuseHostOptions(commandLine, args, hasHostFlags());
    addGrantFiles(commandLine);
    if (commandLine.flags.watch && !commandLine.flags.test) commandLine.flags = watcherFlags(commandLine);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    writeSync(2, `minirt: ${error.message}\n`);
    process.exitCode = USAGE_ERROR;
    return;
  }
  const { flags } = commandLine;
  if (args[0] === 'compare') require('./compare.cjs');
  else if (flags.help) writeSync(1, helpText());
  else if (flags.version) writeSync(1, `v${manifest.version}\n`);
  else run({ ...commandLine, flags: { ...flags, ...flagsFromParent() }, execPath: join(__dirname, EXECUTABLE) });
}
