const { buildSync, transformSync } = require('esbuild');

for (const loader of ['ts', 'tsx'])
  console.log(transformSync('enum Size { S = 1, M }\nexport const m: Size = Size.M;', { loader, minify: true }).code);
try {
  transformSync('let = = 1');
} catch ({ errors }) {
  console.log(errors[0].text, errors[0].location.column);
}
const stdin = { contents: "export { default } from 'p-limit'", resolveDir: __dirname };
console.log(buildSync({ stdin, bundle: true, minify: true, write: false, format: 'esm' }).outputFiles[0].text.length);
