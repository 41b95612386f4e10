const fs = require('node:fs');
require('./fixtures/scratch.js');

const { once } = require('node:events');

(async () => {
  const stream = new fs.Utf8Stream({ dest: 'log' });
  stream.write('before\n');
  await once(stream, 'drain');
  fs.renameSync('log', 'log.1');
  stream.reopen();
  for (let line = 0; line < 5000; line++) stream.write(`after ${line}\n`);
  stream.end();
  await once(stream, 'close');
  const lines = fs.readFileSync('log', 'utf8').split('\n');
  console.log([fs.readFileSync('log.1', 'utf8')], lines.length, lines[4999], stream.file, stream.append);
})();
