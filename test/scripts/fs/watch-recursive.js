const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

layOut('sub/old');
const watcher = fs.watch('.', { recursive: true }, (event, name) => {
  if (name !== 'sub/new') return;
  console.log(event, name);
  watcher.close();
});
watcher.on('close', () => console.log('close'));
setImmediate(() => fs.mkdirSync('sub/new'));
