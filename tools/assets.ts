import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildEngine } from './engine/build.ts';
import { buildImage } from './image.ts';
import { js2c } from './js2c/index.ts';
import { CACHE, DIST, ROOT } from './paths.ts';

const wasm = new Uint8Array(await buildEngine());
const tables = js2c(wasm, join(ROOT, 'lib'), join(CACHE, 'js2c'));
mkdirSync(DIST, { recursive: true });
writeFileSync(join(DIST, 'engine.wasm'), wasm);
writeFileSync(join(DIST, 'lib.bin'), tables['lib.bin']);
writeFileSync(join(DIST, 'lib-source.bin'), tables['lib-source.bin']);
writeFileSync(join(DIST, 'image.bin'), buildImage(wasm, tables));
