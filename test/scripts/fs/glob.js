const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

layOut('a.js', '.hidden.js', 'src/b.js', 'src/b.test.js', 'src/deep/c.ts', 'src/.cache/d.js', 'node_modules/e/e.js');
const show = (...args) => console.log(args[0], fs.globSync(...args).sort());
for (const pattern of [
  '*',
  '**',
  '**/*.js',
  'src/**/*.{js,ts}',
  '*/',
  'src/!(*.test).js',
  '.*',
  'src/../?.js',
  'none/*',
])
  show(pattern);
show('**/*.js', { exclude: ['node_modules/**', '**/*.test.js'] });
show('**/*.js', { exclude: (name) => name === 'node_modules' });
show(['*.js', '*/*.ts'], { cwd: 'src' });
Array.fromAsync(fs.promises.glob('src/d*', { withFileTypes: true })).then(([entry]) =>
  console.log(entry.name, entry.isDirectory()),
);
