// `import()` in evaluated code starts from the file that made the code, whoever calls it and whenever.
const { requireInTree, importInTree, show, write } = require('./fixtures/tree.js');

// V8 would share the code of two equal texts, and their first maker with it.
const makersIn = (folder) => `{
  constructed: new Function('name', 'return import(name) // ${folder}'),
  asynchronous: (async () => {}).constructor('name', 'await null; return import(name)'),
  direct: eval('(name) => import(name)'),
  indirect: (0, eval)('(name) => import(name)'),
  atOnce: (name) => (0, eval)('import(' + JSON.stringify(name) + ')'),
  nested: new Function('return new Function("name", "return import(name)")')(),
}`;
write({
  'a/makers.cjs': `module.exports = ${makersIn('a')}`,
  'a/dep.mjs': 'export default "beside a"',
  'b/makers.mjs': `export default ${makersIn('b')}`,
  'b/dep.mjs': 'export default "beside b"',
});

(async () => {
  for (const makers of [requireInTree('./a/makers.cjs'), (await importInTree('./b/makers.mjs')).default])
    for (const [name, load] of Object.entries(makers)) await show(name, async () => (await load('./dep.mjs')).default);
  await show('in vm', () => require('node:vm').runInThisContext('new Function("return import(`fs`)")')());
})();
