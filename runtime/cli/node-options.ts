/** Finds the `NODE_OPTIONS` of a run. */
import { readFileSync, statSync } from 'node:fs';
import { builtin } from '#platform/builtin';
import { OPTIONS_VARIABLE, parseCommandLine } from '../process/arguments.ts';

function optionsIn(file: string): string[] {
  let text: string;
  try {
    // A pipe can be read only once.
    if (!statSync(file).isFile()) return [];
    text = new TextDecoder().decode(readFileSync(file));
  } catch {
    // The guest reads it next, and says what is wrong.
    return [];
  }
  return text.includes('NODE_OPTIONS') ? [builtin('util').parseEnv(text).NODE_OPTIONS ?? []].flat() : [];
}

/** The environment's, or else the last that an env file sets. Under `--permission` a file only sets variables. */
export function nodeOptions(args: string[]): string | undefined {
  const { env } = process;
  if (env[OPTIONS_VARIABLE] !== undefined) env.NODE_OPTIONS = env[OPTIONS_VARIABLE];
  delete env[OPTIONS_VARIABLE];
  if (env.NODE_OPTIONS !== undefined || !args.some((word) => /^--(env.file|load.env)/.test(word)))
    return env.NODE_OPTIONS;
  const { flags } = parseCommandLine(args);
  const files = [flags['env-file'] ?? [], flags['env-file-if-exists'] ?? []].flat() as string[];
  return flags.permission ? undefined : files.flatMap(optionsIn).at(-1);
}
