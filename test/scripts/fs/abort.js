const fs = require('node:fs');
require('./fixtures/scratch.js');

const controller = new AbortController();
fs.promises.writeFile('file', 'text', { signal: controller.signal }).catch(({ name, code, cause }) => {
  console.log(name, code, cause);
  fs.readFile(__filename, { signal: controller.signal }, (error) => console.log(error.name));
});
controller.abort('why');
