const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const { pipeline } = require('node:stream/promises');

const MB = 1 << 20;

const newFolder = () => fs.mkdtempSync(join(tmpdir(), 'files-'));

function fileOf(megabytes) {
  const path = join(newFolder(), 'file');
  const bytes = Buffer.alloc(megabytes * MB, 'a line of a log, with nothing unusual in it\n');
  fs.writeFileSync(path, bytes);
  return { path, bytes };
}

function treeOf(files) {
  const root = newFolder();
  for (let index = 0; index < files; index++) {
    const folder = join(root, `package${Math.floor(index / 20)}`, 'lib');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, `file${index}.${index % 2 ? 'js' : 'json'}`), `${index}`);
  }
  return root;
}

module.exports = {
  'read a file (MB)': { size: 10, setUp: fileOf, run: (_, { path }) => fs.readFileSync(path).length },
  'write a file (MB)': { size: 10, setUp: fileOf, run: (_, { path, bytes }) => fs.writeFileSync(path, bytes) },
  'read and write text with promises (MB)': {
    size: 10,
    setUp: fileOf,
    run: async (_, { path }) => fs.promises.writeFile(path, await fs.promises.readFile(path, 'utf8')),
  },
  'copy through streams (MB)': {
    size: 10,
    setUp: fileOf,
    run: (_, { path }) => pipeline(fs.createReadStream(path), fs.createWriteStream(`${path}.copy`)),
  },
  'write, stat, read and remove small files': {
    size: 1000,
    setUp: newFolder,
    run(files, folder) {
      for (let index = 0; index < files; index++) {
        const path = `${folder}/${index}.txt`;
        fs.writeFileSync(path, path);
        fs.statSync(path);
        fs.readFileSync(path, 'utf8');
        fs.unlinkSync(path);
      }
    },
  },
  'list a tree (files)': {
    size: 2000,
    setUp: treeOf,
    run: (_, root) => fs.readdirSync(root, { recursive: true, withFileTypes: true }).length,
  },
};
