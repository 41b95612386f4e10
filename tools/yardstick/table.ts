import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../paths.ts';

export interface Outcome {
  group: string;
  path: string;
  passed: boolean;
}

const SYSTEM_GROUPS = ['async', 'child_process', 'crypto', 'http', 'net', 'sqlite', 'vm', 'worker'];

function row(name: string, outcomes: Outcome[], digits = 1): string {
  const passed = outcomes.filter((outcome) => outcome.passed).length;
  const share = Math.floor((100 * 10 ** digits * passed) / outcomes.length) / 10 ** digits;
  return `| ${name} | ${passed} | ${outcomes.length} | ${share.toFixed(digits)}% |`;
}

/** A Markdown table of the groups, with a total for the core groups and one for the system groups. */
export function summarise(outcomes: Outcome[]): string {
  const rows = ['| Group | Pass | Of | Share |', '| --- | ---: | ---: | ---: |'];
  for (const [name, isSystem] of [
    ['Core', false],
    ['System', true],
  ] as const) {
    const part = outcomes.filter(({ group }) => SYSTEM_GROUPS.includes(group) === isSystem);
    const groups = [...new Set(part.map(({ group }) => group))].sort();
    for (const group of groups)
      rows.push(
        row(
          group,
          part.filter((outcome) => outcome.group === group),
        ),
      );
    if (groups.length > 1) rows.push(row(`**${name}**`, part));
  }
  return rows.join('\n');
}

/** The same for test262, by its top folders. */
export function summariseFolders(outcomes: Outcome[]): string {
  const folders = [...new Set(outcomes.map(({ group }) => group))];
  const within = (folder: string) => outcomes.filter(({ group }) => group === folder);
  const rows = [...folders.map((folder) => row(folder, within(folder), 2)), row('**All**', outcomes, 2)];
  return ['| Folder | Pass | Of | Share |', '| --- | ---: | ---: | ---: |', ...rows].join('\n');
}

/** Replaces the table of the docs that has the same first heading. */
export function writeTable(table: string): void {
  const page = join(ROOT, 'docs/compatibility.md');
  const old = new RegExp(`^\\| ${table.split(' ')[1]} +\\|.*(\\n\\|.*)*`, 'm');
  writeFileSync(page, readFileSync(page, 'utf8').replace(old, table));
}
