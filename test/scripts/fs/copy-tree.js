const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

layOut('from/keep', 'from/skip.log', 'from/sub/keep', 'to/keep');
fs.utimesSync('from/sub/keep', 1000, 2000);
const filter = (path) => !path.endsWith('.log');
fs.promises.cp('from', 'to', { recursive: true, force: false, preserveTimestamps: true, filter }).then(() => {
  console.log(fs.readdirSync('to', { recursive: true }).sort(), fs.readFileSync('to/keep', 'utf8'));
  console.log(fs.statSync('to/sub/keep').mtime);
  fs.cp('from', 'from/sub/in', { recursive: true }, (error) => console.log(error.code));
});
