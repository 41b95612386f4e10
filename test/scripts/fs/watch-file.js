const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

fs.watchFile('late', { interval: 10 }, (now, before) => {
  console.log(before.size, now.size, now.isFile());
  if (now.isFile()) return fs.unwatchFile('late');
  layOut('draft');
  fs.renameSync('draft', 'late');
});
