const fs = require('node:fs');
require('./fixtures/scratch.js');

for (const fail of [
  () => fs.readFileSync({}),
  () => fs.readFileSync('a\0b'),
  () => fs.readFileSync(new URL('https://example.test/')),
  () => fs.openSync('file', 'q'),
  () => fs.writeFileSync('file', 1),
  () => fs.chmodSync('file', 'rwx'),
  () => fs.stat('file'),
]) {
  try {
    fail();
  } catch (error) {
    console.log(`${error}`);
  }
}
