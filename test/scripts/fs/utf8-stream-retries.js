const fs = require('node:fs');
require('./fixtures/scratch.js');

let calls = 0;
const stingy = {
  writeSync(fd, data) {
    if (++calls === 2) throw Object.assign(new Error('busy'), { code: 'EAGAIN' });
    const bytes = Buffer.from(data);
    return fs.writeSync(fd, bytes, 0, Math.min(bytes.length, 3));
  },
};
const stream = new fs.Utf8Stream({ dest: 'log', sync: true, fs: stingy });
stream.write('written three bytes at a time');
stream.on('close', () => console.log(fs.readFileSync('log', 'utf8')));
stream.once('drain', () => stream.end());
