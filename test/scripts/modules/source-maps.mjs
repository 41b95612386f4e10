import { findSourceMap, setSourceMapsSupport } from 'node:module';
import { importInTree, print, root, write } from './fixtures/tree.js';

const map = { version: 3, sources: ['src/a.ts'], names: ['original'], mappings: 'AASA;AACE,OAAOA;' };
const code = 'function f() {\nreturn new Error("here"); }\nglobalThis.make = f;\n//# sourceMappingURL=';
write({
  'file.js': `${code}file.js.map`,
  'file.js.map': map,
  'inline.mjs': `${code}data:application/json;base64,${btoa(JSON.stringify(map))}`,
  'lost.js': `${code}lost.js.map`,
});
setSourceMapsSupport(true);
for (const name of ['file.js', 'inline.mjs', 'lost.js']) {
  await importInTree(`./${name}`);
  print(make().stack.split('\n')[1], process.sourceMapsEnabled);
}
const found = findSourceMap(`${root}/file.js`);
print(found.payload, found.findEntry(1, 3), found.findOrigin(2, 4));
