const { Readable, Writable } = require('node:stream');

let produced = 0;
const source = new Readable({
  highWaterMark: 4,
  read() {
    console.log('read', this.readableLength);
    this.push(++produced > 6 ? null : `${produced}${produced}`);
  },
});
const sink = new Writable({
  highWaterMark: 4,
  write(chunk, _encoding, done) {
    console.log('write', `${chunk}`, this.writableLength);
    setImmediate(done);
  },
});
for (const name of ['pause', 'resume', 'end', 'close']) source.on(name, () => console.log('source', name));
for (const name of ['pipe', 'drain', 'finish', 'unpipe', 'close']) sink.on(name, () => console.log('sink', name));
source.pipe(sink);
