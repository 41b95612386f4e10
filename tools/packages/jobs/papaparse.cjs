const { Readable } = require('node:stream');
const Papa = require('papaparse');

const csv = Papa.unparse([
  { name: 'a "b"', note: 'x,\ny', count: 1 },
  { name: 'é', note: '', count: 2.5 },
]);
console.log(csv, Papa.parse(csv, { header: true, dynamicTyping: true }));
Readable.from(['a;b\n1;', '2\n3;4'])
  .pipe(Papa.parse(Papa.NODE_STREAM_INPUT, { header: true }))
  .on('data', console.log);
