import { readFileSync } from 'node:fs';
import { minify } from 'terser';

const source = readFileSync(new URL('../node_modules/semver/classes/range.js', import.meta.url), 'utf8');
const { code, map } = await minify(source, { toplevel: true, sourceMap: true });
console.log(code, map);
