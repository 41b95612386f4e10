/** The list of the tests that Node 24 fails. A line is a feature, or the start of paths of which it passes none. */
import { readFileSync, writeFileSync } from 'node:fs';
import type { Test } from './suite.ts';

const LIST = new URL('node-fails.txt', import.meta.url);
const FEATURE = 'feature ';

type Outcome = Pick<Test, 'path' | 'features'> & { passed: boolean };

/** Each start of a path that ends with a folder or a word, and the whole path. */
const startsOf = (path: string): string[] => [
  ...Array.from(path.matchAll(/[/-]/g), ({ index }) => path.slice(0, index + 1)),
  path,
];

export function writeExclusions(outcomes: Outcome[]): void {
  const passes = outcomes.filter(({ passed }) => passed);
  const present = new Set(passes.flatMap(({ features }) => features));
  const usedStarts = new Set(passes.flatMap(({ path }) => startsOf(path)));
  const lines = new Set<string>();
  for (const { path, features } of outcomes.filter(({ passed }) => !passed)) {
    const missing = features.find((feature) => !present.has(feature));
    lines.add(missing ? FEATURE + missing : (startsOf(path).find((start) => !usedStarts.has(start)) as string));
  }
  writeFileSync(LIST, `${[...lines].sort().join('\n')}\n`);
}

export function readExclusions(): { hasPath(path: string): boolean; hasFeature(feature: string): boolean } {
  const lines = new Set(readFileSync(LIST, 'utf8').split('\n'));
  return {
    hasPath: (path) => startsOf(path).some((start) => lines.has(start)),
    hasFeature: (feature) => lines.has(FEATURE + feature),
  };
}
