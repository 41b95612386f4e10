const fs = require('node:fs');
const { createRequire, stripTypeScriptTypes } = require('node:module');
const { tmpdir } = require('node:os');
const path = require('node:path');
const vm = require('node:vm');

const FILES_PER_PACKAGE = 10;
const BODY = `function total(rows, key) {
  let sum = 0;
  for (const row of rows) if (typeof row[key] === 'number') sum += row[key];
  return { key, sum, mean: rows.length === 0 ? undefined : sum / rows.length };
}
`;
const FORMATS = {
  commonjs: { use: (name) => `require('${name}');\n`, tail: 'exports.total = total;\n' },
  module: { use: (name) => `import '${name}';\n`, tail: 'export { total };\n' },
};

/** An application whose packages each have `exports`, ten small files and a dependency. Returns its main file. */
function writeTree(size, type) {
  const { use, tail } = FORMATS[type];
  const app = fs.mkdtempSync(path.join(tmpdir(), 'app-'));
  const names = Array.from({ length: size / FILES_PER_PACKAGE }, (_, index) => `package-${index}`);
  const parts = Array.from({ length: FILES_PER_PACKAGE - 1 }, (_, index) => `./part-${index}.js`);
  for (const [index, name] of names.entries()) {
    const folder = path.join(app, 'node_modules', name);
    fs.mkdirSync(`${folder}/lib`, { recursive: true });
    fs.writeFileSync(
      `${folder}/package.json`,
      JSON.stringify({ name, type, exports: { '.': { node: './lib/index.js' } } }),
    );
    fs.writeFileSync(`${folder}/lib/index.js`, [...parts, ...names.slice(0, Math.min(index, 1))].map(use).join(''));
    for (const part of parts)
      fs.writeFileSync(
        `${folder}/lib/${part}`,
        use('node:path') + (part === parts[0] ? '' : use(parts[0])) + BODY + tail,
      );
  }
  const main = path.join(app, type === 'module' ? 'main.mjs' : 'main.cjs');
  fs.writeFileSync(main, names.map(use).join(''));
  return main;
}

module.exports = {
  'require a tree of packages (files)': {
    size: 300,
    setUp: (size) => writeTree(size, 'commonjs'),
    run: (_, main) => createRequire(main)(main),
  },
  'import a tree of packages (files)': {
    size: 300,
    setUp: (size) => writeTree(size, 'module'),
    run: (_, main) => import(main),
  },
  'join, resolve and parse paths': {
    size: 3000,
    run(size) {
      for (let index = 0; index < size; index++) {
        const file = path.resolve('/srv/app', path.join('src', '..', `lib/part-${index}`, 'index.test.js'));
        path.format(path.parse(path.relative('/srv/app/test', file)));
      }
    },
  },
  'run a script in a vm context': {
    size: 2000,
    run(size) {
      const context = vm.createContext({ total: 0, step: 2 });
      const script = new vm.Script('total += Math.max(step, 1)');
      for (let index = 0; index < size; index++) script.runInContext(context);
    },
  },
  'create vm contexts': {
    size: 30,
    run(size) {
      for (let index = 0; index < size; index++) vm.runInNewContext('index + 1', { index });
    },
  },
};

// Node 20 cannot strip types.
if (stripTypeScriptTypes !== undefined) {
  module.exports['strip types (functions)'] = {
    size: 500,
    // The last line differs each time, so that no cache has seen the source.
    setUp: (size) =>
      `${`{ ${BODY.replace('rows, key)', 'rows: Row<number>[], key: keyof Row): Total')} }\n`.repeat(size)}// ${Math.random()}`,
    run: (_, source) => stripTypeScriptTypes(source),
  };
}
