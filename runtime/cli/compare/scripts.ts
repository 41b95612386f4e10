/** Turns the files, folders and globs of a command line into a list of scripts. */
import { readdirSync, statSync } from 'node:fs';
import { join, normalize, sep } from 'node:path';
import { Minimatch } from 'minimatch';
import { CompareError } from './outcome.ts';

const SCRIPT = /(?<!\.d)\.[cm]?[jt]s$/;
const NOT_SEARCHED = /^(\.|node_modules$|fixtures$)/;

const statOf = (path: string) => statSync(path, { throwIfNoEntry: false });

function scriptsUnder(folder: string, mayHoldMatch: (folder: string) => boolean = () => true): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (NOT_SEARCHED.test(entry.name)) return [];
    if (entry.isDirectory()) return mayHoldMatch(path) ? scriptsUnder(path, mayHoldMatch) : [];
    return SCRIPT.test(entry.name) ? [path] : [];
  });
}

function scriptsMatching(pattern: string): string[] {
  const parts = normalize(pattern).split(sep);
  const firstMagic = parts.findIndex((part) => /[*?[{(]/.test(part));
  if (firstMagic < 0) throw new CompareError(`no such file or folder: ${pattern}`);
  const base = [...parts.slice(0, firstMagic), '.'].join(sep);
  const glob = new Minimatch(parts.join('/'));
  if (!statOf(base)?.isDirectory()) return [];
  return scriptsUnder(base, (folder) => glob.match(folder, true)).filter((path) => glob.match(path));
}

export function findScripts(operands: string[]): string[] {
  const scripts = operands.flatMap((operand) => {
    const stats = statOf(operand);
    // A shell's `tests/*` names the recordings too.
    if (stats?.isFile()) return operand.endsWith('.node.txt') ? [] : [normalize(operand)];
    const found = stats === undefined ? scriptsMatching(operand) : scriptsUnder(operand);
    if (stats === undefined && found.length === 0) throw new CompareError(`no scripts match ${operand}`);
    return found;
  });
  if (scripts.length === 0) throw new CompareError(`no scripts in ${operands.join(', ')}`);
  return [...new Set(scripts)];
}
