import { readFileSync, writeFileSync } from 'node:fs';
import type { Outcome } from './table.ts';

/** A suite's list of the tests that minirt fails. A run that differs from it in either direction fails. */
export class KnownFailures {
  readonly #file: URL;
  readonly #paths: Set<string>;

  constructor(name: string) {
    this.#file = new URL(name, import.meta.url);
    this.#paths = new Set(readFileSync(this.#file, 'utf8').split('\n').filter(Boolean));
  }

  has(path: string): boolean {
    return this.#paths.has(path);
  }

  agreeWith(outcomes: Outcome[]): boolean {
    return outcomes.every(({ path, passed }) => passed !== this.has(path));
  }

  update(outcomes: Outcome[]): void {
    for (const { path, passed } of outcomes) this.#paths[passed ? 'delete' : 'add'](path);
    writeFileSync(
      this.#file,
      [...this.#paths]
        .sort()
        .map((path) => `${path}\n`)
        .join(''),
    );
  }
}
