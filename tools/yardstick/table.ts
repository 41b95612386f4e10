import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../paths.ts';

export interface Outcome {
  group: string;
  path: string;
  passed: boolean;
}

const SYSTEM_GROUPS = ['async', 'child_process', 'crypto', 'http', 'net', 'vm'];

function row(name: string, outcomes: Outcome[]): string {
  const passed = outcomes.filter((outcome) => outcome.passed).length;
  return `| ${name} | ${passed} | ${outcomes.length} | ${(Math.floor((1000 * passed) / outcomes.length) / 10).toFixed(1)}% |`;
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

export function writeTable(outcomes: Outcome[]): void {
  const page = join(ROOT, 'docs/compatibility.md');
  writeFileSync(page, readFileSync(page, 'utf8').replace(/^\| Group \|.*(\n\|.*)*/m, summarise(outcomes)));
}
