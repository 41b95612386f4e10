const { Writable } = require('node:stream');

const sink = new Writable({
  decodeStrings: false,
  writev(chunks, done) {
    console.log(chunks.map(({ chunk, encoding }) => [chunk, encoding]));
    done();
  },
});
sink.on('error', (error) => console.log('error', error.code));
sink.cork();
sink.write('a', (error) => console.log('written', error));
sink.write(new Uint16Array([1]));
sink.write('6869', 'hex');
console.log(sink.writableCorked, sink.writableLength);
sink.end(() => {
  console.log('finished');
  sink.write('late', (error) => console.log(error.code));
});
