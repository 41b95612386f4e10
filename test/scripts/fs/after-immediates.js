'use strict';
const fs = require('node:fs');

fs.readFile(__filename, () => console.log('bytes'));
setImmediate(() => console.log('immediate'));

for (const owner of [fs, require('node:crypto'), require('node:os'), require('node:zlib')]) {
  console.log(Reflect.set(owner, 'constants', {}), Reflect.deleteProperty(owner, 'constants'));
}
