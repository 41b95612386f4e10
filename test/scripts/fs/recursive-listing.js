const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

layOut('top/a', 'top/sub/b', 'other/c');
fs.symlinkSync('../other', 'top/link');
const options = { recursive: true, withFileTypes: true };
const describe = (entries) => entries.map((entry) => `${entry.parentPath} ${entry.name} ${entry.isFile()}`).sort();
console.log(fs.readdirSync('top', { recursive: true }).sort(), describe(fs.readdirSync('top', options)));
(async () => {
  console.log(describe(await fs.promises.readdir('top', options)));
  console.log(describe(await Array.fromAsync(await fs.promises.opendir('top', options))));
})();
