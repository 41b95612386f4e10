const readline = require('node:readline');
const { Readable } = require('node:stream');

const bytes = Buffer.from('\ufeffone\r\ntwo\rthrée\n\nlast');
// Every place at which a chunk could end, the middle of a character and of a CRLF included.
const input = Readable.from([...bytes].map((byte) => Buffer.of(byte)));
readline
  .createInterface({ input, crlfDelay: Infinity })
  .on('line', (line) => console.log(escape(line)))
  .on('close', () => console.log('closed'));
