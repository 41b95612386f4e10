import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const urlOf = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const quoted = (source) => JSON.stringify(urlOf(source));
const base = quoted('let a = 1; export { a, a as "a-b" }; export const bump = () => a++');
const passing = quoted(`import { a as b } from ${base}; export { b as a }`);

for (const source of [
  `export { "a-b", "a-b" as c, a as "d e", "a" as "f" } from ${base}`,
  `export * as "all of it" from ${base}`,
  'let a; export { "a" }',
  `export { "\\ud800" } from ${base}`,
  `export * from ${base}; export * from ${passing}`,
  `import { a, bump } from ${base}; import * as all from ${base}; bump(); export { a, a as b, all }`,
]) {
  console.log(await import(urlOf(source)).then(JSON.stringify, (error) => error.name));
}

const folder = mkdtempSync(join(tmpdir(), 'source-'));
const file = join(folder, 'empty.wasm');
writeFileSync(file, '\0asm\x01\0\0\0');
const { default: importSource } = await import(urlOf('export default (url) => import.source(url)'));
process.removeAllListeners('warning');
console.log((await importSource(pathToFileURL(file))) instanceof WebAssembly.Module);
console.log(await importSource(import.meta.url).catch(({ name, code }) => [name, code]));
rmSync(folder, { recursive: true });
