/** Reads `symbols/` and `edits/`, and applies the edits in the order of their file names. */
import { readdirSync } from 'node:fs';
import { nameBinary, type Symbols } from './naming.ts';
import type { Stock } from './stock.ts';
import { WatModule } from './wat.ts';

export interface Edit {
  /** The file's name, without its number. */
  name: string;
  /** A test file, and the title of a test in it that fails without the edit. */
  test: [file: string, title: string];
  apply(module: WatModule): void;
}

export const filesIn = (folder: 'symbols' | 'edits'): URL[] =>
  readdirSync(new URL(folder, import.meta.url))
    .sort()
    .map((file) => new URL(`${folder}/${file}`, import.meta.url));

export const readSymbols = (): Promise<Symbols[]> =>
  Promise.all(filesIn('symbols').map(async ({ href }) => (await import(href)).symbols));

export const readEdits = (): Promise<Edit[]> =>
  Promise.all(
    filesIn('edits').map(async ({ href }) => ({ name: /\d+-([^/]+)\.ts$/.exec(href)?.[1], ...(await import(href)) })),
  );

export async function applyEdits(stock: Stock, edits: Edit[]): Promise<WatModule> {
  const module = new WatModule(stock, nameBinary(stock, await readSymbols()));
  for (const { name, apply } of edits) {
    try {
      apply(module);
    } catch (cause) {
      throw new Error(`The edit ${name} failed: ${(cause as Error).message}`, { cause });
    }
  }
  return module;
}
