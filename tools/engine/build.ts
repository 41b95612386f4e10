import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { CACHE, ROOT } from '../paths.ts';
import { EDITS } from './edits.ts';
import { INPUT_SHA256 } from './functions.ts';
import { WatModule } from './wat.ts';

const sha256 = (...parts: (Uint8Array | string)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

export async function deriveEngine(stock: Uint8Array): Promise<Uint8Array> {
  if (sha256(stock) !== INPUT_SHA256) {
    throw new Error('The quickjs-emscripten binary is not the one that tools/engine describes. Pin version 0.32.0.');
  }
  const { default: binaryen } = await import('binaryen');
  const { Features } = binaryen;
  const text = new WatModule(binaryen.readBinary(stock).emitText());
  for (const edit of EDITS) edit(text);
  const module = binaryen.parseText(text.toString());
  module.setFeatures(
    Features.BulkMemory | Features.BulkMemoryOpt | Features.NontrappingFPToInt | Features.SignExt | Features.TailCall,
  );
  if (!module.validate()) throw new Error('The edited engine does not validate');
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(0);
  binaryen.setFlexibleInlineMaxSize(60);
  binaryen.setAlwaysInlineMaxSize(30);
  for (const name of text.outOfLine) {
    binaryen.setPassArgument('no-inline', name.slice(1));
    module.runPasses(['no-inline']);
  }
  module.optimize();
  return module.emitBinary();
}

/** The derived engine. Optimising takes most of a minute, so the result is cached by everything that shapes it. */
export async function buildEngine(): Promise<Uint8Array> {
  const fromWrapper = createRequire(createRequire(import.meta.url).resolve('quickjs-emscripten'));
  const stock = readFileSync(fromWrapper.resolve('@jitl/quickjs-wasmfile-release-sync/wasm'));
  const recipe = readdirSync(join(ROOT, 'tools/engine')).map((name) => `tools/engine/${name}`);
  const inputs = [...recipe, 'runtime/engine/layout.ts', 'node_modules/binaryen/package.json'];
  const cached = join(CACHE, `engine-${sha256(stock, ...inputs.map((path) => readFileSync(join(ROOT, path))))}.wasm`);
  if (!existsSync(cached)) {
    console.error('Deriving the engine (once; about a minute)');
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${cached}.${process.pid}`, await deriveEngine(stock));
    renameSync(`${cached}.${process.pid}`, cached);
  }
  return readFileSync(cached);
}
