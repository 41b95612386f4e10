const fs = require('node:fs');
require('./fixtures/scratch.js');

fs.writeFileSync('né e.txt', '\ufeffone\r\ntwö 😀\0');
for (const encoding of [undefined, 'utf8', 'latin1', 'hex', 'base64url', 'utf16le'])
  console.log([fs.readFileSync('né e.txt', encoding)]);
fs.writeFileSync('bad', 'ff41c3', 'hex');
fs.appendFileSync('bad', '\ud800');
console.log(escape(fs.readFileSync('bad', 'utf8')), fs.readdirSync('.', 'buffer'));
