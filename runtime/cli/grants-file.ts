/** A file of `--allow` flags, one to a line. Its paths start from its own folder, so it can be kept with a project. */
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path';
import { type CommandLine, parseCommandLine, UsageError } from '../process/arguments.ts';

const PATH_GRANT = /^(--allow-fs-\w+=)(?!\*$)(.+)$/;

function readGrants(file: string): string[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split(/\r\n?|\n/);
  return lines.flatMap((line, index) => {
    const flag = line.trim();
    if (flag === '' || flag.startsWith('#')) return [];
    if (!flag.startsWith('--allow-')) throw new Error(`line ${index + 1} is not an --allow flag: ${flag}`);
    return flag.replace(PATH_GRANT, (_, name, path) => name + resolve(dirname(file), path));
  });
}

/** Kept apart from the parser of flags, which a guest reaches through a Worker's `execArgv`. */
export function addGrantFiles({ flags }: CommandLine): CommandLine['flags'] {
  for (const file of (flags.grants ?? []) as string[]) {
    try {
      for (const [name, value] of Object.entries(parseCommandLine(readGrants(file)).flags)) {
        flags[name] = Array.isArray(value) ? [...((flags[name] ?? []) as string[]), ...value] : value;
      }
    } catch (error) {
      throw new UsageError(`--grants=${file}: ${(error as Error).message}`);
    }
  }
  return flags;
}

/** `flags` have paths that start from `cwd`. Relative ones get forward slashes, which every system reads. */
export function grantLines(file: string, flags: string[], cwd: string): string[] {
  return flags.map((flag) =>
    flag.replace(PATH_GRANT, (_, name, path) => {
      const near = relative(dirname(file), resolve(cwd, path)) || '.';
      return name + (isAbsolute(path) && near.startsWith('..') ? path : near.replaceAll(sep, '/'));
    }),
  );
}

/** What a script asked for is its own text, so a name that would read back as something else is left out. */
export function addGrants(file: string, lines: string[]): void {
  const safe = lines.filter((line) => !/[\r\n]|\s$/.test(line));
  const kept = readFileSync(file, { encoding: 'utf8', flag: 'a+' });
  const added = safe.filter((line) => !kept.split(/\r?\n/).includes(line)).map((line) => `${line}\n`);
  writeFileSync(file, kept + (/(^|\n)$/.test(kept) ? '' : '\n') + added.join(''));
}
