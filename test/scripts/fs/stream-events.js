const fs = require('node:fs');
require('./fixtures/scratch.js');

const log = (name, stream, events) => {
  for (const event of events) stream.on(event, () => console.log(name, event));
  return stream;
};
const output = log('write', fs.createWriteStream('file'), ['open', 'ready', 'finish', 'close']);
output.on('open', () => {
  output.write('first ');
  process.nextTick(() => output.end('second'));
});
output.on('close', () => {
  const input = fs.createReadStream('file', { start: 1, end: 9, highWaterMark: 4, encoding: 'utf8' });
  log('read', input, ['open', 'ready', 'end', 'close']).on('data', (text) => console.log([text], input.bytesRead));
});
