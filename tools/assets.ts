import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { deflateSync } from 'node:zlib';
import { Library } from '../runtime/code/library.ts';
import { heapImage } from '../runtime/guest/bootstrap.ts';
import { buildEngine } from './engine/build.ts';
import { js2c } from './js2c/index.ts';
import { checkPlatformTwins } from './package/twins.ts';
import { CACHE, DIST, ROOT } from './paths.ts';
import { buildSqlite } from './sqlite.ts';

const { values } = parseArgs({
  options: { quick: { type: 'boolean' }, named: { type: 'boolean' }, without: { type: 'string', multiple: true } },
});

await checkPlatformTwins();
const wasm = new Uint8Array(await buildEngine(values));
const tables = js2c(wasm, join(ROOT, 'lib'), join(CACHE, 'js2c'));
mkdirSync(DIST, { recursive: true });
writeFileSync(join(DIST, 'engine.wasm'), wasm);
writeFileSync(join(DIST, 'lib.bin'), tables['lib.bin']);
writeFileSync(join(DIST, 'lib-source.bin'), deflateSync(tables['lib-source.bin']));
writeFileSync(join(DIST, 'sqlite.bin'), deflateSync(await buildSqlite()));
writeFileSync(join(DIST, 'image.bin'), heapImage(new WebAssembly.Module(wasm), new Library((name) => tables[name])));
