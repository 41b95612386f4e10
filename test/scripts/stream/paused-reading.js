const { Readable } = require('node:stream');

const bytes = Buffer.from('añ€😀z');
const stream = new Readable({ read() {} }).setEncoding('utf8');
for (const byte of bytes) stream.push(Buffer.of(byte));
stream.push(null);
console.log(stream.readableFlowing, stream.readableLength, stream.readableDidRead);
stream.once('readable', () => {
  const head = stream.read(2);
  stream.unshift('>');
  console.log(head, stream.read(2), stream.read(100), stream.read());
});
stream.on('close', () => console.log(stream.readableEnded, stream.readableAborted, Readable.isDisturbed(stream)));
