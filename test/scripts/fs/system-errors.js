const fs = require('node:fs');
const { layOut } = require('./fixtures/scratch.js');

layOut('folder/file');
for (const fail of [
  () => fs.readFileSync('missing'),
  () => fs.readFileSync('folder'),
  () => fs.mkdirSync('folder'),
  () => fs.rmdirSync('folder'),
  () => fs.renameSync('missing', 'other'),
  () => fs.readdirSync('folder/file'),
  () => fs.fstatSync(987),
]) {
  try {
    fail();
  } catch ({ message, code, errno, syscall, path, dest }) {
    console.log(message, { code, errno, syscall, path, dest });
  }
}
