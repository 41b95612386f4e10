/** What the package needs besides the ordinary build, which must have run. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { js2c } from '../js2c/index.ts';
import { CACHE, DIST, ROOT } from '../paths.ts';
import { writeEmbedded } from './embed.ts';
import { writeNotices } from './notices.ts';
import { writeTypes } from './types.ts';

const wasm = readFileSync(join(DIST, 'engine.wasm'));
const { texts } = js2c(wasm, join(ROOT, 'lib'), join(CACHE, 'js2c'));
writeNotices(await writeEmbedded(wasm, texts));
writeTypes();
