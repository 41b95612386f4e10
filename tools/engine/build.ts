import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE, ROOT } from '../paths.ts';
import { applyEdits, filesIn, readEdits } from './series.ts';
import { Stock, stockBytes } from './stock.ts';

export interface EngineOptions {
  /** Leaves out the optimiser, and keeps the names. */
  quick?: boolean;
  /** Keeps the names of functions, for a profiler. */
  named?: boolean;
  /** Edits to leave out. */
  without?: string[];
}

async function cached(inputs: (Uint8Array | string)[], make: () => Promise<Uint8Array>): Promise<Uint8Array> {
  const key = inputs.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');
  const path = join(CACHE, `engine-${key}.wasm`);
  if (!existsSync(path)) {
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${path}.${process.pid}`, await make());
    renameSync(`${path}.${process.pid}`, path);
  }
  return readFileSync(path);
}

const optimiser = (): Buffer[] =>
  [new URL(import.meta.url), join(ROOT, 'node_modules/binaryen/package.json')].map((path) => readFileSync(path));

async function deriveEngine({ quick = false, named = false, without = [] }: EngineOptions): Promise<Uint8Array> {
  const edits = await readEdits();
  const unknown = without.find((name) => !edits.some((edit) => edit.name === name));
  if (unknown !== undefined) throw new Error(`There is no edit ${unknown}`);
  const wanted = edits.filter(({ name }) => !without.includes(name));
  const text = await applyEdits(await Stock.read(stockBytes()), wanted);
  const { default: binaryen } = await import('binaryen');
  const { Features } = binaryen;
  const module = binaryen.parseText(text.toString());
  module.setFeatures(
    Features.BulkMemory |
      Features.BulkMemoryOpt |
      Features.NontrappingFPToInt |
      Features.SignExt |
      Features.TailCall |
      Features.MutableGlobals,
  );
  if (!module.validate()) throw new Error('The edited engine does not validate');
  binaryen.setDebugInfo(quick || named);
  if (quick) return module.emitBinary();
  return cached([module.emitBinary(), text.outOfLine.join(), ...optimiser()], async () => {
    console.error('Optimising the engine (once; about a minute)');
    binaryen.setOptimizeLevel(3);
    binaryen.setShrinkLevel(0);
    binaryen.setFlexibleInlineMaxSize(60);
    binaryen.setAlwaysInlineMaxSize(30);
    for (const name of text.outOfLine) {
      binaryen.setPassArgument('no-inline', name);
      module.runPasses(['no-inline']);
    }
    module.optimize();
    return module.emitBinary();
  });
}

/** The text of these files and of all that they import from the project. */
function withImports(files: URL[]): string[] {
  const sources = new Map(files.map(({ href }) => [href, '']));
  for (const href of sources.keys()) {
    const source = readFileSync(new URL(href), 'utf8');
    sources.set(href, `${href.split('/').at(-1)}\n${source}`);
    for (const [, path = ''] of source.matchAll(/ from '(\.[^']+)'/g)) {
      const imported = new URL(path, href).href;
      if (!sources.has(imported)) sources.set(imported, '');
    }
  }
  return [...sources.values()];
}

/** The derived engine. It is cached by all that shapes it, and the optimiser's work again by the edited binary. */
export function buildEngine(options: EngineOptions = {}): Promise<Uint8Array> {
  const recipe = withImports([new URL(import.meta.url), ...filesIn('symbols'), ...filesIn('edits')]);
  return cached([stockBytes(), JSON.stringify(options), ...recipe, ...optimiser()], () => deriveEngine(options));
}
